import { z } from "zod";
import type { DocumentPath } from "../document.ts";
import type { Failure } from "../errors.ts";
import { HOOKS } from "../receipt.ts";
import { count, path, takes, text } from "./request.ts";

/** What an `onlythis mcp` process says of itself. Its `folder` is the project, or a linked worktree of it. */
export type McpConversation = z.infer<typeof mcpConversation>;
export const mcpConversation = z.object({
  /** Of the process. */
  id: z.string(),
  client: z.string(),
  startedAt: z.number(),
  folder: z.string(),
  /** The client's own id for the session, once it has given one. */
  session: z.string().optional(),
  /** The process serves a subagent of that session. */
  isSubagent: z.boolean().optional(),
  firstPrompt: z.string().optional(),
  turn: z.object({ key: z.string(), prompt: z.string() }).optional(),
  heard: z.array(z.enum(HOOKS)).optional(),
  /** They have been turned off since the process began, so what was heard of them no longer counts. */
  hooksAreOff: z.boolean().optional(),
  /** The `CODEX_HOME` and `PATH` under which `codex queue` reaches the session. */
  codex: z.object({ home: z.string(), path: z.string() }).optional(),
});

export type ConversationCall = z.infer<typeof conversationCall>;
const conversationCall = z.object({
  conversation: mcpConversation,
  /** The same on a retry (W6). */
  id: z.string(),
  tool: z.string(),
  args: z.unknown().optional(),
  /** The client shows the board itself: open no browser, and name the board in `details.shown`. */
  embeds: z.boolean().optional(),
});

export type ToolEvent = z.infer<typeof toolEvent>;
const toolEvent = z.object({
  hook: z.enum(["before", "after"]),
  /** Where relative paths start. */
  cwd: z.string(),
  /** One of the client's own tools. */
  tool: z.string(),
  input: z.unknown().optional(),
  /** The client's id for the call, the same before and after. */
  call: z.string(),
  failed: z.boolean().optional(),
  /** In milliseconds, without the wait for the person's yes. */
  ranFor: z.number().optional(),
  /** When the client asked. A busy daemon may hear of it much later. */
  at: z.number().optional(),
});

export type HookCall = z.infer<typeof hookCall>;
export type HookEvent = HookCall["event"];
const hookCall = z.object({
  conversation: mcpConversation,
  event: z.union([
    z.object({ hook: z.literal("prompt"), cwd: z.string(), prompt: z.string() }),
    z.object({ hook: z.literal("stop") }),
    toolEvent,
  ]),
});

/** With none of these, the client does what it would have done without us. */
export interface HookAnswer {
  refuse?: string;
  /** The client is to put this to the person. */
  ask?: string;
  /** For the model. */
  tell?: string;
}

/** One line of the request that `onlythis mcp` keeps open. Lines count from 1, and `cancel` names an earlier one. */
export type Question = z.infer<typeof question>;
export const question = z.discriminatedUnion("asks", [
  conversationCall.extend({ asks: z.literal("tool") }),
  hookCall.extend({ asks: z.literal("hook") }),
  z.object({ asks: z.literal("cancel"), line: z.number() }),
]);

/** The answer `to` a line. A daemon that `isStopping` has done nothing, so its successor may be asked. */
export interface Reply {
  to: number;
  answer?: unknown;
  failure?: Failure;
  isStopping?: true;
}

export type PlanCall = z.infer<typeof planCall>;
export const planCall = z.object({
  conversation: mcpConversation,
  /** The same on a retry (W6). */
  key: z.string(),
  text: z.string(),
});

/** `none` leaves the plan to the client's terminal. `again` is from a daemon that makes way for a newer one. */
export type PlanAnswer =
  { outcome: "none" | "again" } | { outcome: "revise"; sent: number[] } | { outcome: "approved"; edited?: string };

export type ViewCall = z.infer<typeof viewCall>;
export const viewCall = z.discriminatedUnion("action", [
  // Answers `{ session }`.
  z.object({ action: z.literal("open") }),
  // Each message is a `RequestMessage` as JSON. Its answer comes through `poll`, in order with the events.
  z.object({ action: z.literal("send"), session: text, messages: z.array(text) }),
  // Waits for messages beyond the first `seen`, and answers `{ messages }`: each a `ServerMessage` as JSON.
  z.object({ action: z.literal("poll"), session: text, seen: count }),
  z.object({ action: z.literal("close"), session: text }),
]);

/** What only the embedded view asks, since it can neither load a URL nor open a tab. */
export const VIEW_REQUESTS = {
  /** The image behind a signed media URL as a data URL, scaled down if it is large. */
  "view.image": takes({ url: text }).gives<string>(),
  "view.upload": takes({ base64: text, name: text }).gives<{ path: DocumentPath; reference: string }>(),
  /** Gives a sign-in URL for the host to open if the daemon could not. */
  "view.browse": takes({ path }).gives<{ opened: boolean; url: string }>(),
};
