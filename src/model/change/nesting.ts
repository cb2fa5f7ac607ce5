import { lineStart, type Range } from "../text.ts";
import type { Work } from "../work.ts";
import { likeness, type Span } from "./edits.ts";
import { UNITS_TO_A_PAUSE, type Unit, unitsOf } from "./units.ts";

// Code repeats its lines, and most of all its closing ones. Such a twin is told from the others by the block it is in.

export const NONE = -1;
export const SEVERAL = -2;

/** Not of a call that is given a title or a function, as tests are: those share their name. */
const NAME = /^(?:\w{1,20}\*? ){0,4}\*?(#?[\w$]{1,80})(?:<[^(]{0,80})?\((?!["'`(])/;
const CLOSER = /^(?:[)\]}]|<\/|end\b)/;

/** For each unit, the index of the line that opens its block: the nearest that is indented less, or the one that it closes. */
export function parentsOf(units: Unit[]): Int32Array {
  const parents = new Int32Array(units.length);
  const open: number[] = [];
  const indentOf = (index = NONE) => units[index]?.indent ?? -1;
  units.forEach(({ starts, indent, text }, index) => {
    if (starts === "inline") parents[index] = parents[index - 1] ?? NONE;
    else {
      while (indentOf(open.at(-1)) > indent) open.pop();
      const sibling = indentOf(open.at(-1)) === indent ? open.pop() : undefined;
      parents[index] = (CLOSER.test(text) ? sibling : undefined) ?? open.at(-1) ?? NONE;
      open.push(index);
    }
  });
  return parents;
}

/** Whether a range is a line that opens a block of code, and no more than that block. */
export function isOneBlock(text: string, { from, to }: Range): boolean {
  const start = lineStart(text, from);
  const units = unitsOf(text.slice(start, to)).filter(({ starts }) => starts !== "inline");
  const [first, ...rest] = units;
  if (!first || first.starts === "item" || rest.length === 0) return false;
  return rest.every(({ indent, text }) => indent > first.from || (indent === first.from && CLOSER.test(text)));
}

interface Side {
  units: Unit[];
  parents: Int32Array;
  /** For each unit, the index of the one that it is in the other text. */
  partners: Int32Array;
}

/** The unpaired lines of the old text that open the same block as one of the new, by the first that is paired in each. */
function* findingOpeners(old: Side, now: Side): Work<Map<number, number>> {
  function* guessing(side: Side, other: Side): Work<Map<number, number>> {
    const guesses = new Map<number, number>();
    for (let index = 0; index < side.units.length; index++) {
      if (index % UNITS_TO_A_PAUSE === UNITS_TO_A_PAUSE - 1) yield;
      const [parent = NONE, partner = NONE] = [side.parents[index], side.partners[index]];
      if (partner !== NONE && side.partners[parent] === NONE && !guesses.has(parent))
        guesses.set(parent, other.parents[partner] ?? NONE);
    }
    return guesses;
  }
  const [openers, back] = [yield* guessing(old, now), yield* guessing(now, old)];
  for (const [was, is] of openers) {
    const [one, other] = [old.units[was], now.units[is]];
    if (!(one && other && back.get(is) === was && (one.key === other.key || likeness(one, other)))) openers.delete(was);
  }
  return openers;
}

/** The unpaired units that are in a block, by that block and their key. */
function* naming({ units, parents, partners }: Side): Work<Map<string, number>> {
  const named = new Map<string, number>();
  for (let index = 0; index < units.length; index++) {
    if (index % UNITS_TO_A_PAUSE === UNITS_TO_A_PAUSE - 1) yield;
    if (partners[index] !== NONE || parents[index] === NONE) continue;
    const name = `${parents[index]} ${units[index]?.key}`;
    named.set(name, named.has(name) ? SEVERAL : index);
  }
  return named;
}

const hasBlocks = ({ parents }: Side) => parents.some((parent) => parent !== NONE);

type Pair = (a: number, b: number) => void;

/** Of a line that opens a block: what stands before its first bracket. */
export function nameOf({ units, parents }: Side, index: number): string | undefined {
  return parents[index + 1] === index ? NAME.exec(units[index]?.text ?? "")?.[1] : undefined;
}

function* findingHeads(side: Side): Work<Map<string, number>> {
  const [{ units }, heads] = [side, new Map<string, number>()];
  for (let index = 0; index < units.length; index++) {
    if (index % UNITS_TO_A_PAUSE === UNITS_TO_A_PAUSE - 1) yield;
    const name = nameOf(side, index);
    if (name) heads.set(name, heads.has(name) ? SEVERAL : index);
  }
  return heads;
}

/** A function that keeps its name is itself, whatever has become of its parameters and its lines. */
function* pairingHeads(old: Side, now: Side, pair: Pair): Work {
  const [before, after] = [yield* findingHeads(old), yield* findingHeads(now)];
  for (const [name, a] of before) {
    const b = after.get(name) ?? NONE;
    const isFree = old.partners[a] === NONE && now.partners[b] === NONE;
    if (isFree && likeness(old.units[a] as Unit, now.units[b] as Unit)) pair(a, b);
  }
}

/** Pairs the twins that a block has only once in each text. From the top, so that a block is paired before its lines are. */
function* pairingLines(old: Side, now: Side, pair: Pair, openers?: Map<number, number>): Work {
  const [before, after] = [yield* naming(old), yield* naming(now)];
  let count = 0;
  for (const a of before.values()) {
    if (++count % UNITS_TO_A_PAUSE === 0) yield;
    const parent = old.parents[a] ?? NONE;
    const b = after.get(`${openers?.get(parent) ?? old.partners[parent]} ${old.units[a]?.key}`) ?? NONE;
    if (b > NONE) pair(a, b);
  }
}

/** A block is known by its own first line if it can be, and else by a line that it holds. */
export function* pairingInBlocks(old: Side, now: Side, pair: Pair): Work {
  if (!hasBlocks(old) || !hasBlocks(now)) return;
  yield* pairingHeads(old, now, pair);
  yield* pairingLines(old, now, pair);
  const openers = yield* findingOpeners(old, now);
  for (const [a, b] of openers) if (old.units[a]?.key === now.units[b]?.key) pair(a, b);
  if (openers.size > 0) yield* pairingLines(old, now, pair, openers);
}

/** Whether a unit is in the block that this line opens, however deep. */
function isWithin({ parents }: Side, index: number, opener: number): boolean {
  let parent = index;
  while (parent > opener) parent = parents[parent] ?? NONE;
  return parent === opener;
}

/**
 * Lines that pass into a new function, or out of one that goes, have moved even if they keep their order. Otherwise the
 * one function would seem to hold the other. One such line alone may as well be a twin, and is left out. `spans` are in
 * the order of the old text.
 */
export function* findingMovesBetweenBlocks(old: Side, now: Side, spans: Span[]): Work<Span[]> {
  if (!hasBlocks(old) || !hasBlocks(now)) return spans;
  const [forth, back] = [old, now].map(({ units }) => new Int32Array(units.length).fill(NONE)) as [
    Int32Array,
    Int32Array,
  ];
  for (const { a, aEnd, b, bEnd } of spans) {
    forth.fill(b, a, aEnd);
    back.fill(a, b, bEnd);
  }
  const moved = new Set<number>();
  let count = 0;
  for (const { a, b } of spans) {
    if (++count % UNITS_TO_A_PAUSE === 0) yield;
    const [was = NONE, is = NONE] = [old.parents[a], now.parents[b]];
    // A list's items are followed by their owners.
    if (was === NONE || is === NONE || old.units[a]?.starts === "item" || old.units[was]?.starts === "item") continue;
    const [there = NONE, here = NONE] = [forth[was], back[is]];
    const hasLeft = there !== NONE && here === NONE && !isWithin(now, b, there);
    const hasJoined = there === NONE && here !== NONE && !isWithin(old, a, here);
    if (hasLeft || hasJoined || (there === is && moved.has(was))) moved.add(a);
  }
  if (moved.size === 0) return spans;
  return spans.flatMap((span) => {
    if (!moved.has(span.a)) return span;
    return moved.has(span.a - 1) || moved.has(span.aEnd) ? { ...span, isMoved: true } : [];
  });
}
