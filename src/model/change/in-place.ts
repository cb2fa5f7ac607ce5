import { inked, lineEnd, lineStart, meets, type Range } from "../text.ts";
import { diffText } from "./diff.ts";
import { likeness } from "./edits.ts";
import { followRange } from "./follow.ts";
import { hunksTouching } from "./map.ts";
import { hunkEnd, rangeOf, type TextChange, totalGrowth } from "./text.ts";
import { termsIn, Unit } from "./units.ts";

/** How far on each side a line's words are looked for, to know which of them are its own. */
const NEARBY = 500;
/** Each block of a passage is held against every line that the change touches. */
const MOST_BLOCKS = 50;
const LARGEST_CHANGE = 100_000;
const SMALL_WORD = /^[a-z]{1,3}$/i;

/** The lines of a text that starts at `start`. A list's item is one with the lines that it runs on to. */
function blocksOf(text: string, start: number): Unit[] {
  const blocks: Unit[] = [];
  for (const { 0: line, index } of text.matchAll(/\S(?:.*\S)?/g)) {
    const [last, unit] = [blocks.at(-1), new Unit(start + index, line)];
    const runsOn = last?.starts === "item" && unit.starts === "paragraph";
    if (runsOn && !/\n\s*\n/.test(text.slice(last.to - start, index)))
      blocks[blocks.length - 1] = new Unit(last.from, text.slice(last.from - start, unit.to - start));
    else blocks.push(unit);
  }
  return blocks;
}

/** Whether another block that the change touches is this one, or has more of what sets it apart than its partner has. */
function hasRival(text: string, block: Unit, partner: Unit, beside: Unit[], elsewhere: Unit[]): boolean {
  const around = `${text.slice(Math.max(0, block.from - NEARBY), block.from)} ${text.slice(block.to, block.to + NEARBY)}`;
  const own = [...block.terms.difference(new Set(termsIn(around)))].filter((term) => !SMALL_WORD.test(term));
  const share = ({ terms }: Unit) => own.filter((term) => terms.has(term)).length;
  const rivals = [...beside, ...elsewhere.filter((other) => likeness(block, other) > 0)];
  return rivals.some((rival) => rival !== partner && (rival.key === block.key || share(rival) > share(partner)));
}

/** A passage that is all of its block is all of the new one. A part is looked for with no look-alike in sight. */
function within(before: string, range: Range, old: Unit, now: Unit): Range | undefined {
  const part = { from: Math.max(range.from, old.from) - old.from, to: Math.min(range.to, old.to) - old.from };
  if (new Unit(0, before.slice(old.from + part.from, old.from + part.to)).key === old.key) return now;
  const found = followRange(part, diffText(old.text, now.text), () => old.text);
  return found && { from: now.from + found.from, to: now.from + found.to };
}

/**
 * What a change wrote in exactly the place of a passage that it removed: as many items or lines came as went, and nothing
 * suggests that they traded places. That proves no identity (P9). It is for a passage that someone was asked to reword.
 */
export function writtenInPlace(before: string, after: string, change: TextChange, passage: Range): Range | undefined {
  if (change.reduce((sum, { remove, insert }) => sum + remove.length + insert.length, 0) > LARGEST_CHANGE)
    return undefined;
  const range = inked(before, passage);
  const gone = range && hunksTouching(change, range).find((hunk) => hunk.remove && meets(rangeOf(hunk), range));
  if (!range || !gone) return undefined;
  const pair = hunksTouching(change, rangeOf(gone));
  const [first, come] = pair;
  const isSwap = pair.length === 2 && first === gone && !gone.insert && come?.remove === "";
  if (!isSwap || pair.some(({ move }) => move !== undefined)) return undefined;

  const arrival = gone.at + totalGrowth(change.slice(0, change.indexOf(gone)));
  const blocksAround = (text: string, from: number, to: number) => {
    const start = lineStart(text, from);
    return blocksOf(text.slice(start, lineEnd(text, Math.max(from, to - 1))), start);
  };
  const old = blocksAround(before, gone.at, hunkEnd(gone));
  const now = blocksAround(after, arrival, arrival + come.insert.length);
  const own = old.filter((block) => meets(block, range));
  const isHeld = range.from >= (own[0]?.from ?? Infinity) && range.to <= (own.at(-1)?.to ?? 0);
  if (old.length !== now.length || !isHeld || own.length > MOST_BLOCKS) return undefined;

  const others = change.filter((hunk) => !pair.includes(hunk));
  const removed = others.flatMap(({ remove }) => blocksOf(remove, 0));
  const inserted = others.flatMap(({ insert }) => blocksOf(insert, 0));
  const parts = own.map((block) => {
    const partner = now[old.indexOf(block)] as Unit;
    const isDoubtful =
      partner.starts !== block.starts ||
      hasRival(before, block, partner, now, inserted) ||
      hasRival(after, partner, block, old, removed);
    return isDoubtful ? undefined : within(before, range, block, partner);
  });
  const [top, bottom] = [parts[0], parts.at(-1)];
  return top && bottom && parts.every(Boolean) ? { from: top.from, to: bottom.to } : undefined;
}
