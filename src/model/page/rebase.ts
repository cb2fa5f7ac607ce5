import { diffText } from "../change/diff.ts";
import { composeChanges, mapOffset } from "../change/map.ts";
import { type Clash, mergeChanges } from "../change/merge.ts";
import { invertChange, shiftChange, type TextChange } from "../change/text.ts";
import type { Version } from "../document.ts";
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

interface Rebased {
  /** The typing, as it applies after `theirs`. */
  typing: TextChange;
  /** What turns the text that the person sees into the merged one. */
  shown: TextChange;
  /** With `at` in their text. */
  clashes: Clash[];
}

/** Moves the person's typing on top of someone else's change to the same text. */
export function rebase(plain: string, typing: TextChange, theirs: TextChange): Rebased {
  if (typing.length === 0 || theirs.length === 0) return { typing, shown: narrow(theirs), clashes: [] };
  const { change, clashes } = mergeChanges(plain, typing, narrow(theirs));
  const shown = narrow(composeChanges(composeChanges(invertChange(typing), theirs), change));
  const back = invertChange(change);
  return { typing: change, shown, clashes: clashes.map((clash) => ({ ...clash, at: mapOffset(clash.at, back) })) };
}
