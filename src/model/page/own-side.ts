import { diffText } from "../change/diff.ts";
import { sentenceStart } from "../change/dropped.ts";
import { absorb, composeChanges, finerAround, mapOffset, stretchRange } from "../change/map.ts";
import { type Clash, sideOf } from "../change/merge.ts";
import { applyChange, type Hunk, hunkEnd, invertChange, rangeOf, type TextChange } from "../change/text.ts";
import { type Range, touching } from "../text.ts";

/** A conflict, with `at` in the merged text. */
export type HeldConflict = Clash & { id: string };

const flipped = ({ at, remove, insert }: Hunk): Hunk => ({ at, remove: insert, insert: remove });

/**
 * Keeps the person's side of a conflict in the page when they were typing there, so that their next keys go on with
 * their own words. It lies between the merged text, which is what gets saved, and the text that they see.
 */
export class OwnSide {
  /** What they last typed in one go, in the text that they see. */
  #run: (Range & { caret: number }) | undefined;
  #held: HeldConflict | undefined;
  #hasKeptSpace = false;

  get held(): HeldConflict | undefined {
    return this.#held;
  }

  /** From the merged text to the one that the person sees. */
  get change(): TextChange {
    return this.#held ? [sideOf(this.#held)] : [];
  }

  /** Takes an edit of the text that the person sees, and gives the part of it that is for the merged text. */
  type(change: TextChange, caret = -1): TextChange {
    const runs = [...(this.#run ? [stretchRange(this.#run, change)] : []), ...invertChange(change).map(rangeOf)];
    const run = runs.find(({ from, to }) => from <= caret && caret <= to);
    this.#run = run && { ...run, caret };
    this.#hasKeptSpace = false;
    if (!this.#held) return change;
    const { hunk, rest } = absorb(sideOf(this.#held), change, "with edges");
    this.#hold(this.#held, hunk);
    return rest;
  }

  /** Takes a change of the merged text, with the conflicts that it leaves there, and gives what the person sees of it. */
  follow(merged: () => string, change: TextChange, conflicts: HeldConflict[]): TextChange {
    let shown = change;
    if (this.#held) {
      const side = sideOf(this.#held);
      // An older copy may bring back some of these very words, which must not show twice.
      const isEcho = (each: Hunk) => touching(rangeOf(each), rangeOf(side)) && side.insert.includes(each.insert.trim());
      const { hunk, rest } = absorb(flipped(side), change, change.some(isEcho) ? "with edges" : "inside only");
      this.#hold(this.#held, flipped(hunk));
      if (hunk.remove === hunk.insert) this.#held = undefined;
      shown = rest;
    }
    const run = this.#run;
    if (!run) return shown;
    const met = this.#conflictAtCaret(stretchRange(run, shown), mapOffset(run.caret, shown), conflicts);
    if (met) {
      const text = merged();
      const release = invertChange(this.change);
      const from = sentenceStart(text, met.at, met.mine, stretchRange(stretchRange(run, shown), release).from);
      const start = text.slice(from, met.at);
      this.#held = { ...met, at: from, base: start + met.base, mine: start + met.mine, theirs: start + met.theirs };
      // Words that go and come back, perhaps a letter further on, must not be touched at all.
      const before = applyChange(text, invertChange(composeChanges(shown, release)));
      shown = finerAround(run.caret, diffText(before, applyChange(text, this.change)));
    }
    const [from = 0, to = 0, caret = 0] = [run.from, run.to, run.caret].map((at) => mapOffset(at, shown));
    this.#run = { from, to, caret };
    return shown;
  }

  /**
   * The hunks of a change to the saved text that take away the white space that was typed last, without which the next word would run
   * into the one before. It answers once for each key, so that a formatter which insists has the last word.
   */
  spaceLostTo(saved: string, unsaved: TextChange, change: TextChange): TextChange {
    const run = this.#run;
    if (!run || this.#held || this.#hasKeptSpace) return [];
    const isSpace = (part: string) => part.trim() === "";
    const toSaved = invertChange(unsaved);
    const [start, end] = [mapOffset(run.from, toSaved), mapOffset(run.caret, toSaved)];
    if (!isSpace(saved.charAt(end - 1))) return [];
    const lost = change.filter((hunk) => {
      const between = saved.slice(Math.min(hunk.at, end), Math.max(hunk.at, end));
      return hunk.insert === "" && isSpace(hunk.remove) && hunkEnd(hunk) > start && isSpace(between);
    });
    this.#hasKeptSpace = lost.length > 0;
    return lost;
  }

  /** Lets go of the person's side. The answer leads from the merged text to the one that they saw. */
  release(): TextChange {
    const { change } = this;
    this.#held = this.#run = undefined;
    return change;
  }

  /** Of the conflicts in what was last typed, the nearest to the caret. None if the caret is in the one that is held. */
  #conflictAtCaret(typed: Range, caret: number, conflicts: HeldConflict[]): HeldConflict | undefined {
    const release = invertChange(this.change);
    if (release.some((side) => touching(rangeOf(side), { from: caret, to: caret }))) return undefined;
    const [range, at] = [stretchRange(typed, release), mapOffset(caret, release)];
    const distance = (conflict: Clash) => Math.max(0, conflict.at - at, at - hunkEnd(sideOf(conflict)));
    const met = conflicts.filter((conflict) => touching(rangeOf(sideOf(conflict)), range));
    return met.sort((a, b) => distance(a) - distance(b))[0];
  }

  #hold(conflict: HeldConflict, { at, remove, insert }: Hunk): void {
    this.#held = { ...conflict, at, theirs: remove, mine: insert };
  }
}
