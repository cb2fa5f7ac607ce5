import type { BoardChange } from "../board/types.ts";
import type { DocumentPath, Version } from "../document.ts";
import type { ChangeSummary, Conversation, Receipt, ReceiptId, ReceiptKind } from "../receipt.ts";
import type { Range } from "../text.ts";

export interface HistoryFilter {
  path?: DocumentPath;
  conversation?: string;
  author?: Conversation["kind"];
  kind?: ReceiptKind;
  /** Only outside writes that fell beyond a fence. */
  outsideFence?: true;
  /** For the next page: only receipts older than this one. */
  before?: ReceiptId;
  limit?: number;
}

/** One place that a change touched, as whole lines with a little context. */
export interface HunkView {
  /** What `history.undo` takes. */
  hunk: number;
  line: number;
  before: string;
  after: string;
}

export interface ReceiptDetail {
  receipt: Receipt;
  /** Exactly what the agent saw; absent once it has expired. Pictures are data URLs. */
  served?: { text: string; pictures: string[] };
  changes: (ChangeSummary & { hunks?: HunkView[]; board?: BoardChange })[];
}

export type UndoTarget =
  { receipt: ReceiptId; path?: DocumentPath; hunk?: number } | { receipts: ReceiptId[] } | { conversation: string };

/** Later work that stands in an undo's way. */
export interface Overlap {
  path: DocumentPath;
  /** What the undo would put back. */
  older: string;
  /** What is there now. */
  current: string;
}

export type UndoOutcome =
  { undone: true; receipt: ReceiptId; paths: DocumentPath[] } | { undone: false; overlaps: Overlap[] };

/** A part of an agent's change that the person has neither kept nor undone. The range is in the LF text. */
export interface UnseenHunk extends Range {
  receipt: ReceiptId;
  hunk: number;
  removed: string;
  client: string;
}

export interface HistoryRequests {
  /** Newest first. */
  "history.list"(params: HistoryFilter): Receipt[];
  "history.detail"(params: { receipt: ReceiptId }): ReceiptDetail;
  /** With `restore`, the older text replaces whatever overlaps it, as a new change. Redo is undo of the undo. */
  "history.undo"(params: { target: UndoTarget; restore?: boolean; callId: string }): UndoOutcome;
  "history.unseen"(params: { path: DocumentPath }): { version: Version; hunks: UnseenHunk[] };
  /** Marks one hunk as seen, or all of the page's. */
  "history.keep"(params: { path: DocumentPath; receipt?: ReceiptId; hunk?: number }): void;
  "history.usage"(params: object): { receipts: number; bytes: number; capBytes: number };
  "history.clear"(params: object): void;
}

export interface HistoryEvents {
  /** A new receipt, or a new state of one. The person's typing grows one receipt for as long as it goes on. */
  "history.receipt": Receipt;
  "history.cleared": object;
  /** Ask for `history.unseen` again. */
  "history.unseen": { path: DocumentPath };
}
