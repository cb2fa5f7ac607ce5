import type { DocumentPath, Version } from "./document.ts";
import type { Failure } from "./errors.ts";
import type { Pointer } from "./pointer.ts";
import { describeTally, type Tally } from "./tally.ts";

export const AUTHORS = ["mcp", "drawer", "shell", "person", "outside"] as const;

/** Who is calling. `shell` is the one that CLI and HTTP tool calls share; `outside` is any program that writes files. */
export interface Conversation {
  id: string;
  kind: (typeof AUTHORS)[number];
  /** A name to show, such as `claude-code`. */
  client: string;
  startedAt: number;
  /** The working folder, where the caller has one. */
  folder?: string;
  /** The start of its first prompt. For the person: no tool gives it to another agent. */
  title?: string;
  /** For an MCP client: the hooks that have been heard. `protectionsOf` says what that means. */
  heard?: Hook[];
}

/** A client's hooks: on a prompt, and before and after a call to a tool. */
export const HOOKS = ["prompt", "before", "after"] as const;
export type Hook = (typeof HOOKS)[number];

/** One prompt, and all that the conversation did until the next. */
export interface Turn {
  /** From 1, in its conversation. */
  number: number;
  /** The start of it. */
  prompt: string;
}

export const isAgent = ({ kind }: Conversation): boolean => kind !== "person" && kind !== "outside";

export type ReceiptId = number;

/** `action` is a call that neither read nor changed a document, such as opening the browser. */
export const RECEIPT_KINDS = ["read", "change", "refusal", "note", "action"] as const;
export type ReceiptKind = (typeof RECEIPT_KINDS)[number];

/** Why a file's change cannot be undone (W9). */
export type Obstacle = "binary" | "too-large" | "not-utf8" | "no-copy";

export const OBSTACLES: Record<Obstacle, string> = {
  binary: "not a text file",
  "too-large": "too large for history",
  "not-utf8": "not UTF-8",
  "no-copy": "no earlier copy",
};

/** A file that an undo has to leave as it is. */
export interface Skipped {
  path: DocumentPath;
  /**
   * "changed" is said of a file that was saved, or could no longer be written, once the undo was under way. "mixed" is
   * said of one in which what strayed beyond the fence cannot be told from the rest.
   */
  obstacle: Obstacle | "changed" | "mixed";
}

const REASONS = { ...OBSTACLES, changed: "changed or closed meanwhile", mixed: "mixed with work inside the fence" };

const MOST_NAMED = 5;

export const firstOf = (names: string[]): string =>
  `${names.slice(0, MOST_NAMED).join(", ")}${names.length > MOST_NAMED ? ` and ${names.length - MOST_NAMED} more` : ""}`;

export const describeSkipped = (skipped: Skipped[]): string =>
  `${firstOf(skipped.map(({ path, obstacle }) => `${path} (${REASONS[obstacle]})`))} cannot be undone`;

export const noteOn = (skipped: Skipped[]): string => `Not all: ${describeSkipped(skipped)}.`;

/** What follows an undo of changes that a command only may have made (W10). */
export const describeDuringCommand = (paths: DocumentPath[]): string =>
  `${firstOf(paths)} changed while a tool ran, so any save of yours there in that time is undone too`;

export interface ChangeSummary {
  path: DocumentPath;
  /** Null when the change created the document. */
  before: Version | null;
  /** Null when the change deleted it. */
  after: Version | null;
  /** Absent when the two versions could not be compared. */
  tally?: Tally;
  /** Set when the change moved the file: where from, or which way through the trash. */
  move?: { from: DocumentPath } | "trashed" | "restored";
  /** Set when the change altered the file's permissions. */
  mode?: { before: number; after: number };
  undoable: boolean;
  /** Why not. */
  obstacle?: Obstacle;
}

export function describeChange({ before, after, tally, move, mode, obstacle }: Omit<ChangeSummary, "path">): string {
  if (typeof move === "object") return `moved from ${move.from}`;
  if (move) return move === "trashed" ? "moved to the trash" : "restored from the trash";
  const verb = after === null ? "deleted" : before === null ? "created" : "changed";
  if (obstacle) return `${verb}; cannot be undone: ${OBSTACLES[obstacle]}`;
  if (after === null) return verb;
  const permissions = mode && `mode ${mode.before.toString(8)} to ${mode.after.toString(8)}`;
  if (permissions && before === after) return permissions;
  return [before === null && verb, tally ? describeTally(tally) : "changed", permissions].filter(Boolean).join(", ");
}

/** A call's arguments as they were given, each as text. Long ones are cut, and secrets are withheld. */
export type Asked = Record<string, string>;

export interface Receipt {
  id: ReceiptId;
  at: number;
  conversation: Conversation;
  /** Absent where we hear of no prompts. */
  turn?: Turn;
  /** One of ours, or the client's own, such as `Edit` or `Bash`. */
  tool: string;
  kind: ReceiptKind;
  /** For the person: no tool gives it to an agent. */
  asked?: Asked;
  /** All that it served or named, with the files that its cards showed. */
  pointers: Pointer[];
  /** The first few; `changeCount` has them all. */
  changes: ChangeSummary[];
  changeCount: number;
  refusal?: Failure;
  note?: string;
  /** How many characters the agent was given. */
  servedSize?: number;
  undoes?: ReceiptId[];
  /** The receipts of which this took back only some documents or hunks. */
  undoesParts?: ReceiptId[];
  /** Receipts that were undone together with others, and that this made again. */
  redoes?: ReceiptId[];
  /** Set while the whole change stands undone. */
  undoneBy?: ReceiptId;
  /** Set while only some of it does. */
  isPartlyUndone?: boolean;
  /** These changes were made while its shell command ran, so another program may have made some of them (W10). */
  duringCommand?: boolean;
  /** A write that fell beyond the fence, by another program or by a client's own tool. */
  outsideFence?: boolean;
}
