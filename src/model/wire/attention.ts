import type { DocumentPath, Version } from "../document.ts";
import type { Failure } from "../errors.ts";
import type { Pointer } from "../pointer.ts";
import type { Conversation } from "../receipt.ts";
import type { Range } from "../text.ts";

/** A pointer with what a list needs to show it. */
export interface DescribedPointer {
  /** Brought up to today's version. */
  pointer: Pointer;
  link: string;
  /** Such as `Frame “Checkout”` or `Lines 10–12`. */
  label: string;
  excerpt: string;
  /** Characters that an agent would get. */
  size: number;
  /** Why it no longer resolves. */
  failure?: Failure;
}

export interface QueueItem extends DescribedPointer {
  id: number;
  note: string;
  addedAt: number;
  byPerson: boolean;
  pulledAt?: number;
}

export interface QueueState {
  items: QueueItem[];
  /** The last few that were taken, to send again. */
  pulled: QueueItem[];
  /** Agent clients that are connected now. */
  conversations: (Conversation & { lastActiveAt: number })[];
  /** The one of them that the queue is for. */
  recipient: string | null;
}

export interface FenceState {
  /** Empty when no fence is up. */
  pointers: DescribedPointer[];
  /** The state was lost, so agents wait until the person lifts or sets the fence. */
  lost: boolean;
}

/** Where a pointer is now. A range is in the LF text, without BOM. */
export type Located = { path: DocumentPath; version: Version } & ({ range: Range } | { ids: string[] });

export interface AttentionRequests {
  /** What a pane shows; a null path closes it. `used` makes it the pane last used (P6). */
  "pane.report"(params: { pane: string; path: DocumentPath | null; selection: Pointer | null; used: boolean }): void;
  "pointer.locate"(params: { pointer: Pointer }): Located;
  /** The very text that an agent would get. */
  "pointer.preview"(params: { pointer: Pointer }): { text: string; size: number; images: number };
  /** The pointers of the links in a text. */
  "pointer.parse"(params: { text: string }): Pointer[];
  /** The person copied links to these. That opens them, and no more, in a file that is closed to agents (A2). */
  "pointer.offer"(params: { pointers: Pointer[] }): void;
  "queue.get"(params: object): QueueState;
  "queue.add"(params: { pointers: Pointer[]; note?: string; callId: string }): void;
  "queue.note"(params: { id: number; note: string }): void;
  "queue.remove"(params: { ids: number[] }): void;
  "queue.resend"(params: { id: number }): void;
  "queue.address"(params: { recipient: string | null }): void;
  "fence.get"(params: object): FenceState;
  "fence.set"(params: { pointers: Pointer[] }): void;
  "fence.lift"(params: object): void;
}

export interface AttentionEvents {
  "queue.changed": QueueState;
  "fence.changed": FenceState;
  /** An agent wants the person to see this. Sent to the tab last used. */
  "reference.open": { pointer: Pointer };
}
