import { composeChanges, mapOffset } from "../change/map.ts";
import type { Clash } from "../change/merge.ts";
import { applyChange, fits, hunkEnd, invertChange, type TextChange } from "../change/text.ts";
import type { DocumentPath, Version } from "../document.ts";
import { lineEnd, lineStart } from "../text.ts";
import type { Conflict } from "../wire/documents.ts";
import { plainText, toPlainChange } from "./endings.ts";
import { type Base, narrow, rebase } from "./rebase.ts";

/** A save that was sent. Until it is answered, nobody knows whether the file holds it. */
export interface SentSave {
  callId: string;
  /** In the LF text. */
  change: TextChange;
  /** As it was sent. */
  rawChange: TextChange;
}

/** Typing that the daemon has not acknowledged. Its size follows the typing, not the page. */
export interface Draft {
  path: DocumentPath;
  base: Version;
  sent?: SentSave;
  /** Applies after `sent`. */
  unsent: TextChange;
  /** All of the typing as whole lines, for when `base` can no longer be rebuilt. */
  lines: TextChange;
  /** Conflicts that the daemon does not hold yet. */
  conflicts: Conflict[];
}

/** The draft once its `sent` save is known to have made a version, or not to be in the file. */
export const afterAnswer = ({ sent, ...draft }: Draft, made: Version | undefined): Draft =>
  made === undefined
    ? { ...draft, unsent: composeChanges(sent?.change ?? [], draft.unsent) }
    : { ...draft, base: made, lines: draft.unsent.length > 0 ? draft.lines : [] };

/** All that a draft holds, to show when there is no page to put it in. */
export const typedIn = ({ lines, conflicts }: Draft): string =>
  [...lines.map(({ insert }) => insert), ...conflicts.map(({ mine }) => mine)].join("\n\n");

function findOnlyLines(text: string, lines: string): number | undefined {
  const padded = `\n${text}\n`;
  const at = padded.indexOf(`\n${lines}\n`);
  return at >= 0 && !padded.includes(`\n${lines}\n`, at + 1) ? at : undefined;
}

/**
 * Places a draft's lines in a text that may have changed in any way. Lines are replaced only where they still stand,
 * once. The rest become clashes, with `at` in the text that results.
 */
function placeLines(text: string, lines: TextChange): { typing: TextChange; clashes: Clash[] } {
  const change: TextChange = [];
  const clashes: Clash[] = [];
  for (const { at: oldAt, remove, insert } of lines) {
    // New lines typed below an old one leave it standing, so finding it does not show that they are absent.
    const mayBeThere = insert !== "" && text.includes(insert);
    const at = mayBeThere && !remove.includes(insert) ? undefined : findOnlyLines(text, remove);
    const last = change.at(-1);
    if (at !== undefined && (!last || at > hunkEnd(last))) change.push({ at, remove, insert });
    else if (findOnlyLines(text, insert) === undefined) {
      const near = lineStart(text, Math.min(oldAt, text.length));
      clashes.push({ at: near, base: remove, mine: insert, theirs: text.slice(near, lineEnd(text, near)) });
    }
  }
  return { typing: narrow(change), clashes: clashes.map((clash) => ({ ...clash, at: mapOffset(clash.at, change) })) };
}

/** The typing of a draft that has no `sent` save left, as a change to today's text, and what of it clashes. */
export function mergeDraft(
  draft: Draft,
  today: Base,
  changeSince: TextChange | undefined,
): { typing: TextChange; clashes: Clash[] } {
  if (draft.base === today.version && fits(today.plain, draft.unsent)) return { typing: draft.unsent, clashes: [] };
  if (changeSince) {
    const raw = applyChange(today.raw, invertChange(changeSince));
    const plain = plainText(raw);
    if (fits(plain, draft.unsent)) return rebase(plain, draft.unsent, toPlainChange(raw, changeSince));
  }
  return placeLines(today.plain, draft.lines);
}
