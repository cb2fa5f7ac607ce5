import { z } from "zod";
import type { ExtensionApi, ExtensionCommand, ExtensionToolDefinition } from "../../../kit/extension-kit.ts";
import { checked, Refusal } from "../../../model/errors.ts";
import type { Contribution } from "../../protocol.ts";

const SUPPORTED =
  "Extensions in onlythis have registerCommand and registerTool, and ctx.cwd, ctx.hasUI, ctx.ui.notify, " +
  "ctx.ui.confirm, ctx.ui.select and ctx.ui.input.";

/** Names that the language and the module loader probe for. */
const PROBES = new Set(["then", "toJSON", "__esModule", "default"]);

/** Reaching for anything that `supported` lacks, such as the rest of Pi's API, says what there is instead. */
export const subset = <T extends object>(label: string, supported: T): T =>
  new Proxy(supported, {
    get(target, key) {
      if (typeof key === "symbol" || key in target || PROBES.has(key)) return Reflect.get(target, key);
      throw new Refusal("INVALID", `${label}.${key} is not supported.`, SUPPORTED);
    },
  });

export interface Registration {
  commands: Map<string, ExtensionCommand>;
  tools: Map<string, ExtensionToolDefinition>;
  agent?: Contribution["agent"];
}

// Extensions are loaded without a type check, so what they hand over is checked against these.
const name = z.string().regex(/^[A-Za-z][\w-]{0,63}$/, "Use a letter, then up to 63 letters, digits, _ or -");
const code = z.custom((value) => typeof value === "function", "Expected a function");
const commandShape = z.object({ name, description: z.string().optional(), handler: code });
const toolShape = z.object({
  name,
  description: z.string(),
  parameters: z.object({ type: z.literal("object") }),
  execute: code,
});
const agentShape = z.strictObject({
  name: z.string().min(1),
  instructions: z.string().default(""),
  model: z.string().optional(),
  customTools: z.array(z.custom<ExtensionToolDefinition>()).default([]),
});

export async function registerExtension(factory: unknown): Promise<Registration> {
  if (typeof factory !== "function") {
    throw new Refusal("INVALID", "Its default export is not a function.", "Export defineExtension((api) => { … }).");
  }
  const registration: Registration = { commands: new Map(), tools: new Map() };
  let isLoading = true;
  const mustBeLoading = () => {
    if (!isLoading)
      throw new Refusal("INVALID", "Commands and tools can be registered only while the extension loads.");
  };
  const api: ExtensionApi = {
    registerCommand(commandName, command) {
      mustBeLoading();
      checked(`The command "${commandName}" is not valid`, commandShape, { ...command, name: commandName });
      registration.commands.set(commandName, command);
    },
    registerTool(tool) {
      mustBeLoading();
      checked("A tool is not valid", toolShape, tool);
      registration.tools.set(tool.name, tool as unknown as ExtensionToolDefinition);
    },
  };
  await factory(subset("api", api));
  isLoading = false;
  return registration;
}

export function registerAgent(definition: unknown): Registration {
  const { customTools, ...agent } = checked("The default export is not valid", agentShape, definition);
  const tools = new Map<string, ExtensionToolDefinition>();
  for (const tool of customTools) {
    checked("A custom tool is not valid", toolShape, tool);
    const execute = tool.execute as (...args: unknown[]) => ReturnType<typeof tool.execute>;
    tools.set(tool.name, { ...tool, execute: (id, params, signal) => execute.call(tool, id, params, signal) });
  }
  return { commands: new Map(), tools, agent };
}

export const contributionOf = ({ commands, tools, agent }: Registration): Contribution => ({
  commands: [...commands].map(([name, { description = "" }]) => ({ name, description })),
  tools: [...tools.values()].map(({ name, description, parameters }) => ({ name, description, parameters })),
  agent,
});
