import type { CallToolResult, Tool } from "@modelcontextprotocol/server";
import { toFailure } from "../model/errors.ts";
import { failedResult } from "../model/tool.ts";
import { catalog } from "../tools/definitions/index.ts";
import { editHook, promptHook } from "./hooks.ts";
import { describeTool } from "./listing.ts";
import type { CallContext } from "./local-tool.ts";
import { enqueueTool, showInChat, viewTool } from "./view.ts";

const localTools = [enqueueTool, viewTool, promptHook, editHook];

/** The catalog's other hidden tools serve resources and HTTP, so no client needs to hear of them. */
export const listTools = (): Tool[] =>
  [...catalog.filter(({ hidden }) => !hidden), ...localTools.map(({ definition }) => definition)].map(describeTool);

/** The daemon checks the arguments, so that every interface refuses in the same words and leaves the same receipt. */
export async function callTool(name: string, args: unknown, context: CallContext): Promise<CallToolResult> {
  try {
    const local = localTools.find(({ definition }) => definition.name === name);
    if (local) return await local.call(args, context);
    if (name === "canvas_show" && context.embeds) return await showInChat(args, context);
    const { content, isError } = await (await context.conversation()).call(name, args);
    return { content, isError };
  } catch (error) {
    return { content: failedResult(toFailure(error)).content, isError: true };
  }
}
