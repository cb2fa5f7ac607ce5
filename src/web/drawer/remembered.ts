import type { ChatSettings } from "../../model/wire/drawer.ts";

const CHAT = "onlythis.drawer.chat";
const DRAFT = "onlythis.drawer.draft";
const SETTINGS = "onlythis.drawer.settings";

/** This tab's chat, or in a new tab the one last opened in any. */
export const rememberedChat = (): string | null => sessionStorage.getItem(CHAT) ?? localStorage.getItem(CHAT);

export function rememberChat(chat: string): void {
  sessionStorage.setItem(CHAT, chat);
  localStorage.setItem(CHAT, chat);
}

export function settingsForNewChat(): ChatSettings {
  const remembered: Partial<ChatSettings> = JSON.parse(localStorage.getItem(SETTINGS) ?? "{}");
  return { mode: "build", model: null, agent: null, budget: { dollars: 2, turns: 25 }, fence: null, ...remembered };
}

export function rememberSettings({ mode, model, budget }: ChatSettings): void {
  localStorage.setItem(SETTINGS, JSON.stringify({ mode, model, budget }));
}

export const rememberedDraft = (): string => sessionStorage.getItem(DRAFT) ?? "";

export const rememberDraft = (draft: string): void => sessionStorage.setItem(DRAFT, draft);
