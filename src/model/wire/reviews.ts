import { z } from "zod";
import type { DocumentPath, Version } from "../document.ts";
import type { Conversation } from "../receipt.ts";
import type { Base } from "./changes.ts";
import { callId, count, takes, text } from "./request.ts";

const decision = z.enum(["approved", "changes", "dismissed"]);
export type Decision = z.infer<typeof decision>;

/** A request for a verdict, until its agent has been handed one. */
export interface OpenReview {
  /** Each round has its own. */
  id: string;
  conversation: Conversation;
  /** Absent for the conversation's changes. */
  path?: DocumentPath;
  /** The document's, now. Absent when it is gone. */
  version?: Version;
  message: string;
  round: number;
  /** What the Changes view compares with. Absent when there is only a document to show. */
  base?: Base;
  /** A call waits for it at this moment. */
  isAwaited: boolean;
  decision?: Decision;
  /** It is the plan of a client's plan mode. Codex takes the yes to one only in its terminal. */
  plan?: { isApprovedHere: boolean };
}

/** The client that is being woken, or what the person can do so that one is. Only the queue tells of delivery (R1). */
export interface Wake {
  woken?: string;
  lacks?: "recipient" | "setting";
}

export const REVIEW_REQUESTS = {
  "review.list": takes().gives<OpenReview[]>(),
  /** Only from a browser tab, and on what it showed: a document's `version`, or the changes `through` a step (R2). */
  "review.decide": takes({
    id: text,
    decision,
    note: text.max(2000).optional(),
    version: text.optional(),
    through: count.optional(),
    callId,
  }),
  /** Hands the queue to a call that waits for a review, and gives whether there was one. */
  "queue.send": takes().gives<{ isAwaited: boolean }>(),
  "queue.wake": takes().gives<Wake>(),
  "waking.get": takes().gives<{ wakesCodex: boolean }>(),
  "waking.set": takes({ wakesCodex: z.boolean() }),
};

export interface ReviewEvents {
  "reviews.changed": OpenReview[];
  "waking.changed": { wakesCodex: boolean };
}
