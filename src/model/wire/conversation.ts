import { z } from "zod";

/** What an `onlythis mcp` process says of itself. Its `folder` is the project, or a linked worktree of it. */
export type McpConversation = z.infer<typeof mcpConversation>;
export const mcpConversation = z.object({
  id: z.string(),
  client: z.string(),
  startedAt: z.number(),
  folder: z.string(),
});

export type ConversationCall = z.infer<typeof conversationCall>;
export const conversationCall = z.object({
  conversation: mcpConversation,
  /** The same on a retry (W6). */
  id: z.string(),
  tool: z.string(),
  args: z.unknown().optional(),
  /** The client shows the board itself: open no browser, and name the board in `details.shown`. */
  embeds: z.boolean().optional(),
});

export type EditCredit = z.infer<typeof editCredit>;
export const editCredit = z.object({ conversation: mcpConversation, tool: z.string(), path: z.string() });
