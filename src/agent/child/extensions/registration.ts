import { z } from "zod";
import type { ExtensionApi, ExtensionCommand, ExtensionToolDefinition } from "../../../kit/extension-kit.ts";
import { Refusal } from "../../../model/errors.ts";
import type { Contribution } from "../../protocol.ts";
import { subset } from "./subset.ts";

export interface Registration {
  commands: Map<string, ExtensionCommand>;
  tools: Map<string, ExtensionToolDefinition>;
  agent?: Contribution["agent"];
}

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

/** Files are loaded without a type check, so what they hand over is checked here. */
export function checked<Shape extends z.ZodType>(what: string, shape: Shape, value: unknown): z.output<Shape> {
  const result = shape.safeParse(value);
  if (result.success) return result.data;
  const faults = result.error.issues.map(({ path, message }) => [...path, message].join(": "));
  throw new Refusal("INVALID", `${what} is not valid. ${faults.join("; ")}.`);
}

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
      checked(`The command "${commandName}"`, commandShape, { ...command, name: commandName });
      registration.commands.set(commandName, command);
    },
    registerTool(tool) {
      mustBeLoading();
      checked("A tool", toolShape, tool);
      registration.tools.set(tool.name, tool as unknown as ExtensionToolDefinition);
    },
  };
  await factory(subset("api", api));
  isLoading = false;
  return registration;
}

export function registerAgent(definition: unknown): Registration {
  const { customTools, ...agent } = checked("The default export", agentShape, definition);
  const tools = new Map<string, ExtensionToolDefinition>();
  for (const tool of customTools) {
    checked("A custom tool", toolShape, tool);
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
