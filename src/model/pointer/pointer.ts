import type { DocumentPath, Version } from "../document.ts";

/**
 * A caret position. Both numbers count from 1, and columns count UTF-16 units. With no column it is the line's start
 * when it opens a passage and the line's end when it closes one.
 */
export interface Position {
  line: number;
  column?: number;
}

export interface PagePointer {
  kind: "page";
  path: DocumentPath;
}

export interface SectionPointer {
  kind: "section";
  path: DocumentPath;
  /** The heading path, or a unique tail of it. */
  heading: string[];
}

export interface PassagePointer {
  kind: "passage";
  path: DocumentPath;
  /** The version that the positions are in; today's text when absent. */
  version?: Version;
  from: Position;
  to: Position;
}

/** Cards of a board or elements of a drawing. An id that names a frame brings the frame's members. */
export interface CardsPointer {
  kind: "cards";
  path: DocumentPath;
  ids: string[];
}

export type Pointer = PagePointer | SectionPointer | PassagePointer | CardsPointer;

export type ReadScope = "frame-only" | "cards-only" | "passage-only" | "section-only" | "page";

/** Offsets into a text, `to` excluded. */
export interface Range {
  from: number;
  to: number;
}
