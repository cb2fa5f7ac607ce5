import { invertBoardChange } from "../../model/board/change.ts";
import { diffText } from "../../model/change/diff.ts";
import { groupByLines } from "../../model/change/lines.ts";
import { composeAll, composeChanges } from "../../model/change/map.ts";
import { applyChange, invertChange, type TextChange } from "../../model/change/text.ts";
import type { DocumentPath } from "../../model/document.ts";
import type { Overlap } from "../../model/wire/history.ts";
import type { Work } from "../../model/work.ts";
import { pausingIf } from "../../model/work.ts";
import { NO_FILE } from "../disk/disk.ts";
import { editingOf } from "../kinds/handlers.ts";
import { Snapshot } from "../kinds/snapshot.ts";
import type { Edit } from "../log/act.ts";
import { boardChangeOf, patchOf, type Step } from "../log/steps.ts";
import { LARGE_TEXT } from "../slices.ts";

const DELETED = "(The file is deleted.)";

/** Steps `from` to `to` of a rewind, `to` excluded, and which of their edits. */
export interface Run {
  from: number;
  to: number;
  /** An edit is an item of a board, or else a hunk of the change that the steps make together. */
  edits?: (edit: number) => boolean;
  /** More of it is left standing. */
  isPart?: boolean;
}

const itemsOf = (steps: Step[]) =>
  steps.every((step) => step.board !== null) ? steps.flatMap((step) => boardChangeOf(step) ?? []) : undefined;

/** One document, as changes are taken out of it or put back, each across the steps that came after it. */
export class Rewind {
  readonly overlaps: Overlap[] = [];
  readonly steps: Step[];
  readonly #path: DocumentPath;
  readonly #today: Snapshot | undefined;
  /** Those of the steps, and then those made here. */
  readonly #changes: TextChange[];
  #result: Snapshot | undefined;
  /** The file's permissions, today and in the result. */
  readonly #modes: { today: number | null; result: number | null };
  /** A point in history: how many changes come before it, its text, and how that becomes the result. */
  #point: { index: number; text: string; composed: TextChange };

  /** The steps must lead to `today`. */
  constructor(path: DocumentPath, today: Snapshot | undefined, steps: Step[], mode: number | null) {
    this.#modes = { today: mode, result: mode };
    [this.#path, this.#today, this.steps, this.#changes] = [path, today, steps, steps.map(patchOf)];
    // A copy: committing a change to today's own parsed board would get ahead of the file.
    this.#result = today && this.#copyOf(today.text);
    this.#point = this.#end();
  }

  /** For each edit of a run, the hunk in which a person sees it. A board's items are in none. */
  editsOf(run: Run): (number | undefined)[] {
    const items = itemsOf(this.steps.slice(run.from, run.to));
    return items?.map(() => undefined) ?? this.#groupsOf(run).flatMap((group, hunk) => group.map(() => hunk));
  }

  /** For each hunk that a person sees in a run, the hunks that come and go with it: the two ends of a move are one. */
  hunksOf(run: Run): number[][] {
    const groups = this.#groupsOf(run);
    const moves = groups.map((group) => new Set(group.flatMap(({ move }) => move ?? [])));
    return groups.map((_, hunk) => {
      const together = new Set([hunk]);
      for (const each of moves[hunk]?.size ? together : [])
        moves.forEach((other, index) => {
          if ([...other].some((move) => moves[each]?.has(move))) together.add(index);
        });
      return [...together];
    });
  }

  /** With `redo`, makes the run's change again, after it has been undone. Newest first is cheapest. */
  *applying(run: Run, redo: boolean): Work {
    const steps = this.steps.slice(run.from, run.to);
    const change = composeAll(this.#changes.slice(run.from, run.to));
    const left = this.#seek(redo ? run.from : run.to);
    const isLarge = left.length > LARGE_TEXT;
    if (isLarge) yield;
    const whole = redo ? change : invertChange(change);
    const wanted = applyChange(left, whole);
    const isTaken = (_: unknown, edit: number) => run.edits?.(edit) ?? true;
    const items = itemsOf(steps)?.filter(isTaken);
    const back = items ? whole : whole.filter(isTaken);
    if (isLarge) yield;
    const ends = [steps[0]?.before !== null, steps.at(-1)?.after !== null];
    const [existed, isWanted] = redo ? ends : ends.reverse();
    const result = this.#result;
    const modes = [steps[0]?.mode_before ?? null, steps.at(-1)?.mode_after ?? null];
    const [leftMode, wantedMode = null] = redo ? modes : modes.reverse();
    // A mode that has been changed again since stays, and so does one of which only a hunk is asked for.
    if (wantedMode !== null && (!result || (leftMode === this.#modes.result && !run.isPart)))
      this.#modes.result = wantedMode;
    const isUntouched = existed ? result?.text === left : !result;
    // The change that made a board only put cards on it, and others may have put theirs there since.
    const sharesBoard = !isUntouched && items;
    if (!result || !(existed || (redo && sharesBoard)) || !(isWanted || sharesBoard)) {
      const text = isWanted ? wanted : undefined;
      if (!isUntouched && result?.text !== text) this.#overlap(text ?? DELETED, result?.text ?? DELETED);
      this.#add(diffText(result?.text ?? "", text ?? ""), isWanted ? this.#copyOf(wanted) : undefined);
    } else if (isUntouched && !(items && run.edits)) this.#add(back, this.#copyOf(applyChange(left, back)));
    else {
      const { index, composed } = this.#point;
      const board = redo && items ? invertBoardChange(items) : items;
      const undoing = editingOf(result).undoing({
        back,
        board,
        left,
        later: this.#changes.slice(index),
        composed,
        today: result,
      });
      const undone = yield* pausingIf(isLarge, undoing);
      if (isLarge) yield;
      for (const { older, current } of undone.overlaps) this.#overlap(older, current);
      this.#add(undone.change, undone.result);
    }
  }

  edit(): Edit | undefined {
    const [today, result] = [this.#today, this.#result];
    const mode = result && this.#modes.result !== this.#modes.today ? (this.#modes.result ?? undefined) : undefined;
    if (today?.text === result?.text && mode === undefined) return undefined;
    const text = composeAll(this.#changes.slice(this.steps.length));
    return { path: this.#path, base: today?.version ?? NO_FILE, text, remove: !result, mode };
  }

  #groupsOf({ from, to }: Run): TextChange[] {
    return groupByLines(this.#seek(from), composeAll(this.#changes.slice(from, to)));
  }

  #end() {
    return { index: this.#changes.length, text: this.#result?.text ?? "", composed: [] };
  }

  /** Gives the text after that many changes. */
  #seek(index: number): string {
    const later = index <= this.#point.index ? this.#point : this.#end();
    const passed = composeAll(this.#changes.slice(index, later.index));
    this.#point = {
      index,
      text: applyChange(later.text, invertChange(passed)),
      composed: composeChanges(passed, later.composed),
    };
    return this.#point.text;
  }

  #add(change: TextChange, result: Snapshot | undefined): void {
    this.#result = result;
    this.#changes.push(change);
    this.#point.composed = composeChanges(this.#point.composed, change);
  }

  #copyOf(text: string): Snapshot {
    return new Snapshot(this.#path, text, "");
  }

  #overlap(older: string, current: string): void {
    this.overlaps.push({ path: this.#path, older, current });
  }
}
