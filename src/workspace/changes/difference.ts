import { Board } from "../../model/board/board.ts";
import type { BoardChange } from "../../model/board/types.ts";
import { diffText } from "../../model/change/diff.ts";
import { applyChange, hunkEnd, invertChange, type TextChange } from "../../model/change/text.ts";
import { unlessRefused } from "../../model/errors.ts";
import { kindOfPath } from "../../model/kinds.ts";
import { plainText } from "../../model/page/endings.ts";
import type { Range } from "../../model/text.ts";
import type { ChangedContent, ChangedFile } from "../../model/wire/changes.ts";
import type { Work } from "../../model/work.ts";
import { versionOf } from "../disk/disk.ts";
import { isInTrash } from "../disk/trash.ts";
import { findingLineHunks, type LineHunk, type Piece, splitLines } from "../history/pieces.ts";
import type { Source } from "../history/standing.ts";
import { boardChangeOf } from "../log/steps.ts";
import { LARGE_TEXT } from "../slices.ts";
import type { Comparison } from "./comparison.ts";
import { type ItemHunk, itemHunks, itemsBetween, keyOf } from "./items.ts";

export type DifferenceHunk = LineHunk<Piece<Source>> & Partial<ItemHunk> & { id: string };

/** Past this, marking a hunk's words costs more than it tells. */
const LONGEST_MARKED = 20_000;
const MANY_HUNKS = 100;

/** What a change removes from a text, less the lines that go whole, which their colour already says. */
function removedWords(text: string, change: TextChange, start: number): Range[] {
  const words: Range[] = [];
  for (const hunk of change) {
    const last = words.at(-1);
    if (hunk.remove === "") continue;
    if (last && /^ ?$/.test(text.slice(last.to, hunk.at))) last.to = hunkEnd(hunk);
    else words.push({ from: hunk.at, to: hunkEnd(hunk) });
  }
  return words.flatMap(({ from, to }) =>
    Array.from(text.slice(from, to).matchAll(/[^\n]+/g)).flatMap(({ index, 0: part }) => {
      const [at, end] = [from + index, from + index + part.length];
      const isWholeLine = text.slice(text.lastIndexOf("\n", at) + 1, at).trim() === "" && (text[end] ?? "\n") === "\n";
      return isWholeLine && part.trim() ? [] : { from: start + at, to: start + end };
    }),
  );
}

function itemSources({ items, pieces, steps = [] }: Comparison): (hunk: DifferenceHunk) => Source[] {
  const all = items ? undefined : pieces.flatMap(({ sources }) => sources);
  if (all) return () => all;
  const byKey = Map.groupBy(
    steps.flatMap((step) => (boardChangeOf(step) ?? []).map((item, index) => ({ key: keyOf(item), step, index }))),
    ({ key }) => key,
  );
  return ({ key = "" }) => byKey.get(key) ?? [];
}

/** A comparison as the person sees it: in hunks of whole lines or, on a board, of items. */
export class Difference {
  readonly of: Comparison;
  readonly hunks: DifferenceHunk[];
  /** Set when the hunks are items. */
  readonly items?: BoardChange;
  readonly status: ChangedFile["status"];
  readonly version: string;
  readonly id: string;
  /** As it would be on disk. */
  readonly older: string;

  #sources?: (hunk: DifferenceHunk) => Source[];

  /** It pauses only in a large file. */
  static *of(comparison: Comparison): Work<Difference> {
    const { path, today, pieces, reason } = comparison;
    const text = today.snapshot?.text ?? "";
    const isLarge = text.length > LARGE_TEXT;
    const older = applyChange(text, pieces);
    if (isLarge) yield;
    const isBoard = kindOfPath(path) === "board" && !reason;
    const boardOf = () => (isBoard ? unlessRefused(() => today.snapshot?.boardFile.board ?? new Board()) : undefined);
    const items = boardOf() && (comparison.items ?? (yield* itemsBetween(older, text)));
    if (isLarge) yield;
    // An edit in a pause takes the parsed board with it to the next version.
    const board = boardOf();
    let line = 1;
    const found =
      board && items
        ? (yield* itemHunks(board, items)).map((hunk) => {
            line += hunk.added.length;
            return { ...hunk, line: line - hunk.added.length, back: [] };
          })
        : yield* findingLineHunks(text, pieces);
    const hunks: DifferenceHunk[] = [];
    for (const hunk of found) {
      if (isLarge) yield;
      const place = "key" in hunk ? hunk.key : hunk.line;
      const id = versionOf(JSON.stringify([today.snapshot?.version ?? "", place, hunk.added.length, hunk.removed]));
      hunks.push({ ...hunk, id });
    }
    return new Difference(comparison, older, hunks, items);
  }

  private constructor(comparison: Comparison, older: string, hunks: DifferenceHunk[], items?: BoardChange) {
    const { today, pieces, existed, move, reason } = comparison;
    [this.of, this.older, this.hunks, this.items] = [comparison, older, hunks, items];
    this.version = today.snapshot?.version ?? "";
    // The change that made a board only put cards on it, and others may have put theirs there since.
    const isShared = comparison.items && pieces.some(({ isOverlapped }) => isOverlapped);
    const isNew = !existed && !isShared && (this.older === "" || reason !== undefined);
    this.status = !today.exists ? "deleted" : isNew || (move && isInTrash(move.to)) ? "added" : "changed";
    const ends = [this.version || today.stamp, this.status, move?.to, comparison.mode, this.hunks.map(({ id }) => id)];
    this.id = versionOf(JSON.stringify(ends));
  }

  get isEmpty(): boolean {
    const { today, existed, move, reason, mode } = this.of;
    if (!today.exists) return !existed;
    if (mode !== undefined) return false;
    // Edits that cancel out may leave pieces that do too.
    const isSame = this.of.items !== undefined || this.older === (today.snapshot?.text ?? "");
    return this.status === "changed" && this.hunks.length === 0 && !move && !reason && isSame;
  }

  /** Today's side. */
  get after(): string {
    return this.items ? this.hunks.flatMap(({ added }) => added).join("") : (this.of.today.snapshot?.plain ?? "");
  }

  /** The hunks or items of history's steps that one of these hunks comes from. */
  sourcesOf(hunk: DifferenceHunk): Source[] {
    if (hunk.key === undefined) return hunk.back.flatMap(({ sources }) => sources);
    this.#sources ??= itemSources(this.of);
    return this.#sources(hunk);
  }

  *content(): Work<ChangedContent> {
    const { after } = this;
    const lines = splitLines(after);
    const words: ChangedContent["words"] = { before: [], after: [] };
    let [before, offset, line] = ["", 0, 1];
    for (const hunk of this.hunks) {
      if (this.hunks.length > MANY_HUNKS) yield;
      const [same, removed, added] = [lines.slice(line - 1, hunk.line - 1), hunk.removed, hunk.added].map((part) =>
        part.join(""),
      ) as [string, string, string];
      before += same;
      offset += same.length;
      if (removed && added && removed.length + added.length < LONGEST_MARKED) {
        const change = diffText(removed, added);
        words.before.push(...removedWords(removed, change, before.length));
        words.after.push(...removedWords(added, invertChange(change), offset));
      }
      before += removed;
      offset += added.length;
      line = hunk.line + hunk.added.length;
    }
    return { before: before + after.slice(offset), after, words };
  }

  /** What there is to say of a file that differs, but in none of its lines. */
  get note(): string | undefined {
    const { today, move, reason, mode } = this.of;
    if (this.of.replaced?.length) return "It took the place of another file, which Undo brings back.";
    if (mode !== undefined && this.status === "changed")
      return `Its permissions were ${mode.toString(8)}, and have changed.`;
    if (this.hunks.length > 0 || reason) return undefined;
    if (move && isInTrash(move.from)) return "It is in the trash.";
    if (move && isInTrash(move.to)) return "It was restored from the trash.";
    if (this.status !== "changed") return this.older || today.snapshot?.text ? undefined : "It is empty.";
    if (this.older === (today.snapshot?.text ?? "")) return undefined;
    return plainText(this.older) === today.snapshot?.plain
      ? "Only its line endings have changed."
      : "Only the file's layout has changed, and none of its cards.";
  }
}
