import { hunksTouching, mapOffset, touches } from "../../model/change/map.ts";
import {
  applyChange,
  byPlace,
  type Hunk,
  hunkEnd,
  invertChange,
  rangeOf,
  type TextChange,
  touchingRuns,
} from "../../model/change/text.ts";
import type { Piece } from "./pieces.ts";

/** Whether the two parts of a run do the same, however they are cut into hunks. Their `remove`s spell out its text. */
function isSame(run: Hunk[], one: TextChange, other: TextChange): boolean {
  const at = run[0]?.at ?? 0;
  const text = run.reduce((known, hunk) => known + hunk.remove.slice(at + known.length - hunk.at), "");
  return applyChange(text, one, at) === applyChange(text, other, at);
}

/** A hunk of a change, as it would apply to the text that the pieces lead back to, where it is `shift` further on. */
type Shifted = Hunk & { index: number; shift: number };

/** Those that meet a piece have no place there. */
function inBase(change: TextChange, pieces: Hunk[]): Shifted[] {
  return touchingRuns(change.map(({ at, remove, insert }, index) => ({ at, remove, insert, index, shift: 0 }))).flatMap(
    (run) => {
      const range = { from: run[0]?.at ?? 0, to: hunkEnd(run.at(-1) as Hunk) };
      const written = run.map(({ insert }) => insert).join("");
      const isPutBack = ({ at, insert }: Hunk) => at === range.from && insert === written;
      if (touches(pieces, range) || hunksTouching(pieces, range).some(isPutBack)) return [];
      const shift = mapOffset(range.from, pieces) - range.from;
      for (const hunk of run) [hunk.at, hunk.shift] = [hunk.at + shift, shift];
      return run;
    },
  );
}

const LONGEST_BREAK = 2;

const isBeside = (hunk: Hunk, change: TextChange) =>
  hunksTouching(change, { from: hunk.at - LONGEST_BREAK, to: hunkEnd(hunk) + LONGEST_BREAK }).length > 0;

/** The line breaks at a hunk's ends, as hunks that change nothing. A line can be added on either side of one. */
function breaksAround(text: string, hunk: Hunk, shift = 0): TextChange {
  const [from, to] = [hunk.at - shift, hunkEnd(hunk) - shift];
  const before = /\r?\n$/.exec(text.slice(Math.max(0, from - LONGEST_BREAK), from))?.[0] ?? "";
  const after = /^\r?\n/.exec(text.slice(to, to + LONGEST_BREAK))?.[0] ?? "";
  return [
    { at: hunk.at - before.length, remove: before, insert: before },
    { at: hunkEnd(hunk), remove: after, insert: after },
  ];
}

/** Less the pieces that hunks of the same text take back exactly, though a diff may have cut that edit in another way. */
export function withoutTakenBack<Source>(text: string, pieces: Piece<Source>[], hunks: TextChange): Piece<Source>[] {
  const [isHunk, left] = [new Set(hunks), new Set<Hunk>(pieces)];
  for (const between of [[], hunks.flatMap((hunk) => breaksAround(text, hunk))])
    for (const run of touchingRuns([...left, ...hunks, ...between].sort(byPlace))) {
      const [own, others] = [run.filter((each) => left.has(each)), run.filter((each) => isHunk.has(each))];
      if (own.length > 0 && others.length > 0 && isSame(run, own, others)) for (const piece of own) left.delete(piece);
    }
  return pieces.filter((piece) => left.has(piece));
}

/**
 * The edits that a program has taken out of a file, as `git stash` does. If one puts the very same words back in the very
 * same place, they are still the work of whoever first wrote them, whatever else has changed meanwhile (W10).
 */
export class TakenOut<Source> {
  /** As changes to the text that the pieces lead back to, which only hunks that become no pieces alter. */
  #edits: Piece<Source>[] = [];

  /** For each hunk of the change that makes one of them again, who made it first. */
  returnsIn(change: TextChange, pieces: Piece<Source>[], textBefore: () => string | undefined): Map<number, Source[]> {
    const returns = new Map<number, Source[]>();
    const standing = new Set(this.#edits.length > 0 ? pieces.flatMap(({ sources }) => sources) : []);
    const edits = this.#edits.filter(({ sources }) => !sources.every((source) => standing.has(source)));
    this.#edits = edits;
    const isNear = (hunk: Hunk) => isBeside(hunk, edits);
    const hunks = edits.length > 0 ? inBase(change, pieces) : [];
    const findAmong = (between: TextChange) => {
      for (const run of touchingRuns<Hunk>([...edits, ...hunks, ...between].sort(byPlace))) {
        const earlier = run.filter((hunk): hunk is Piece<Source> => "sources" in hunk);
        const now = run.filter((hunk): hunk is Shifted => "index" in hunk);
        if (earlier.length === 0 || now.length === 0 || !isSame(run, earlier, now)) continue;
        const sources = earlier.flatMap((edit) => edit.sources);
        for (const { index } of now) if (!returns.has(index)) returns.set(index, sources);
      }
    };
    if (!hunks.some(isNear)) return returns;
    findAmong([]);
    // Runs that only a line break parts are compared as one, if they are not the same by themselves.
    if (hunks.some((hunk) => !returns.has(hunk.index) && isNear(hunk))) {
      const text = textBefore() ?? "";
      findAmong(hunks.flatMap((hunk) => breaksAround(text, hunk, hunk.shift)));
    }
    return returns;
  }

  /** Remembers the pieces that the change may take out, in place of what was remembered there. */
  note(change: TextChange, pieces: Piece<Source>[]): void {
    const edits = invertChange(pieces).flatMap(({ at, remove, insert }, index) => {
      const piece = pieces[index] as Piece<Source>;
      const isReached = !piece.isOverlapped && isBeside(piece, change);
      return isReached ? { at, remove, insert, sources: piece.sources } : [];
    });
    const older = this.#edits.filter((edit) => hunksTouching(edits, rangeOf(edit)).length === 0);
    this.#edits = [...older, ...edits].sort(byPlace);
  }

  /** Keeps their places through the hunks of a change that become no pieces. */
  pass(change: TextChange, isOwn: (hunk: number) => unknown, pieces: Piece<Source>[]): void {
    if (this.#edits.length === 0 || change.every((_, index) => isOwn(index))) return;
    const others = inBase(change, pieces).filter(({ index }) => !isOwn(index));
    this.#edits = this.#edits.flatMap((edit) =>
      hunksTouching(others, rangeOf(edit)).length > 0 ? [] : { ...edit, at: mapOffset(edit.at, others) },
    );
  }

  clear(): void {
    this.#edits = [];
  }
}
