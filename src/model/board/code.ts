import type { DocumentPath, Version } from "../document.ts";
import type { PassagePointer } from "../pointer.ts";

/** Whole lines of a source file, counted from 1 in `version`. */
export interface Lines {
  first: number;
  last: number;
  version?: Version;
}

const SUBPATH = /^#L([1-9]\d{0,8})(?:C\d+)?(?:-L?([1-9]\d{0,8})(?:C\d+)?)?(?:&v=(\w{1,64}))?$/;

/** Reads `#L10`, `#L10-L40` or `#L10-L40&v=<version>`. */
export function linesOf(subpath: string | null | undefined): Lines | undefined {
  const [, first, last = first, version] = SUBPATH.exec(subpath ?? "") ?? [];
  return first ? { first: Number(first), last: Number(last), version } : undefined;
}

export const printLines = ({ first, last, version }: Lines): string =>
  `#L${first}${last === first ? "" : `-L${last}`}${version ? `&v=${version}` : ""}`;

export function passageOfLines(path: DocumentPath, { first, last, version }: Lines): PassagePointer {
  return { kind: "passage", path, ...(version && { version }), from: { line: first }, to: { line: last } };
}

/** The lines that a passage touches. One that ends at the start of a line does not touch that line. */
export function linesOfPassage({ from, to, version }: PassagePointer): Lines {
  return { first: from.line, last: to.column === 1 && to.line > from.line ? to.line - 1 : to.line, version };
}

const PLACE = /^([^\s:]*[./][^\s:]*[^\s:\d][^\s:]*|\w+file):([1-9]\d{0,8})(?:[-–]([1-9]\d{0,8})|:\d+)?$/;

/** Reads `src/a.ts:83`, `src/a.ts:83:7` or `src/a.ts:10-20`, as compilers and agents write a place. */
export function placeInCode(text: string): { file: string; lines: Lines } | undefined {
  const [, file, first, last = first] = (text.length < 300 && PLACE.exec(text)) || [];
  return file ? { file, lines: { first: Number(first), last: Number(last) } } : undefined;
}

/** A path as a tool is given it: `a.md#Heading`, `a.pdf#page=3`, `a.ts#L10-L40` and `a.ts:10` name a part of their file. */
export function splitPart(given: string): { file: string; subpath?: string } {
  const place = given.includes("#") ? undefined : placeInCode(given);
  if (place) return { file: place.file, subpath: printLines(place.lines) };
  const [, file = given, subpath] =
    /^(.+?\.(?:md|markdown|pdf))(#.+)$/is.exec(given) ?? /^(.+)(#(?:L\d|xywh=)[^#/]*)$/s.exec(given) ?? [];
  return { file, subpath };
}
