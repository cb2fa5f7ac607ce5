import type { DocumentPath, Version } from "../document.ts";
import { Refusal } from "../errors.ts";
import type { PassagePointer, Position, Range } from "./pointer.ts";

export function countLineBreaks(text: string, from = 0, to = text.length): number {
  let count = 0;
  for (let at = text.indexOf("\n", from); at >= 0 && at < to; at = text.indexOf("\n", at + 1)) count++;
  return count;
}

export const lineStart = (text: string, offset: number): number =>
  offset === 0 ? 0 : text.lastIndexOf("\n", offset - 1) + 1;

export function lineEnd(text: string, offset: number): number {
  const end = text.indexOf("\n", offset);
  return end < 0 ? text.length : end;
}

/** Whole lines get no columns, which keeps their link short. */
export function passageOf(path: DocumentPath, version: Version, plain: string, range: Range): PassagePointer {
  const first = 1 + countLineBreaks(plain, 0, range.from);
  const last = first + countLineBreaks(plain, range.from, range.to);
  const whole = lineStart(plain, range.from) === range.from && lineEnd(plain, range.to) === range.to;
  const position = (line: number, offset: number): Position =>
    whole ? { line } : { line, column: offset - lineStart(plain, offset) + 1 };
  return { kind: "passage", path, version, from: position(first, range.from), to: position(last, range.to) };
}

function offsetOf(plain: string, { line, column }: Position, otherwise: "start" | "end"): number | undefined {
  let start = 0;
  for (let passed = 1; passed < line; passed++) {
    start = plain.indexOf("\n", start) + 1;
    if (start === 0) return undefined;
  }
  const end = lineEnd(plain, start);
  if (column === undefined) return otherwise === "start" ? start : end;
  return start + column - 1 <= end ? start + column - 1 : undefined;
}

/** The passage's range in the text of its own version. */
export function rangeOf(plain: string, passage: Pick<PassagePointer, "from" | "to">): Range {
  const from = offsetOf(plain, passage.from, "start");
  const to = offsetOf(plain, passage.to, "end");
  if (from === undefined || to === undefined || from >= to)
    throw new Refusal("POINTER_GONE", "The file has no text at those lines.", "Ask the person for a new link.");
  return { from, to };
}

export function describeLines({ from, to }: PassagePointer): string {
  return from.line === to.line ? `Line ${from.line}` : `Lines ${from.line}–${to.line}`;
}
