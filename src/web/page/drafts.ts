import { orNothing } from "../../model/errors.ts";
import type { Draft } from "../../model/page/draft.ts";

const prefixOf = (project: string) => `onlythis.draft.${project}.`;

export const draftKeys = (project: string) =>
  Object.keys(localStorage).filter((key) => key.startsWith(prefixOf(project)));

/**
 * A place in this browser for one session's draft. Its tab holds a lock of the same name, which the browser frees when
 * the tab closes or crashes. So a draft is only ever taken over by one tab, and never from a tab that lives.
 */
export interface DraftSlot {
  /** What an earlier tab left. */
  draft?: Draft;
  /** Tells whether the browser took it. */
  store(draft: Draft | undefined): boolean;
  release(): void;
}

function read(key: string): Draft | undefined {
  const draft = orNothing((): Draft | null => JSON.parse(localStorage.getItem(key) ?? "null"));
  return draft && [draft.unsent, draft.lines, draft.conflicts].every(Array.isArray) ? draft : undefined;
}

function write(key: string, draft: Draft | undefined): boolean {
  try {
    if (draft) localStorage.setItem(key, JSON.stringify(draft));
    else localStorage.removeItem(key);
    return true;
  } catch {
    // The draft that is still stored is out of date, and recovering it could repeat typing that was saved since.
    localStorage.removeItem(key);
    return false;
  }
}

function claim(key: string): Promise<DraftSlot | undefined> {
  return new Promise((claimed, failed) => {
    const hold = (lock: Lock | null) =>
      lock
        ? new Promise<void>((release) => claimed({ draft: read(key), store: (draft) => write(key, draft), release }))
        : claimed(undefined);
    navigator.locks.request(key, { ifAvailable: true }, hold).catch(failed);
  });
}

export const claimNewSlot = (project: string) => claim(prefixOf(project) + crypto.randomUUID());

/** The project's drafts whose tabs are gone. */
export async function claimLeftDrafts(project: string): Promise<DraftSlot[]> {
  const slots = (await Promise.all(draftKeys(project).map(claim))).filter((slot) => slot !== undefined);
  for (const slot of slots) if (!slot.draft) slot.release();
  return slots.filter((slot) => slot.draft);
}
