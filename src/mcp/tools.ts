import type { CallToolResult, Tool } from "@modelcontextprotocol/server";
import { z } from "zod";
import { toFailure } from "../model/errors.ts";
import { failedResult } from "../model/tool.ts";
import type { Effect, ToolDefinition } from "../tools/definitions/definition.ts";
import { catalog } from "../tools/definitions/index.ts";
import type { CallContext, LocalTool } from "./local-tool.ts";
import { enqueueTool, showInChat, viewTool } from "./view.ts";

export const VIEW_URI = "ui://canvas/app.html";

/** Clients skip their approval prompt on these, so they must be true. */
const ANNOTATIONS: Record<Effect, Tool["annotations"]> = {
  read: { readOnlyHint: true, openWorldHint: false },
  signal: { readOnlyHint: false, destructiveHint: false, openWorldHint: false },
  add: { readOnlyHint: false, destructiveHint: false, openWorldHint: false },
  edit: { readOnlyHint: false, destructiveHint: true, openWorldHint: false },
  unconfined: { readOnlyHint: false, destructiveHint: true, openWorldHint: true },
};

/** The schema goes into every request to the model, so it keeps what tells a model something. The daemon checks all. */
function inputSchemaOf({ input }: ToolDefinition): Tool["inputSchema"] {
  const { $schema: _dialect, ...schema } = z.toJSONSchema(input, {
    io: "input",
    override({ jsonSchema }) {
      if (jsonSchema.additionalProperties === false) delete jsonSchema.additionalProperties;
      if (jsonSchema.minLength === 1) delete jsonSchema.minLength;
      if (jsonSchema.maximum === Number.MAX_SAFE_INTEGER) delete jsonSchema.maximum;
      if (jsonSchema.minimum === Number.MIN_SAFE_INTEGER) delete jsonSchema.minimum;
    },
  });
  return schema as Tool["inputSchema"];
}

function metaOf({ name, hidden }: ToolDefinition): Tool["_meta"] {
  if (hidden) return { ui: { visibility: ["app"] } };
  // The second spelling is the one that earlier hosts read.
  return name === "canvas_show" ? { ui: { resourceUri: VIEW_URI }, "ui/resourceUri": VIEW_URI } : undefined;
}

function describeTool(definition: ToolDefinition): Tool {
  const { name, description, effect } = definition;
  return {
    name,
    description,
    inputSchema: inputSchemaOf(definition),
    annotations: ANNOTATIONS[effect],
    _meta: metaOf(definition),
  };
}

const viewTools = [enqueueTool, viewTool];
let localTools: Promise<LocalTool[]> | undefined;

/** A hook can call a tool that is not listed, and a model cannot. So the list does not wait for them to load. */
async function loadLocalTools(): Promise<LocalTool[]> {
  const [{ hooks }, { planHooks }] = await Promise.all([import("./hooks.ts"), import("./plan-hooks.ts")]);
  return [...viewTools, ...hooks, ...planHooks];
}

/** Soon after the start, too: an upgrade may delete our files from under a running server. */
export const ensureLocalTools = (): Promise<LocalTool[]> => (localTools ??= loadLocalTools());

/** The catalog's other hidden tools serve resources and HTTP, so no client needs to hear of them. */
export const listTools = (): Tool[] =>
  [...catalog.filter(({ hidden }) => !hidden), ...viewTools.map(({ definition }) => definition)].map(describeTool);

/** The daemon checks the arguments, so that every interface refuses in the same words and leaves the same receipt. */
export async function callTool(name: string, args: unknown, context: CallContext): Promise<CallToolResult> {
  try {
    const isListed = catalog.some((definition) => definition.name === name && !definition.hidden);
    const local = isListed ? undefined : (await ensureLocalTools()).find(({ definition }) => definition.name === name);
    if (local) return await local.call(args, context);
    if (name === "canvas_show" && context.embeds) return await showInChat(args, context);
    const { content, isError } = await (await context.conversation()).call(name, args, context.signal);
    return { content, isError };
  } catch (error) {
    return { content: failedResult(toFailure(error)).content, isError: true };
  }
}
