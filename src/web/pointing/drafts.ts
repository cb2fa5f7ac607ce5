import { create } from "zustand";
import { orNothing } from "../../model/errors.ts";
import type { Pointer } from "../../model/pointer.ts";
import { type Illustration, joinPictures, type RemarkPicture } from "../../model/remark.ts";
import { useProject } from "../connection/project.ts";

/** A remark or a reply that the daemon has not yet stored. */
export interface Draft {
  note: string;
  /** Absent on a reply. */
  pointers?: Pointer[];
  replacement?: string;
  /** Pasted. */
  pictures?: RemarkPicture[];
  /** What its view adds. */
  illustration?: Illustration;
  /** New with each edit, so that sending the same words again after a reload adds nothing twice (W6). */
  callId: string;
}

/** A reply is kept under its thread's id. */
export const useDrafts = create<Record<string, Draft>>(() => ({}));

/** The drafts that a document's own toolbar is showing. The panel shows the others. */
export const useHeldDrafts = create<string[]>(() => []);

export function editDraft(key: string, change: Partial<Draft>): void {
  useDrafts.setState((all) => ({ [key]: { note: "", ...all[key], ...change, callId: crypto.randomUUID() } }));
}

export function addToDraft(key: string, pictures: RemarkPicture[]): void {
  editDraft(key, { pictures: joinPictures(useDrafts.getState()[key]?.pictures, pictures) });
}

export function dropDraft(key: string): void {
  useDrafts.setState(({ [key]: _, ...others }) => others, true);
}

export const isBlank = (draft: Draft | undefined): boolean =>
  !draft?.note.trim() && draft?.replacement === undefined && !draft?.pictures?.length;

/** Drops the draft once the daemon has it, unless more has been typed meanwhile. */
export async function sendDraft(key: string, send: (draft: Draft) => Promise<unknown>): Promise<void> {
  const draft = useDrafts.getState()[key] ?? { note: "", callId: crypto.randomUUID() };
  await send(draft);
  if (useDrafts.getState()[key]?.callId === draft.callId) dropDraft(key);
}

/** Each has an entry of its own in the browser's storage, so that no tab writes over what another has begun. */
function keepDraftsOf(project: string): void {
  const prefix = `onlythis.remark.${project}.`;
  let isReading = false;
  function read(name: string | null): void {
    if (!name?.startsWith(prefix)) return;
    const key = name.slice(prefix.length);
    const draft = orNothing((): Draft | null => JSON.parse(localStorage.getItem(name) ?? "null"));
    isReading = true;
    if (typeof draft?.note === "string") useDrafts.setState({ [key]: draft });
    else dropDraft(key);
    isReading = false;
  }
  Object.keys(localStorage).forEach(read);
  window.addEventListener("storage", ({ key }) => read(key));
  useDrafts.subscribe((drafts, before) => {
    for (const key of isReading ? [] : Object.keys({ ...before, ...drafts })) {
      if (drafts[key] === before[key]) continue;
      if (isBlank(drafts[key])) localStorage.removeItem(prefix + key);
      else orNothing(() => localStorage.setItem(prefix + key, JSON.stringify(drafts[key])));
    }
  });
}

/** Makes drafts outlast their tab, and show in the project's other tabs. */
export function keepDrafts(): void {
  const stop = useProject.subscribe(({ id }) => {
    stop();
    keepDraftsOf(id);
  });
}
