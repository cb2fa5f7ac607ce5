import type { Lines } from "../../model/board/code.ts";
import type { Box } from "../../model/board/geometry.ts";
import type { BoardChange, Card } from "../../model/board/types.ts";
import type { TextChange } from "../../model/change/text.ts";
import type { Since } from "../../model/change/undo/later-work.ts";
import type { DocumentPath, Version } from "../../model/document.ts";
import type { PassagePointer, Pointer, ReadScope } from "../../model/pointer.ts";
import type { Obstacle } from "../../model/receipt.ts";
import type { Tally } from "../../model/tally.ts";
import type { Range } from "../../model/text.ts";
import type { ImageBlock } from "../../model/tool.ts";
import type { Overlap } from "../../model/wire/history.ts";
import type { Work } from "../../model/work.ts";
import type { Passage, ReadPassages, Spot } from "../passages/passage.ts";
import type * as pictures from "../pictures/pictures.ts";
import type { Extent } from "./extent.ts";
import type { Snapshot } from "./snapshot.ts";

/** What the workspace does with one kind of document. All of it works on snapshots, and none of it passes a gate. */
export interface Handler {
  /** Its files may be huge, and a worker reads what it needs of them, so a snapshot only says where one is. */
  staysOnDisk?: true;
  /** Refuses what cannot be read as this kind. */
  decode(path: DocumentPath, bytes: Buffer): string | Buffer;
  /**
   * Finds a part, or fails: it never widens to the document (P2). A region comes with the snapshot's version, and its
   * extent is `Extent.ofRegion`. The `parts` of its reading may hold a `Picture`, which is made only when it is served.
   */
  find(snapshot: Snapshot, pointer: Pointer, follow: (passage: PassagePointer) => Range): Target;
  /** The long part of reading these parts of a large document, which is cached and so can be done ahead. */
  structure?: { neededFor: Pointer["kind"][]; reading(snapshot: Snapshot): Work<unknown> };
  /** Checks what `find` and `read` came up with, by other means. */
  audit: Auditor;
  /** The document as `file_read` gives it, less what is outside `extent`. Undefined when it cannot be given in part. */
  readWhole(snapshot: Snapshot, extent: Extent, names: Names): WholeReading | undefined;
  /** For search: the passages that the document would have if it held only `extent`. */
  passages(snapshot: Snapshot, extent: Extent): Passage[];
  passageAt(snapshot: Snapshot, spot: Spot): { text: string; pointer: Pointer } | undefined;
  /** For a kind whose text a worker reads: search asks these in place of the two above. */
  late?: {
    passages(snapshot: Snapshot, extent: Extent): Promise<ReadPassages>;
    passageAt(snapshot: Snapshot, spot: Spot): Promise<ReturnType<Handler["passageAt"]>>;
  };
  /** How it is compared and undone. Who may write it is for `KINDS` to say. */
  editing?: Editing;
}

export interface Editing {
  /** What an edit is made of, which decides how a fence judges it and which tool makes it. */
  by: "text" | "items";
  /** What a new document holds. */
  empty: string;
  /** For a kind that is edited by items; undefined when either version cannot be read. */
  compare?(before: Snapshot, after: Snapshot): BoardChange | undefined;
  tally(transition: Transition & { text: TextChange }): Tally | undefined;
  /** Takes an earlier change out of `today`. It overrides later work wherever `overlaps` says so. */
  undoing(what: Undoing): Work<{ change: TextChange; result: Snapshot; overlaps: Omit<Overlap, "path">[] }>;
}

/** A missing document is undefined, and counts as empty text. */
export interface Transition {
  path: DocumentPath;
  before: Snapshot | undefined;
  after: Snapshot | undefined;
  /** Absent when the text before is not known. */
  text?: TextChange;
  board?: BoardChange;
  /** The file's permissions, where they are known. */
  modes?: { before: number | null; after: number | null };
  /** When another program last changed the file, by the disk's word. */
  changedAt?: number;
  /** Set when it cannot be undone. */
  obstacle?: Obstacle;
  /** For an end that exists and has no snapshot. */
  versions?: { before?: Version; after?: Version };
}

export interface Undoing extends Since {
  /** The inverse of what is taken back, on the text that it left. */
  back: TextChange;
  /** What is taken back, item by item, if that is known. */
  board?: BoardChange;
  /** A copy, which the undo may use up. */
  today: Snapshot;
}

/** What a pointer holds in one version of its document. `pointer` is brought up to that version. */
export interface Target {
  snapshot: Snapshot;
  pointer: Pointer;
  extent: Extent;
  /** Set for a part of a text. */
  range?: Range;
  /** Set for a part of a board: its cards, which may show other files. */
  cards?: Card[];
  read(context: ReadContext): Reading;
}

/** What a model gets for a file card. `path` is set when the file is open to agents. */
export type CardContent = { path?: DocumentPath } & (
  | { type: "text"; text: string /** For a part of a source file: where it is today. */; lines?: Lines }
  | { type: "image"; real: string }
  | { type: "part"; target: Target }
  | { type: "none"; why?: string; isLost?: boolean }
);

export interface ReadContext {
  /** Adds a picture of cards or a frame. */
  image?: boolean;
  contentOf(card: Card): CardContent;
  /** Handed in, so that the search worker can load the kinds without the painter. */
  pictures: typeof pictures;
}

/** Drawn only if the page of output that holds it is served. */
export interface Picture {
  picture(): Promise<ImageBlock>;
  /** For a picture of a region or of a piece of one: the box that fills it. A remark's marks are then drawn over it. */
  shows?: Box;
  /** A piece of the picture before it. Those that are asked for at once are drawn side by side. */
  isPiece?: boolean;
}

/** Text that a worker has yet to read. It may stop early once it has `enough` characters. */
export interface LateText {
  text(enough?: number): Promise<string>;
}

export interface Reading {
  scope: ReadScope;
  label: string;
  excerpt: string;
  parts: (string | LateText | Picture)[];
  /** What the agent has now seen, in this document and in those that its cards show. */
  seen: Pointer[];
  served: Record<string, number>;
  leftOut: Record<string, number>;
  /** What is left out, where that cannot be counted. */
  rest?: string;
}

/** What is about to go out for a pointer. */
export interface Outgoing {
  text: string;
  /** The cards, edges or elements that a picture is to show. */
  painted?: { id: string }[];
  /** The box of a picture that is to be cut out. */
  cropped?: Box;
  /** By card id: what was given of its file, and all of that file if it is an open page. */
  files: ReadonlyMap<string, { content: CardContent; page?: string }>;
}

export interface Verdict {
  outsideTextIncluded: boolean;
  fallbackToDocumentRead: boolean;
}

export type Auditor = (snapshot: Snapshot, pointer: Pointer, outgoing: Outgoing) => Verdict;

export interface WholeReading {
  text: string;
  /** Follows `text`. */
  late?: LateText;
  title?: string;
  seen?: Pointer;
}

/** How a whole reading names what it only lists. */
export interface Names {
  linkOf(pointer: Pointer): string;
  /** What a file card shows today, where that may differ from what it stores. */
  placeOf(card: Card): string | undefined;
}
