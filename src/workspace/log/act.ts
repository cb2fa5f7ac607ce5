import type { BoardChange } from "../../model/board/types.ts";
import type { TextChange } from "../../model/change/text.ts";
import type { DocumentPath, Version } from "../../model/document.ts";
import type { Pointer } from "../../model/pointer.ts";
import type { Asked, Conversation, ReceiptId } from "../../model/receipt.ts";

/** Who is changing documents, and through what. */
export interface Act {
  conversation: Conversation;
  tool: string;
  /** Stored with the change, so that a retry is not a second write (W6). */
  callId?: string;
  pointers?: Pointer[];
  asked?: Asked;
  note?: string;
  /** The changes were only seen to happen while its shell command ran (W10). */
  duringCommand?: boolean;
  /** The receipts that this takes back whole. */
  undoes?: ReceiptId[];
  undoesParts?: { receipt: ReceiptId; parts: Part[] }[];
  /** Receipts that were undone together with others, and that this makes again. */
  redoes?: ReceiptId[];
  /** The receipt that this is more of. Whoever began it announces it. */
  joins?: ReceiptId;
}

/** What a receipt did to one document or by one move, or only some of those hunks. */
export interface Part {
  key: number;
  hunks?: number[];
  /** Beside `hunks`: single edits of a hunk whose others stand, or items of a board. */
  edits?: number[];
}

export interface Edit {
  path: DocumentPath;
  /** The version that it was planned on. Give it when other reads may have come in between. */
  base?: Version;
  /** On the text as on disk; a file that does not exist counts as empty, and is made. */
  text?: TextChange;
  board?: BoardChange;
  remove?: boolean;
  /** The permissions that the file is to have, if not its own. */
  mode?: number;
  /** The deleted document that this brings back. It is written last, so the group may first clear its path. */
  revives?: number;
}

/** Of a file or a folder. A group's moves come after its edits, and before what it revives. */
export interface Move {
  from: DocumentPath;
  to: DocumentPath;
}

export const PERSON: Conversation = { id: "person", kind: "person", client: "You", startedAt: 0 };
export const OUTSIDE: Conversation = { id: "outside", kind: "outside", client: "Outside", startedAt: 0 };

/** A run of these on one document grows one receipt. */
export const TYPING = "typing";

/** A rename or a move in the tree, with the links that it mends. */
export const MOVING = "move";

export const isUndoing = ({ undoes, undoesParts, redoes }: Act): boolean => !!(undoes ?? undoesParts ?? redoes);

export const personAct = (tool: string, callId?: string): Act => ({ conversation: PERSON, tool, callId });

export const OUTSIDE_ACT: Act = { conversation: OUTSIDE, tool: "outside" };

/** Outside changes to files that never rest, such as a log. They share a receipt, and are the first to be forgotten. */
export const BUSY_ACT: Act = { conversation: OUTSIDE, tool: "busy" };
