import type { CallToolResult } from "@modelcontextprotocol/server";
import type { z } from "zod";
import { checked } from "../model/errors.ts";
import type { ToolDefinition } from "../tools/definitions/definition.ts";
import type { Conversation } from "./conversation.ts";
import type { Heard } from "./projects.ts";

export interface CallContext {
  conversation(heard?: Heard): Promise<Conversation>;
  /** Whether the client can show a board inside the chat. */
  embeds: boolean;
  signal: AbortSignal;
}

/** A tool that is part of the MCP transport itself: a hook, or the embedded view's channel. No model is offered one. */
export interface LocalTool {
  definition: ToolDefinition;
  call(args: unknown, context: CallContext): Promise<CallToolResult>;
}

export function localTool<Input extends z.ZodType>(
  definition: Omit<ToolDefinition<string, Input>, "hidden">,
  run: (args: z.output<Input>, context: CallContext) => Promise<CallToolResult>,
): LocalTool {
  return {
    definition: { ...definition, hidden: true },
    call: (args, context) => run(checked(definition.name, definition.input, args) as z.output<Input>, context),
  };
}

export const jsonResult = (value: object): CallToolResult => ({
  content: [{ type: "text", text: JSON.stringify(value) }],
});
