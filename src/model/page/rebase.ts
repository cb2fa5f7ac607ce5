import { diffText } from "../change/diff.ts";
import { absorb, composeAll, composeChanges, mapOffset } from "../change/map.ts";
import { type Clash, mergeChanges, sideOf } from "../change/merge.ts";
import { applyChange, fits, invertChange, shiftChange, type TextChange } from "../change/text.ts";
import type { Version } from "../document.ts";
import type { Conflict } from "../wire/documents.ts";
import { plainText } from "./endings.ts";

/** A version of a page that the daemon has confirmed. */
export interface Base {
  version: Version;
  raw: string;
  plain: string;
}

export const baseOf = (version: Version, raw: string): Base => ({ version, raw, plain: plainText(raw) });

/** The same change with nothing in it that stays as it was, so that a caret inside such text does not move. */
export const narrow = (change: TextChange): TextChange =>
  change.flatMap((hunk) => shiftChange(diffText(hunk.remove, hunk.insert), hunk.at));

/** A clash that the daemon has stored already has an id. */
export type FoundClash = Clash & Partial<Pick<Conflict, "id" | "over">>;

interface Rebased {
  /** The typing, as it applies after `theirs`. */
  typing: TextChange;
  /** What turns the text that the person sees into the merged one. */
  shown: TextChange;
  /** With `at` in the merged text. */
  clashes: FoundClash[];
}

/**
 * Moves the person's typing on top of someone else's change to the same text. `dropped` is the saved typing that this
 * change takes back. Typing which goes on from there joins it, and is not left in the file as a fragment.
 */
export function rebase(plain: string, typing: TextChange, theirs: TextChange, dropped: Conflict[] = []): Rebased {
  if (dropped.length > 0) return rebaseOverDropped(plain, typing, applyChange(plain, theirs), dropped);
  if (typing.length === 0 || theirs.length === 0) return { typing, shown: narrow(theirs), clashes: [] };
  const { change, clashes } = mergeChanges(plain, typing, narrow(theirs));
  const shown = narrow(composeChanges(composeChanges(invertChange(typing), theirs), change));
  return { typing: change, shown, clashes };
}

function rebaseOverDropped(plain: string, typing: TextChange, today: string, dropped: Conflict[]): Rebased {
  const standing: Conflict[] = [];
  for (const conflict of dropped)
    if (fits(today, [...standing.slice(-1), conflict].map(sideOf))) standing.push(conflict);
  const restore = standing.map(sideOf);
  const whole = rebase(plain, typing, diffText(plain, applyChange(today, restore)));
  let rest = whole.typing;
  const joined = standing.map((conflict) => {
    const absorbed = absorb(sideOf(conflict), rest, "with edges");
    rest = absorbed.rest;
    return { ...conflict, at: absorbed.hunk.at, mine: absorbed.hunk.insert, theirs: absorbed.hunk.remove };
  });
  // Each was absorbed with the later ones still in the text, so they come out one by one.
  const takeOut = composeAll(joined.map((conflict) => invertChange([sideOf(conflict)])));
  const others = whole.clashes.map((clash) => ({ ...clash, at: mapOffset(clash.at, takeOut) }));
  return { typing: rest, shown: composeChanges(whole.shown, takeOut), clashes: [...joined, ...others] };
}
