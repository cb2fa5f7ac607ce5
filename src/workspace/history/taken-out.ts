import { hunksTouching, mapOffset, touches } from "../../model/change/map.ts";
import { applyChange, type Hunk, hunkEnd, invertChange, rangeOf, type TextChange } from "../../model/change/text.ts";
import type { Piece } from "./pieces.ts";

/** Hunks that are in order, in runs of those that touch or overlap. */
function runsOf<Each extends Hunk>(hunks: Each[]): Each[][] {
  const runs: Each[][] = [];
  let end = -1;
  for (const hunk of hunks) {
    if (hunk.at > end) runs.push([]);
    runs.at(-1)?.push(hunk);
    end = Math.max(end, hunkEnd(hunk));
  }
  return runs;
}

const byPlace = (a: Hunk, b: Hunk) => a.at - b.at || a.remove.length - b.remove.length;

/** Whether the two parts of a run do the same, however they are cut into hunks. Their `remove`s spell out its text. */
function isSame(run: Hunk[], one: TextChange, other: TextChange): boolean {
  const at = run[0]?.at ?? 0;
  const text = run.reduce((known, hunk) => known + hunk.remove.slice(at + known.length - hunk.at), "");
  return applyChange(text, one, at) === applyChange(text, other, at);
}

/** The hunks that meet no piece, as they would apply to the text that the pieces lead back to. */
function inBase(change: TextChange, pieces: Hunk[]): (Hunk & { index: number })[] {
  return runsOf(change.map((hunk, index) => ({ ...hunk, index }))).flatMap((run) => {
    const range = { from: run[0]?.at ?? 0, to: hunkEnd(run.at(-1) as Hunk) };
    const written = run.map(({ insert }) => insert).join("");
    const isPutBack = ({ at, insert }: Hunk) => at === range.from && insert === written;
    if (touches(pieces, range) || hunksTouching(pieces, range).some(isPutBack)) return [];
    const shift = mapOffset(range.from, pieces) - range.from;
    return run.map((hunk) => ({ ...hunk, at: hunk.at + shift }));
  });
}

/**
 * The edits that a program has taken out of a file, as `git stash` does. If one puts the very same words back in the very
 * same place, they are still the work of whoever first wrote them, whatever else has changed meanwhile (W10).
 */
export class TakenOut<Source> {
  /** As changes to the text that the pieces lead back to, which only hunks that become no pieces alter. */
  #edits: Piece<Source>[] = [];

  /** For each hunk of the change that makes one of them again, who made it first. */
  returnsIn(change: TextChange, pieces: Piece<Source>[]): Map<number, Source[]> {
    const returns = new Map<number, Source[]>();
    if (this.#edits.length === 0) return returns;
    for (const run of runsOf([...this.#edits, ...inBase(change, pieces)].sort(byPlace))) {
      const [earlier, now] = [run.filter((hunk) => "sources" in hunk), run.filter((hunk) => "index" in hunk)];
      if (earlier.length === 0 || now.length === 0 || !isSame(run, earlier, now)) continue;
      const sources = earlier.flatMap((edit) => edit.sources);
      for (const { index } of now) returns.set(index, sources);
    }
    return returns;
  }

  /** Remembers the pieces that the change may take out, in place of what was remembered there. */
  note(change: TextChange, pieces: Piece<Source>[]): void {
    const edits = invertChange(pieces).flatMap((edit, index) => {
      const piece = pieces[index] as Piece<Source>;
      const isReached = !piece.isOverlapped && hunksTouching(change, rangeOf(piece)).length > 0;
      return isReached ? { ...edit, sources: piece.sources } : [];
    });
    const older = this.#edits.filter((edit) => hunksTouching(edits, rangeOf(edit)).length === 0);
    this.#edits = [...older, ...edits].sort(byPlace);
  }

  /** Keeps their places through the hunks of a change that become no pieces. */
  pass(change: TextChange, isOwn: (hunk: number) => unknown, pieces: Piece<Source>[]): void {
    if (this.#edits.length === 0) return;
    const others = inBase(change, pieces).filter(({ index }) => !isOwn(index));
    this.#edits = this.#edits.flatMap((edit) =>
      hunksTouching(others, rangeOf(edit)).length > 0 ? [] : { ...edit, at: mapOffset(edit.at, others) },
    );
  }

  clear(): void {
    this.#edits = [];
  }
}
