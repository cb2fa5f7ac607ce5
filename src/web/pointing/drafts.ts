import { create } from "zustand";
import { createJSONStorage, persist } from "zustand/middleware";
import type { Pointer } from "../../model/pointer.ts";

/** A remark or a reply that the daemon has not yet stored. */
export interface Draft {
  note: string;
  /** Absent on a reply. */
  pointers?: Pointer[];
  replacement?: string;
  /** New with each edit, so that sending the same words again after a reload adds nothing twice (W6). */
  callId: string;
}

/** They survive a reload. A reply is kept under its thread's id. */
export const useDrafts = create<Record<string, Draft>>()(
  persist(() => ({}), { name: "onlythis.remarks", storage: createJSONStorage(() => sessionStorage) }),
);

/** The drafts that a document's own toolbar is showing. The panel shows the others. */
export const useHeldDrafts = create<string[]>(() => []);

export function editDraft(key: string, change: Partial<Draft>): void {
  useDrafts.setState((all) => ({ [key]: { note: "", ...all[key], ...change, callId: crypto.randomUUID() } }));
}

export function dropDraft(key: string): void {
  useDrafts.setState(({ [key]: _, ...others }) => others, true);
}

export const isBlank = (draft: Draft | undefined): boolean => !draft?.note.trim() && draft?.replacement === undefined;

/** Drops the draft once the daemon has it, unless more has been typed meanwhile. */
export async function sendDraft(key: string, send: (draft: Draft) => Promise<unknown>): Promise<void> {
  const draft = useDrafts.getState()[key] ?? { note: "", callId: crypto.randomUUID() };
  await send(draft);
  if (useDrafts.getState()[key]?.callId === draft.callId) dropDraft(key);
}
