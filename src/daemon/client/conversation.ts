import type { Conversation } from "../../model/receipt.ts";

/** What an `onlythis mcp` process says of itself. Its `folder` is the project, or a linked worktree of it. */
export type McpConversation = Omit<Conversation, "kind"> & { folder: string };

export interface ConversationCall {
  conversation: McpConversation;
  /** The same on a retry (W6). */
  id: string;
  tool: string;
  args: unknown;
  /** The client shows the board itself: open no browser, and name the board in `details.shown`. */
  embeds?: boolean;
}

export interface EditCredit {
  conversation: McpConversation;
  tool: string;
  path: string;
}
