import { mkdirSync, rmSync } from "node:fs";
import { join } from "node:path";
import { Refusal, toFailure } from "../../model/errors.ts";
import type { ChatSettings, ChatSummary, Entry } from "../../model/wire/drawer.ts";
import type { Workspace } from "../../workspace/workspace.ts";
import { Chat, type ChatRecord } from "./chat.ts";
import { ChatFence, chatOfHolder } from "./chat-fence.ts";
import { DRAWER_LIMITS } from "./limits.ts";
import { withTodaysNames } from "./renames.ts";
import { changesEntry } from "./rows.ts";
import { Timeline, type TimelineListener } from "./timeline.ts";

type ChatStore = Pick<
  Workspace,
  "anchors" | "db" | "log" | "records" | "remarks" | "reviews" | "events" | "notices" | "stateFolder"
>;

/** As much of a tab as the drawer needs. */
export interface Viewer {
  id: string;
  onClose(listener: () => void): void;
}

const SCOPE = "chats";

/** Every conversation of the drawer. Few are in memory: an idle one is unloaded, and read back when it is next used. */
export class Chats {
  readonly #workspace: ChatStore;
  readonly #unloadSession: (chat: string) => Promise<void>;
  /** The one used longest ago first. */
  readonly #loaded = new Map<string, { chat: Chat; idleTimer: NodeJS.Timeout }>();
  /** The chat that each tab shows. */
  readonly #watched = new Map<string, string>();

  constructor(workspace: ChatStore, unloadSession: (chat: string) => Promise<void>) {
    this.#workspace = workspace;
    this.#unloadSession = unloadSession;
    workspace.anchors.moved.on((holder) => {
      const record = workspace.records.get<ChatRecord>(SCOPE, chatOfHolder(holder) ?? "");
      if (record) workspace.events.emit("drawer.chat", this.#summaryOf(record));
    });
    workspace.events.on("document.moved", () => this.#announceRenames());
  }

  get active(): Chat[] {
    return [...this.#loaded.values()].map(({ chat }) => chat).filter(({ status }) => status !== "idle");
  }

  list(): ChatSummary[] {
    return this.#workspace.records
      .list<ChatRecord>(SCOPE)
      .map(([, record]) => this.#summaryOf(record))
      .sort((a, b) => b.updatedAt - a.updatedAt);
  }

  find(id: string): Chat | undefined {
    const loaded = this.#loaded.get(id);
    if (!loaded) {
      const record = this.#workspace.records.get<ChatRecord>(SCOPE, id);
      return record && this.#load(record);
    }
    this.#loaded.delete(id);
    this.#loaded.set(id, loaded);
    loaded.idleTimer.refresh();
    return loaded.chat;
  }

  get(id: string): Chat {
    const chat = this.find(id);
    if (!chat) throw new Refusal("NOT_FOUND", "This chat was deleted.", "Start a new one.");
    return chat;
  }

  create(start: Pick<ChatRecord, "id" | "settings" | "startedAt">): Chat {
    // The id names a folder.
    if (!/^[a-z\d-]{8,40}$/.test(start.id)) throw new Refusal("INVALID", "A chat's id is 8 to 40 of a-z, 0-9 and -.");
    if (this.#workspace.records.list(SCOPE).length >= DRAWER_LIMITS.chats) {
      throw new Refusal("TOO_LARGE", `A project keeps at most ${DRAWER_LIMITS.chats} chats.`, "Delete some.");
    }
    const fence = new ChatFence(this.#workspace.anchors, start.id, null).change(start.settings.fence);
    const settings = { ...start.settings, fence };
    return this.#load({ ...start, settings, title: "", updatedAt: start.startedAt, dollars: 0, calls: [] });
  }

  fenceOf({ id, settings }: Pick<ChatRecord, "id" | "settings">): ChatFence {
    return new ChatFence(this.#workspace.anchors, id, settings.fence);
  }

  configure(chat: Chat, settings: ChatSettings): void {
    this.#workspace.db.transaction(() =>
      chat.configure({ ...settings, fence: this.fenceOf(chat.record).change(settings.fence) }),
    );
  }

  watch(tab: Viewer, id: string): Entry[] {
    const isNew = !this.#watched.has(tab.id);
    this.#watched.set(tab.id, id);
    if (isNew) tab.onClose(() => this.#watched.delete(tab.id));
    return (this.find(id)?.timeline.snapshot() ?? []).map((entry) => withTodaysNames(this.#workspace.log, entry));
  }

  async delete(id: string): Promise<void> {
    const chat = this.find(id);
    if (!chat) return;
    chat.stop();
    this.#workspace.records.delete(SCOPE, id);
    this.fenceOf(chat.record).change(null);
    this.#workspace.events.emit("drawer.deleted", { chat: id });
    // Pi may still be writing the end of a stopped run.
    await this.#unload(id);
    rmSync(this.#folderOf(id), { recursive: true, force: true });
  }

  close(): void {
    for (const { chat, idleTimer } of this.#loaded.values()) {
      chat.stop();
      clearTimeout(idleTimer);
    }
    this.#loaded.clear();
  }

  #load(record: ChatRecord): Chat {
    const { id } = record;
    for (const other of this.#loaded.keys()) {
      if (this.#loaded.size >= DRAWER_LIMITS.loadedChats) this.#unloadIfIdle(other);
    }
    const folder = this.#folderOf(id);
    mkdirSync(folder, { recursive: true, mode: 0o700 });
    const timeline = new Timeline(join(folder, "timeline.jsonl"), this.#listenerFor(id));
    const chat: Chat = new Chat(record, timeline, join(folder, "session.jsonl"), () => {
      const loaded = this.#loaded.get(id);
      if (loaded?.chat !== chat) return;
      loaded.idleTimer.refresh();
      this.#workspace.records.set(SCOPE, id, record);
      this.#workspace.events.emit("drawer.chat", this.#summaryOf(record));
    });
    this.#loaded.set(id, { chat, idleTimer: setTimeout(() => this.#unloadIfIdle(id), DRAWER_LIMITS.idleMs).unref() });
    this.#closeKilledRun(chat);
    return chat;
  }

  /** A chat is never unloaded while it works, so a run in its record is an earlier daemon's. */
  #closeKilledRun(chat: Chat): void {
    const { log } = this.#workspace;
    const { id, run } = chat.record;
    if (!run) return;
    chat.setBack(run.setbacks, this.#workspace);
    chat.notify({
      level: "error",
      text: "onlythis ended while the agent was working.",
      retry: run.setbacks.map(({ entry }) => entry),
    });
    const changes = log.receipts.list({ conversation: id, kind: "change", after: run.after, limit: -1 });
    if (changes.length > 0) chat.timeline.add(changesEntry(log, changes.reverse()));
    chat.noteRun(undefined);
  }

  #announceRenames(): void {
    const { events, log } = this.#workspace;
    for (const [tab, chat] of this.#watched) {
      for (const [id, kept] of (this.find(chat)?.timeline.snapshot() ?? []).entries()) {
        const entry = withTodaysNames(log, kept);
        // Even one that has its first name back may have been shown under another.
        if (entry !== kept) events.emit("drawer.entry", { chat, id, entry }, tab);
      }
    }
  }

  #summaryOf({ startedAt, calls, isNamed, run, ...shown }: ChatRecord): ChatSummary {
    const status = this.#loaded.get(shown.id)?.chat.status ?? "idle";
    return { ...shown, status, settings: { ...shown.settings, fence: this.fenceOf(shown).shown() } };
  }

  #listenerFor(chat: string): TimelineListener {
    const { events, log, notices } = this.#workspace;
    const watchers = () => [...this.#watched].flatMap(([tab, watched]) => (watched === chat ? tab : []));
    return {
      entry(id, entry) {
        for (const tab of watchers())
          events.emit("drawer.entry", { chat, id, entry: withTodaysNames(log, entry) }, tab);
      },
      text(id, text, state) {
        for (const tab of watchers()) events.emit("drawer.text", { chat, id, text, state }, tab);
      },
      unsaved: (error) => notices.raise("chat-unsaved", `A chat could not be saved: ${toFailure(error).message}`),
    };
  }

  #unloadIfIdle(id: string): void {
    if (this.#loaded.get(id)?.chat.status === "idle") void this.#unload(id);
  }

  #unload(id: string): Promise<void> {
    clearTimeout(this.#loaded.get(id)?.idleTimer);
    this.#loaded.delete(id);
    return this.#unloadSession(id);
  }

  #folderOf(id: string): string {
    return join(this.#workspace.stateFolder, "chats", id);
  }
}
