import { hash } from "node:crypto";
import type { Link } from "../../model/page/links.ts";
import type { PageRegion } from "../../model/pdf.ts";
import type { Range } from "../../model/text.ts";

/** Headings are repeated for every passage below them, so a page-long one must not be. */
const LONGEST_HEADING = 200;

/** A range of a page, a card of a board or element of a drawing, an edge, or a page of a PDF. */
export type Spot = Range | { card: string } | { edge: string } | PageRegion;

/** The unit of search. */
export interface Passage<At extends Spot = Spot> {
  spot: At;
  text: string;
  headings: string[];
  /**
   * The file's name and the headings that this passage is the first to stand under. These find it by themselves. The
   * other headings only raise its rank, or one heading would match every paragraph below it.
   */
  opens: string[];
  links?: Link[];
}

/** A passage as the index gives it back. The index holds no text: that is read from the document. */
export interface Located {
  path: string;
  spot: Spot;
  headings: string[];
  digest: string;
}

export const digestOf = (text: string): string => hash("sha1", text, "base64").slice(0, 11);

export const shortHeading = (text: string): string => text.slice(0, LONGEST_HEADING).toWellFormed();

/** What a worker could not read of a document, and search therefore leaves out. */
export interface Unread {
  /** In order. Absent when nothing could be read. */
  pages?: number[];
  /** Another try may read more. */
  timedOut?: boolean;
}

export interface ReadPassages {
  passages: Passage[];
  unread?: Unread;
}
