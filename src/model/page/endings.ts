import { diffText } from "../change/diff.ts";
import type { Clash } from "../change/merge.ts";
import { applyChange, hunkEnd, type TextChange } from "../change/text.ts";
import { Recent } from "../recent.ts";
import { bomLength, firstWhere, type Range, withLineFeeds } from "../text.ts";

// Editors and agents work on plain text: LF endings, no BOM. These functions carry offsets and changes between that
// and the raw text on disk, so that bytes which nobody touched stay (W3).

const BOM = "\uFEFF";

const isPlain = (raw: string) => !raw.startsWith(BOM) && !raw.includes("\r");

export const plainText = (raw: string): string => (isPlain(raw) ? raw : withLineFeeds(raw.replace(/^\uFEFF/, "")));

const pairStarts = new Recent<number[]>(2);

/** Where each CRLF is. */
const pairsIn = (raw: string) =>
  pairStarts.get(raw, () => {
    const starts: number[] = [];
    for (let at = raw.indexOf("\r\n"); at >= 0; at = raw.indexOf("\r\n", at + 2)) starts.push(at);
    return starts;
  });

/** Gives a way to convert offsets between the raw text and the plain one. */
export function offsetConverter(raw: string, to: "raw" | "plain"): (offset: number) => number {
  const [pairs, bom] = [pairsIn(raw), bomLength(raw)];
  return (offset) => {
    const passed = (index: number) => (pairs[index] as number) >= (to === "raw" ? offset + bom + index : offset);
    const hidden = bom + firstWhere(pairs.length, passed);
    return to === "raw" ? offset + hidden : Math.max(0, offset - hidden);
  };
}

export function convertRange(raw: string, range: Range, to: "raw" | "plain"): Range {
  const convert = offsetConverter(raw, to);
  return { from: convert(range.from), to: convert(range.to) };
}

/** The ending of the line at `offset`, else of the file's first line. */
function endingAt(raw: string, offset: number): string {
  const endings = /\r\n?|\n/g;
  endings.lastIndex = offset;
  return (endings.exec(raw) ?? endings.exec(raw))?.[0] ?? "\n";
}

export function toRawChange(raw: string, plainChange: TextChange): TextChange {
  if (isPlain(raw)) return plainChange;
  const toRaw = offsetConverter(raw, "raw");
  const change = plainChange.map((hunk) => {
    const at = toRaw(hunk.at);
    const remove = raw.slice(at, toRaw(hunkEnd(hunk)));
    const insert = hunk.insert.includes("\n") ? hunk.insert.replaceAll("\n", endingAt(raw, at)) : hunk.insert;
    return { ...hunk, at, remove, insert };
  });
  // A lone CR that came to stand before an LF would read as one ending with it.
  let previous = "";
  let done = 0;
  change.forEach((hunk, index) => {
    if (hunk.at > done) previous = raw[hunk.at - 1] ?? "";
    done = hunkEnd(hunk);
    if (previous === "\r" && hunk.insert.startsWith("\n")) hunk.insert = `\r${hunk.insert}`;
    previous = hunk.insert.at(-1) ?? previous;
    if (previous === "\r" && raw[done] === "\n" && change[index + 1]?.at !== done) hunk.insert += "\n";
  });
  return change;
}

export function toPlainChange(rawBefore: string, rawChange: TextChange): TextChange {
  if (isPlain(rawBefore) && rawChange.every((hunk) => isPlain(hunk.insert))) return rawChange;
  const before = plainText(rawBefore);
  const after = plainText(applyChange(rawBefore, rawChange));
  const toPlain = offsetConverter(rawBefore, "plain");
  const change = rawChange
    .map((hunk) => {
      const at = toPlain(hunk.at);
      return { at, remove: before.slice(at, toPlain(hunkEnd(hunk))), insert: withLineFeeds(hunk.insert) };
    })
    .filter((hunk) => hunk.remove !== hunk.insert);
  // A hunk that splits a CRLF or brings a BOM has no plain twin.
  return applyChange(before, change) === after ? change : diffText(before, after);
}

/** For clashes in order, with their places in `raw`. */
export function toPlainClashes(raw: string, clashes: Clash[]): Clash[] {
  const toPlain = offsetConverter(raw, "plain");
  return clashes.map(({ at, base, mine, theirs }) => ({
    at: toPlain(at),
    base: plainText(base),
    mine: plainText(mine),
    theirs: plainText(theirs),
  }));
}
