import type { DocumentPath, Version } from "./document.ts";
import { type Failure, Refusal } from "./errors.ts";
import { Recent } from "./recent.ts";
import type { Region } from "./region.ts";
import { firstWhere, lineEnd, lineStart, type Range } from "./text.ts";

/**
 * A caret position. Both numbers count from 1, and columns count UTF-16 units. With no column it is the line's start
 * when it opens a passage and the line's end when it closes one.
 */
export interface Position {
  line: number;
  column?: number;
}

export interface WholePointer {
  kind: "whole";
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

/** Lines that are no longer in their file, as the person picked them in Changes. A document of any kind may have some. */
export interface RemovedPointer {
  kind: "removed";
  path: DocumentPath;
  id: string;
}

/** A box of a picture, or a page of a PDF or a box on one. */
export interface RegionPointer extends Region {
  kind: "region";
  path: DocumentPath;
  /** The only version in which it names anything; today's when absent. */
  version?: Version;
}

export type Pointer = WholePointer | SectionPointer | PassagePointer | CardsPointer | RegionPointer | RemovedPointer;

export type ReadScope = "frame-only" | "cards-only" | "passage-only" | "region-only" | "section-only" | "page";

/** The next step, for an agent whose pointer names nothing. */
export const NEW_LINK = "Ask the person for a new link.";

/** A next step that is worded for an agent, as it is said to the person themselves. */
export const forPerson = (failure: Failure): Failure => ({
  ...failure,
  message: failure.message
    .replace(NEW_LINK, "Point at what is there now.")
    .replace(/(?<=\. )The person can /, "You can ")
    .replace(/, or ask the person for a link\.$/, ".")
    .replace(/(?<=\. )Ask the person to (\w)/, (_, letter: string) => letter.toUpperCase()),
});

const lineStarts = new Recent<number[]>(2);

/** Where lines start. The list reaches at least as far as `isEnough` wants, or else to the last line. */
function lineStartsOf(plain: string, isEnough: (starts: number[]) => boolean): number[] {
  const starts = lineStarts.get(plain, () => [0]);
  while (!isEnough(starts)) {
    const next = plain.indexOf("\n", starts.at(-1)) + 1;
    if (next === 0) break;
    starts.push(next);
  }
  return starts;
}

function lineAt(plain: string, offset: number): number {
  const starts = lineStartsOf(plain, (known) => (known.at(-1) ?? 0) > offset);
  return firstWhere(starts.length, (line) => (starts[line] ?? 0) > offset);
}

/** Whole lines get no columns, which keeps their link short. */
export function passageOf(path: DocumentPath, version: Version, plain: string, range: Range): PassagePointer {
  const [first, last] = [lineAt(plain, range.from), lineAt(plain, range.to)];
  const whole = lineStart(plain, range.from) === range.from && lineEnd(plain, range.to) === range.to;
  const position = (line: number, offset: number): Position =>
    whole ? { line } : { line, column: offset - lineStart(plain, offset) + 1 };
  return { kind: "passage", path, version, from: position(first, range.from), to: position(last, range.to) };
}

function offsetOf(plain: string, { line, column }: Position, otherwise: "start" | "end"): number | undefined {
  const start = lineStartsOf(plain, (known) => known.length >= line)[Math.max(0, line - 1)];
  if (start === undefined) return undefined;
  const end = lineEnd(plain, start);
  if (column === undefined) return otherwise === "start" ? start : end;
  return start + column - 1 <= end ? start + column - 1 : undefined;
}

/** The passage's range in the text of its own version. */
export function rangeOf(plain: string, passage: Pick<PassagePointer, "from" | "to">): Range {
  const from = offsetOf(plain, passage.from, "start");
  const to = offsetOf(plain, passage.to, "end");
  if (from === undefined || to === undefined || from >= to)
    throw new Refusal("POINTER_GONE", "The file has no text at those lines.", NEW_LINK);
  return { from, to };
}

export function describeLines({ from, to }: Pick<PassagePointer, "from" | "to">): string {
  return from.line === to.line ? `Line ${from.line}` : `Lines ${from.line}–${to.line}`;
}
