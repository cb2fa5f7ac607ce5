import { z } from "zod";
import type { DocumentPath, Version } from "../document.ts";
import type { Conversation, ReceiptId } from "../receipt.ts";
import type { Range } from "../text.ts";
import type { UndoOutcome } from "./history.ts";
import { callId, count, flag, path, takes, text } from "./request.ts";

/** What today's files are compared with. A turn or a conversation shows its own changes, and nobody else's. */
export type Base = z.infer<typeof base>;
const base = z.discriminatedUnion("kind", [
  z.object({ kind: z.literal("unseen") }),
  z.object({ kind: z.literal("turn"), conversation: text, first: count }),
  z.object({ kind: z.literal("conversation"), conversation: text }),
  z.object({ kind: z.literal("review") }),
  // What came after the step at which a review had its last verdict.
  z.object({ kind: z.literal("round"), step: count, path: path.optional(), conversation: text.optional() }),
  z.object({ kind: z.literal("git"), root: path }),
]);

/** A turn that changed something. Where we hear of no prompts, a burst of one conversation's receipts. */
export interface ChangingTurn {
  conversation: Conversation;
  first: ReceiptId;
  last: ReceiptId;
  at: number;
  prompt?: string;
}

export interface Bases {
  /** Newest first. */
  turns: ChangingTurn[];
  reviewedAt?: number;
  /** The folders of the roots that lie in a git checkout. */
  checkouts: string[];
}

/** Lines that are kept or undone as one. On a board, one card or edge. */
export interface ChangedHunk {
  id: string;
  /** Of today's text, from 1. For lines that were only removed, the line that follows them. */
  line: number;
  added: number;
  removed: number;
  isSeen: boolean;
  /** Somebody else has edited these words since, so an undo asks first. */
  isOverlapped?: boolean;
  /** On a board: what happened to the item, and the cards that it concerns, if they are still there. */
  item?: { label: string; cards: string[] };
}

export interface ChangedContent {
  /** With LF endings. For a board, its changed items in words. */
  before: string;
  after: string;
  /** The words that differ within lines, in order. */
  words: { before: Range[]; after: Range[] };
  /** As data URLs. */
  pictures?: { before?: string; after?: string };
}

export interface ChangedFile {
  path: DocumentPath;
  status: "added" | "deleted" | "changed";
  /** Where it was, if it has moved. */
  from?: DocumentPath;
  /** Today's. Empty when there is no text to read. */
  version: Version;
  /** The same for as long as the difference is. */
  id: string;
  lines: number;
  hunks: ChangedHunk[];
  isSeen: boolean;
  isPicture?: boolean;
  /** Why it starts folded. */
  folded?: "Lock file" | "Generated";
  /** What there is to say in place of lines. */
  note?: string;
  /** Why it cannot be undone. */
  reason?: string;
  /** Sent with the first few files of an answer. Ask for the others by path. */
  content?: ChangedContent;
}

export interface ChangeList {
  /** In the order of their paths. */
  files: ChangedFile[];
  /** How many more may have changed than one answer holds. */
  leftOut: number;
  /** The last step that history had. */
  through: number;
}

/** A file as the person saw it, or only one of its hunks. */
export type Choice = z.infer<typeof choice>;
const choice = z.object({ path, id: text, hunk: text.optional() });
const choices = z.array(choice);

export const CHANGES_REQUESTS = {
  "changes.bases": takes().gives<Bases>(),
  /** With `paths`, only the files at or under them, or moved from there. */
  "changes.list": takes({ base, paths: z.array(path).optional() }).gives<ChangeList>(),
  /** The files that have changed since they were shown stay unseen. */
  "changes.keep": takes({ base, choices }).gives<{ stale: DocumentPath[] }>(),
  /** With `restore`, the older text also replaces what others have written in it since. */
  "changes.undo": takes({ base, choices, restore: flag.optional(), callId }).gives<UndoOutcome>(),
  /** Makes the files as they were at that step the last review. */
  "changes.finish": takes({ through: count }),
};

export interface ChangesEvents {
  /** Ask for these again, or with no paths for all. */
  "changes.changed": { paths?: DocumentPath[] };
}
