import { z } from "zod";
import type { DocumentPath, Version } from "../document.ts";
import {
  AUTHORS,
  type ChangeSummary,
  type Conversation,
  RECEIPT_KINDS,
  type Receipt,
  type ReceiptId,
  type Skipped,
} from "../receipt.ts";
import type { Range } from "../text.ts";
import { callId, count, flag, path, takes, text } from "./request.ts";

const receipt = count;

export type HistoryFilter = z.infer<typeof historyFilter>;
const historyFilter = z.object({
  path: path.optional(),
  conversation: text.optional(),
  /** With `conversation`: only this turn of it. */
  turn: count.optional(),
  author: z.enum(AUTHORS).optional(),
  kind: z.enum(RECEIPT_KINDS).optional(),
  /** Only outside writes that fell beyond a fence. */
  outsideFence: z.literal(true).optional(),
  /** For the next page: only receipts older than this one. */
  before: receipt.optional(),
  limit: count.optional(),
});

/** One place that a change touched, as whole lines with a little context. */
export interface HunkView {
  /** What `history.undo` takes. */
  hunk: number;
  line: number;
  before: string;
  after: string;
  /** Set while this hunk stands undone by itself. */
  undoneBy?: ReceiptId;
}

/** What happened to one card or edge, the cards that it concerns if they are still there, and the words that went and came. */
export interface ItemView {
  label: string;
  cards: string[];
  before: string;
  after: string;
}

export interface ReceiptDetail {
  receipt: Receipt;
  /** Exactly what the agent saw; absent once it has expired. Pictures are data URLs. */
  served?: { text: string; pictures: string[] };
  changes: (ChangeSummary & {
    hunks?: HunkView[];
    items?: ItemView[];
    undoneBy?: ReceiptId;
    outsideFence?: "all" | "some";
  })[];
}

export type UndoTarget = z.infer<typeof undoTarget>;
const undoTarget = z.union([
  z.strictObject({ receipt, path: path.optional(), hunk: count.optional() }),
  z.strictObject({ receipts: z.array(receipt) }),
  /** Only what these receipts leave changed outside the fence. `despite` is the `last` of the cuts that were shown. */
  z.strictObject({ strays: z.array(receipt), despite: count.optional() }),
  /** With `turn`, only that turn of it. */
  z.strictObject({ conversation: text, turn: count.optional() }),
  /** Brings back this one receipt, even if it was undone together with others. */
  z.strictObject({ redo: receipt }),
]);

/** Later work that stands in an undo's way. */
export interface Overlap {
  path: DocumentPath;
  /** What the undo would put back. */
  older: string;
  /** What is there now. */
  current: string;
}

/** Text by file: for the first files, and how many more there are. */
export interface Excerpts {
  first: { path: DocumentPath; text: string }[];
  more: number;
}

/** Why an undo of strays may lose text: what it would take away may be what was removed elsewhere. */
export interface Cuts {
  written: Excerpts;
  removed: Excerpts;
  /** Those that removed it, and their last step that did. */
  receipts: ReceiptId[];
  last: number;
  /** The receipts whose undo would also put it back. Absent if some of it is another's work, or has no copy. */
  whole?: ReceiptId[];
}

/** Whoever shows an outcome must name what was `skipped`, and what may not have been the agent's work (W10). */
export type UndoOutcome =
  | {
      undone: true;
      receipt: ReceiptId;
      paths: DocumentPath[];
      skipped?: Skipped[];
      duringCommand?: DocumentPath[];
      /** Those two in words, to follow "Undone in a.md". */
      caveat?: string;
    }
  | { undone: false; overlaps: Overlap[]; cuts?: Cuts };

/** A part of somebody else's change that the person has neither kept nor undone. The range is in the LF text. */
export interface UnseenHunk extends Range {
  receipt: ReceiptId;
  hunk: number;
  removed: string;
  /** The words that went, each where it stood. */
  deletions: { at: number; text: string }[];
  client: string;
  /** Others edited the same words before `client` did. `removed` is from before all of them. */
  isOfSeveral?: boolean;
}

/** The files that some receipts leave changed outside the fence, and the receipts that had a hand in them. */
export interface Strays {
  paths: DocumentPath[];
  /** Those of them in which that cannot be told from what was changed inside. An undo of strays leaves them. */
  mixed: DocumentPath[];
  receipts: ReceiptId[];
}

export const HISTORY_REQUESTS = {
  /** Newest first. */
  "history.list": takes(historyFilter).gives<Receipt[]>(),
  "history.net": takes({ receipts: z.array(receipt) }).gives<Strays>(),
  "history.detail": takes({ receipt }).gives<ReceiptDetail>(),
  /** With `restore`, the older text replaces whatever overlaps it, as a new change. Redo is undo of the undo. */
  "history.undo": takes({ target: undoTarget, restore: flag.optional(), callId }).gives<UndoOutcome>(),
  "history.unseen": takes({ path }).gives<{ version: Version; hunks: UnseenHunk[] }>(),
  /** Marks one hunk as seen, or all of the page's. */
  "history.keep": takes({ path, receipt: receipt.optional(), hunk: count.optional() }),
  /** The renames after a step, oldest first, and history's last step. */
  "history.moves": takes({ after: count.optional() }).gives<{
    moves: { id: number; from: DocumentPath; to: DocumentPath }[];
    through: number;
  }>(),
  "history.usage": takes().gives<{ receipts: number; bytes: number; capBytes: number }>(),
  "history.clear": takes(),
};

export interface HistoryEvents {
  /** A new receipt, or a new state of one. The person's typing grows one receipt for as long as it goes on. */
  "history.receipt": Receipt;
  "history.cleared": object;
  /** It has got its title, or another of its hooks has been heard. */
  "conversation.changed": Conversation;
  /** Ask for `history.unseen` again. */
  "history.unseen": { path: DocumentPath };
}
