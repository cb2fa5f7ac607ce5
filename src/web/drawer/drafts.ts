import { afterMove, type DocumentPath } from "../../model/document.ts";
import { orNothing } from "../../model/errors.ts";
import type { ChatSettings, Chip } from "../../model/wire/drawer.ts";
import { useProject } from "../connection/project.ts";

/** The text is never kept without its bounds. Once a chat has a message, the daemon's settings take the place of these. */
export interface Draft {
  draft: string;
  chips: Chip[];
  settings: ChatSettings;
}

export const draftKey = (chat: string): string => `onlythis.drawer.draft.${useProject.getState().id}.${chat}`;

export const readDraft = (chat: string): Draft | undefined =>
  orNothing(() => JSON.parse(localStorage.getItem(draftKey(chat)) ?? ""));

export function forgetDraft(chat: string): void {
  localStorage.removeItem(draftKey(chat));
}

export function saveDraft(chat: string, { draft, chips, settings }: Draft): void {
  try {
    if (draft === "" && chips.length === 0) forgetDraft(chat);
    else localStorage.setItem(draftKey(chat), JSON.stringify({ draft, chips, settings }));
  } catch {
    // Storage is full. An older draft must not come back in this one's place.
    forgetDraft(chat);
  }
}

function draftedChats(): string[] {
  const prefix = draftKey("");
  return Object.keys(localStorage).flatMap((key) => (key.startsWith(prefix) ? key.slice(prefix.length) : []));
}

/** A chip stays with its file, and never passes to a new one of the old name. */
export function movedDraft({ draft, chips, settings }: Draft, from: DocumentPath, to: DocumentPath): Draft {
  const move = (chip: Chip) => ({
    ...chip,
    pointer: { ...chip.pointer, path: afterMove(chip.pointer.path, from, to) },
  });
  return { draft, chips: chips.map(move), settings: { ...settings, fence: settings.fence?.map(move) ?? null } };
}

export function moveSavedDrafts(from: DocumentPath, to: DocumentPath): void {
  for (const chat of draftedChats()) {
    const saved = readDraft(chat);
    if (saved) saveDraft(chat, movedDraft(saved, from, to));
  }
}

/** A chat that has a draft and no message yet. It is in no list, so New chat leads back to it. */
export function unstartedChat(started: string[]): string | undefined {
  return draftedChats().find((chat) => !started.includes(chat));
}

const TAB_DRAFT = "onlythis.drawer.draft";

/** 0.1.0 kept one text for each tab. It becomes the draft of the chat that was open there. */
export function adoptTabDraft(chat: string, empty: Draft): void {
  const draft = sessionStorage.getItem(TAB_DRAFT);
  if (draft && !readDraft(chat)) saveDraft(chat, { ...empty, draft });
  sessionStorage.removeItem(TAB_DRAFT);
}
