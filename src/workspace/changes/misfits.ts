import { unitsAround } from "../../model/change/follow.ts";
import { applyChange, invertChange, rangeOf } from "../../model/change/text.ts";
import { writtenAt } from "../../model/change/undo/later-work.ts";
import type { Overlap } from "../../model/change/undo/placement.ts";
import { findingMisfits } from "../../model/change/undo/reshaped-lines.ts";
import { hasWords } from "../../model/change/units.ts";
import { finish } from "../../model/work.ts";
import type { Piece } from "../history/pieces.ts";
import type { Source } from "../history/standing.ts";
import type { Snapshot } from "../kinds/snapshot.ts";
import type { ChangeLog } from "../log/log.ts";
import { patchOf } from "../log/steps.ts";

/** Each step that is looked at costs a pass over the text, so only the latest are, up to this many characters. */
const MOST_READ = 2_000_000;
const MOST_STEPS = 10;

/**
 * What an undo of these pieces would leave side by side on a guess: lines of which one no longer fits the other, and
 * words at one place in a sentence, where nothing says whose come first.
 */
export function misfitsOf(log: ChangeLog, today: Snapshot, back: Piece<Source>[]): Overlap[] {
  const own = new Map(back.flatMap(({ sources }) => sources.map(({ step }) => [step.id, step])));
  const [some] = own.values();
  const latest = some?.document ? log.steps.recent(some.document, 0, own.size + 1) : [];
  const lastOther = latest.find(({ id }) => !own.has(id))?.id ?? 0;
  const steps = [...own.values()]
    .filter(({ id, patch }) => id < lastOther && patch !== null)
    .sort((a, b) => b.id - a.id)
    .slice(0, Math.min(MOST_STEPS, MOST_READ / today.text.length));
  const [misfits, rivals]: [Overlap[], Overlap[]] = [[], []];
  const restored = new Set(back.flatMap(({ remove, insert }) => (remove ? [] : insert)));
  for (const step of steps) {
    const past = log.past(today, step.after ?? "");
    if (!past) continue;
    const [left, undo] = [past.snapshot.text, invertChange(patchOf(step))];
    misfits.push(...finish(findingMisfits({ left, today: today.text, change: past.change }, undo)));
    for (const hunk of undo) {
      const current = !hunk.remove && hunk.insert.trim() && restored.has(hunk.insert) && writtenAt(past.change, hunk);
      const sentence = current && unitsAround(left, rangeOf(hunk));
      if (sentence && sentence.from < hunk.at && hunk.at < sentence.to) rivals.push({ older: hunk.insert, current });
    }
  }
  if (misfits.length === 0) return rivals;
  // Some of the later work may be taken back too, and a part of the step may not.
  const linesOf = (text: string) => text.split("\n").map((line) => line.trimEnd());
  const result = new Set(linesOf(applyChange(today.text, back)));
  const stands = (text: string) =>
    linesOf(text).some((line) => (hasWords(line) || line.includes("|")) && result.has(line));
  return [...rivals, ...misfits.filter(({ older, current }) => stands(older) && stands(current))];
}
