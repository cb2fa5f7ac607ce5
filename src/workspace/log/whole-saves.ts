import { composeAll } from "../../model/change/map.ts";
import { applyChange, invertChange, type TextChange, totalGrowth } from "../../model/change/text.ts";
import { BREAKS, cutting, hasWords } from "../../model/change/units.ts";
import type { Version } from "../../model/document.ts";
import { isOwnTool } from "../../model/own-tools.ts";
import { finish } from "../../model/work.ts";
import { changesOf, HANDLERS } from "../kinds/handlers.ts";
import type { Transition } from "../kinds/kind.ts";
import { Snapshot } from "../kinds/snapshot.ts";
import { pack } from "../state/packing.ts";
import { OUTSIDE } from "./act.ts";
import { type AuthoredStep, patchOf } from "./steps.ts";

/** Text that is added later than this is new, whatever it looks like. */
const LONGEST_SAVE_MS = 60_000;
/** A pointer is followed anew through all of a save's pieces for each that comes, so a log must not pass for one for long. */
const MOST_PIECES = 200;
/** A diff may find the last line of a text that was cut short again in what is added. */
const MOST_KEPT = 4096;

/** Our own writes replace a file at once, and a file that is made anew is another file. */
const isByProgram = ({ conversation, tool, before, after }: AuthoredStep) =>
  before !== null && after !== null && (conversation === null || conversation === OUTSIDE.id || isOwnTool(tool ?? ""));

/** For each step, whether another program may only have added to the end. Of the text, that needs only the length. */
function mayAppend(steps: AuthoredStep[], changes: TextChange[], end: Snapshot): boolean[] {
  let length = changes.reduce((rest, change) => rest - totalGrowth(change), end.text.length);
  return steps.map((step, index) => {
    const change = changes[index] ?? [];
    const kept = change.reduce((rest, { remove }) => rest - remove.length, length - (change[0]?.at ?? length));
    length += totalGrowth(change);
    return isByProgram(step) && totalGrowth(change) >= 0 && kept <= MOST_KEPT;
  });
}

/** Whether another program, in one of the steps that lead to `end`, only added to the end. */
export function hasAppend(steps: AuthoredStep[], changes: TextChange[], end: Snapshot): boolean {
  const appends = mayAppend(steps, changes, end);
  const first = appends.indexOf(true);
  for (let index = steps.length - 1, after = end.text; first >= 0 && index >= first; index--) {
    const before = applyChange(after, invertChange(changes[index] ?? []));
    if (appends[index] && after.startsWith(before)) return true;
    after = before;
  }
  return false;
}

/** Undefined unless the change only adds to the end. The usual one is told without a look at the text. */
function extended(text: string, change: TextChange): string | undefined {
  const [first] = change;
  if (first?.at === text.length && change.length === 1) return text + first.insert;
  const longer = applyChange(text, change);
  return longer.startsWith(text) ? longer : undefined;
}

/** The units that have words, each with how often it stands in the text. */
function countUnits(text: string, breaks: RegExp): Map<string, number> {
  const counts = new Map<string, number>();
  for (const { text: unit } of finish(cutting(text, breaks)))
    if (/[\p{L}\p{N}]/u.test(unit)) counts.set(unit, (counts.get(unit) ?? 0) + 1);
  return counts;
}

/**
 * To delete the last item or sentence and then write another is two saves. The rest of one save is mostly what it cut:
 * its lines, or its sentences if it stopped in mid-line. One that other items have too, such as a closing brace, proves
 * nothing.
 */
function isOneSave(before: string, start: string, whole: string): boolean {
  // All of an end that has no twin is back, as with a log. That needs no count, which costs as much as the file is long.
  const end = before.slice(start.length);
  if (whole.startsWith(before) && hasWords(end) && before.indexOf(end) === start.length) return true;
  const breaks = start.endsWith("\n") || /[\r\n]/.test(whole.charAt(start.length)) ? /\n/g : BREAKS.lines;
  const [old, kept, now] = [countUnits(before, breaks), countUnits(start, breaks), countUnits(whole, breaks)];
  const cut = [...old.keys()].filter((unit) => old.get(unit) === 1 && !kept.has(unit));
  const back = cut.filter((unit) => now.has(unit)).length;
  const fresh = [...now].filter(([unit, count]) => !old.has(unit) && count > (kept.get(unit) ?? 0)).length;
  return back > 0 && back >= Math.min(cut.length - back, fresh);
}

/**
 * Most programs save by emptying a file and filling it again. A read meanwhile has history record the start as one
 * step, and the rest as others that only add to the end. For a pointer, those pieces are one step (P9).
 */
export class WholeSaves {
  readonly steps: AuthoredStep[] = [];
  /** The versions at which the file may have been half written. */
  readonly halfWritten = new Set<Version | null>();
  /** Whether the last save may have more to come. */
  mayGoOn = false;
  /** The last save, if it came in pieces. */
  last?: { pieces: AuthoredStep[]; transition: Transition };

  /** The steps, oldest first, lead to `end`. */
  constructor(steps: AuthoredStep[], end: Snapshot) {
    const changes = steps.some(isByProgram) ? steps.map(patchOf) : [];
    // The first is no piece of an earlier save, and may have tens of thousands of hunks.
    const appends = [false, ...mayAppend(steps.slice(1), changes.slice(1), end)];
    // Nobody saves the start of a board, and its cards are known by their ids.
    const isByItems = HANDLERS[end.kind].editing?.by === "items";
    let known: { index: number; text: string } | undefined;
    const textBefore = (index: number) => {
      const text = known
        ? applyChange(known.text, composeAll(changes.slice(known.index, index)))
        : applyChange(end.text, invertChange(composeAll(changes.slice(index))));
      known = { index, text };
      return text;
    };

    for (let index = 0, first = steps[0]; first; first = steps[++index]) {
      this.steps.push(first);
      if (!isByProgram(first) || !changes[index]?.some(({ remove }) => remove !== "")) continue;
      const latest = first.at + LONGEST_SAVE_MS;
      const mayBePiece = (next: number) =>
        appends[next] && (steps[next]?.at ?? 0) <= latest && next - index < MOST_PIECES;
      this.mayGoOn ||= index === steps.length - 1;
      if (!mayBePiece(index + 1)) continue;

      const old = textBefore(index);
      const start = applyChange(old, changes[index] ?? []);
      let [next, whole] = [index + 1, start];
      // Once all of the old text is back, the rest is only added to it.
      let isBack = start.startsWith(old);
      for (; !isBack && mayBePiece(next); next++) {
        const longer = extended(whole, changes[next] ?? []);
        if (longer === undefined) break;
        isBack = whole.length < old.length && longer.length >= old.length && longer.startsWith(old);
        whole = longer;
      }
      const pieces = steps.slice(index, next);
      for (const { before } of pieces.slice(1)) this.halfWritten.add(before);
      this.mayGoOn ||= !isBack && next === steps.length;
      if (whole === start || !(isByItems || isOneSave(old, start, whole))) continue;
      const transition = this.#join(pieces, end, old, whole);
      if (next === steps.length) this.last = { pieces, transition };
      index = next - 1;
    }
  }

  /** Puts the whole save in the place of its first piece. */
  #join(pieces: AuthoredStep[], { path }: Snapshot, old: string, whole: string): Transition {
    const [first, last] = [this.steps.pop() as AuthoredStep, pieces.at(-1) as AuthoredStep];
    const [before, after] = [new Snapshot(path, old, first.before ?? ""), new Snapshot(path, whole, last.after ?? "")];
    const { text, board } = finish(changesOf(before, after));
    this.steps.push({ ...last, before: first.before, patch: pack(text), board: board ? pack(board) : null });
    return { path, before, after, text, board };
  }
}
