import { create } from "zustand";
import { toFailure } from "../../model/errors.ts";
import type { Receipt } from "../../model/receipt.ts";
import type { ChatSettings, ChatSummary, Chip, Entry, ExtensionsState, ModelsState } from "../../model/wire/drawer.ts";
import { followMoves } from "../connection/moves.ts";
import { transport, whenOnline } from "../connection/transport.ts";
import { usePointing } from "../pointing/store.ts";
import { showFailure } from "../ui/toast.ts";
import {
  adoptTabDraft,
  type Draft,
  draftKey,
  forgetDraft,
  movedDraft,
  moveSavedDrafts,
  readDraft,
  saveDraft,
  unstartedChat,
} from "./drafts.ts";

export const RECEIPTS_SHOWN = 200;

export type SectionName = "Settings" | "Receipts" | "Tools" | "Diagnostics";

interface DrawerState extends Draft {
  /** The open chat. It is among `chats` once it has a message. */
  chat: string;
  chats: ChatSummary[];
  /** Absent until the daemon has answered. */
  entries?: Entry[];
  /** The open chat's, newest first. */
  receipts: Receipt[];
  /** Why the last message was not taken. */
  refusal?: string;
  models?: ModelsState;
  extensions?: ExtensionsState;
  section?: SectionName;
}

const CHAT = "onlythis.drawer.chat";
const SETTINGS = "onlythis.drawer.settings";

function settingsForNewChat(): ChatSettings {
  const remembered: Partial<ChatSettings> = JSON.parse(localStorage.getItem(SETTINGS) ?? "{}");
  return { mode: "build", model: null, agent: null, budget: { dollars: 2, turns: 25 }, fence: null, ...remembered };
}

export function rememberSettings({ mode, model, modelBefore, budget }: ChatSettings): void {
  localStorage.setItem(SETTINGS, JSON.stringify({ mode, model: model ?? modelBefore, budget }));
}

/** The daemon's settings win, since another tab may have changed them. A fenced chat shows its fence as its chips. */
function draftOf(chat: string, chats: ChatSummary[]): Draft {
  const saved = readDraft(chat);
  const settings = chats.find(({ id }) => id === chat)?.settings ?? saved?.settings ?? settingsForNewChat();
  return { draft: saved?.draft ?? "", chips: settings.fence ?? saved?.chips ?? [], settings };
}

export const useDrawer = create<DrawerState>(() => {
  // This tab's chat, or in a new tab the one last opened in any.
  const chat = sessionStorage.getItem(CHAT) ?? localStorage.getItem(CHAT) ?? crypto.randomUUID();
  adoptTabDraft(chat, draftOf(chat, []));
  return { chat, chats: [], receipts: [], ...draftOf(chat, []) };
});

const { getState: get, setState: set } = useDrawer;

export const openChatOf = ({ chats, chat }: DrawerState): ChatSummary | undefined =>
  chats.find(({ id }) => id === chat);

export const isBusy = (state: DrawerState): boolean => (openChatOf(state)?.status ?? "idle") !== "idle";

/** With no id, a new chat. */
export function openChat(wanted?: string): void {
  const { chats } = get();
  const chat = wanted ?? unstartedChat(chats.map(({ id }) => id)) ?? crypto.randomUUID();
  set({ chat, ...draftOf(chat, chats), entries: undefined, receipts: [], refusal: undefined });
  followQueue();
  void watchOpenChat();
}

export const chipKey = ({ pointer }: Chip): string => JSON.stringify(pointer);

export const distinct = (chips: Chip[]): Chip[] => [...new Map(chips.map((chip) => [chipKey(chip), chip])).values()];

/** Puts a message back into its own chat's composer, before anything that has been typed since. */
export function takeBack({ chat, text, chips }: { chat: string; text: string; chips: Chip[] }): void {
  const isOpen = chat === get().chat;
  const { draft, chips: attached, settings } = isOpen ? get() : draftOf(chat, get().chats);
  const joined = {
    // Edit may be pressed twice, or for a message that has come back by itself.
    draft: `${draft}\n`.startsWith(`${text}\n`) ? draft : [text, draft].filter(Boolean).join("\n\n"),
    chips: settings.fence ?? distinct([...chips, ...attached]),
    settings,
  };
  if (isOpen) set(joined);
  else saveDraft(chat, joined);
}

/** What the person takes off the queue, or rewords, must not still go out as a chip. A fence stays as it is shown. */
function followQueue(): void {
  const { items } = usePointing.getState().queue;
  if (get().settings.fence || !get().chips.some(({ queued }) => queued)) return;
  const chips = get().chips.flatMap((chip) => {
    const item = items.find(({ id }) => id === chip.queued?.id);
    return !chip.queued ? chip : item ? { ...chip, queued: { id: item.id, note: item.note } } : [];
  });
  set({ chips });
}

const isAlike = (a: unknown, b: unknown) => a === b || JSON.stringify(a) === JSON.stringify(b);

/** Saves each change of the draft, and takes in those of another tab that shows the same chat. */
function followDraft(): void {
  let isFromOtherTab = false;
  useDrawer.subscribe((now, before) => {
    // The daemon repeats a chat's settings often. Saving then could undo what another tab has just typed.
    const isSame =
      now.draft === before.draft && isAlike(now.chips, before.chips) && isAlike(now.settings, before.settings);
    if (now.chat === before.chat && !isSame && !isFromOtherTab) saveDraft(now.chat, now);
  });
  window.addEventListener("storage", ({ key }) => {
    const { chat, chats } = get();
    if (key !== draftKey(chat)) return;
    isFromOtherTab = true;
    set(draftOf(chat, chats));
    isFromOtherTab = false;
  });
}

async function watchOpenChat(): Promise<void> {
  const { chat } = get();
  for (const storage of [sessionStorage, localStorage]) storage.setItem(CHAT, chat);
  const setIfOpen = (state: Partial<DrawerState>) => get().chat === chat && set(state);
  await Promise.all([
    transport.request("drawer.watch", { chat }).then((entries) => setIfOpen({ entries })),
    transport
      .request("history.list", { conversation: chat, limit: RECEIPTS_SHOWN })
      .then((receipts) => setIfOpen({ receipts })),
  ]).catch(showFailure);
}

function setChats(chats: ChatSummary[]): void {
  set({ chats: chats.toSorted((a, b) => b.updatedAt - a.updatedAt) });
  const settings = openChatOf(get())?.settings;
  if (settings) set({ settings, chips: settings.fence ?? get().chips });
}

function changeEntry(chat: string, id: number, change: (entry: Entry | undefined) => Entry | undefined): void {
  const entries = get().entries?.slice();
  const changed = entries && chat === get().chat ? change(entries[id]) : undefined;
  if (!entries || !changed) return;
  entries[id] = changed;
  set({ entries });
}

export function refreshExtensions(): Promise<void> {
  return transport.request("extensions.get", {}).then((extensions) => set({ extensions }), showFailure);
}

export function refreshModels(): Promise<void> {
  return transport.request("models.get", {}).then(
    (models) => set({ models }),
    (error) => set({ models: { providers: [], models: [], problems: [toFailure(error).message] } }),
  );
}

let following: Promise<void> | undefined;

/** Keeps the store up to date from the first call on. Resolves once the open chat's settings are known. */
export function followDrawer(): Promise<void> {
  following ??= new Promise((resolve) => {
    const others = (chat: string) => get().chats.filter(({ id }) => id !== chat);
    transport.on("drawer.chat", (summary) => setChats([summary, ...others(summary.id)]));
    transport.on("drawer.deleted", ({ chat }) => {
      setChats(others(chat));
      forgetDraft(chat);
      if (chat === get().chat) openChat();
    });
    transport.on("drawer.returned", takeBack);
    transport.on("drawer.entry", ({ chat, id, entry }) => changeEntry(chat, id, () => entry));
    transport.on("drawer.text", ({ chat, id, text, state }) =>
      changeEntry(chat, id, (entry) =>
        entry?.kind === "answer" || entry?.kind === "thinking"
          ? { ...entry, text: entry.text + text, state: state ?? entry.state }
          : undefined,
      ),
    );
    transport.on("history.receipt", (receipt) => {
      if (receipt.conversation.id !== get().chat) return;
      const receipts = [receipt, ...get().receipts.filter(({ id }) => id !== receipt.id)];
      set({ receipts: receipts.sort((a, b) => b.id - a.id).slice(0, RECEIPTS_SHOWN) });
    });
    usePointing.subscribe(({ queue }, before) => queue.items !== before.queue.items && followQueue());
    followDraft();
    const moved = followMoves("drawer", (from, to) => {
      moveSavedDrafts(from, to);
      // A started chat's fence is the daemon's, which has moved it already.
      if (!openChatOf(get())?.settings.fence) set(movedDraft(get(), from, to));
    });
    transport.on("extensions.changed", refreshExtensions);
    transport.on("models.changed", () => get().models && refreshModels());
    whenOnline(() => {
      void transport
        .request("drawer.list", {})
        .then(setChats, showFailure)
        .then(followQueue)
        .then(() => moved)
        .then(resolve);
      void watchOpenChat();
    });
  });
  return following;
}
