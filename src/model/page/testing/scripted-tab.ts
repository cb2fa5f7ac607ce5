import { setImmediate as nextTurn } from "node:timers/promises";
import { diffText } from "../../change/diff.ts";
import { mapOffset } from "../../change/map.ts";
import { applyChange, fits } from "../../change/text.ts";
import { Refusal } from "../../errors.ts";
import type { RequestMessage, ServerMessage } from "../../wire/index.ts";
import type { Draft } from "../draft.ts";
import { PageSession, type SessionLink } from "../session.ts";

export interface Connection {
  /** Resolves once the answer has been handed over. */
  send(message: RequestMessage): Promise<void>;
  close(): void;
}

/** The real daemon, or the model of it. */
export interface Daemon {
  connect(onMessage: (message: ServerMessage) => void): Promise<Connection>;
  request: SessionLink["request"];
  read(path: string): string;
  /** As another program. */
  write(path: string, text: string): void;
  /** As an agent. It must succeed. */
  patch(path: string, edit: { old: string; new: string }): Promise<void>;
}

interface Waiting {
  message: RequestMessage;
  resolve(result: never): void;
  reject(error: Refusal): void;
}

/** The browser's page session, connected to a daemon. The test decides when each message gets through. */
export class ScriptedTab {
  /** What an editor would show: only the session's updates change it. */
  shown = "";
  caret = 0;
  session: PageSession;
  readonly #daemon: Daemon;
  readonly #path: string;
  #stored: string | undefined;
  #connection: Connection | undefined;
  #lastId = 0;
  #waiting = new Map<number, Waiting>();
  #outgoing: RequestMessage[] = [];
  #incoming: ServerMessage[] = [];

  constructor(daemon: Daemon, path: string) {
    this.#daemon = daemon;
    this.#path = path;
    this.session = this.#start();
  }

  get hasDraft(): boolean {
    return this.#stored !== undefined;
  }

  /** The person makes the text into this. */
  type(edit: (shown: string) => string): void {
    this.session.type(diffText(this.shown, edit(this.shown)), this);
  }

  /** The person types at the caret, over the `replaced` characters before it. */
  press(key: string, replaced = 0): void {
    const at = this.caret - replaced;
    this.session.type([{ at, remove: this.shown.slice(at, this.caret), insert: key }], this, at + key.length);
    this.caret = at + key.length;
  }

  /** Lets the daemon handle the oldest request. Its answer is then on its way, but has not arrived. */
  async send(): Promise<void> {
    const message = this.#outgoing.shift();
    if (!message) return;
    this.#connection ??= await this.#daemon.connect((arrived) => this.#incoming.push(arrived));
    await this.#connection.send(message);
  }

  /** Lets the oldest message from the daemon arrive. */
  async receive(): Promise<void> {
    const message = this.#incoming.shift();
    if (!message) return;
    if ("id" in message) {
      const waiting = this.#waiting.get(message.id);
      this.#waiting.delete(message.id);
      if ("error" in message) waiting?.reject(new Refusal(message.error.code, message.error.message));
      else waiting?.resolve(message.result as never);
    } else if (message.event === "document.changed") this.session.receive(message.data);
    else if (message.event === "document.reset") this.session.reopen();
    await nextTurn();
  }

  /** Lets everything through, until nothing is under way. */
  async flow(): Promise<void> {
    // A round trip brings in the events that the daemon has already sent.
    void this.#request("conflict.list", { path: this.#path });
    while (this.#outgoing.length + this.#incoming.length > 0) {
      await this.send();
      await this.receive();
    }
  }

  /** What was on its way is lost, and unanswered requests go out again. */
  loseConnection(): void {
    this.close();
    this.#outgoing = [...this.#waiting.values()].map(({ message }) => message);
    this.session.reopen();
  }

  /** The tab is closed, and a new one finds its draft. */
  reload(): void {
    this.close();
    this.#waiting = new Map();
    this.#outgoing = [];
    this.shown = "";
    this.session = this.#start();
  }

  close(): void {
    this.#connection?.close();
    this.#connection = undefined;
    this.#incoming = [];
  }

  readonly #request: SessionLink["request"] = (method, params) =>
    new Promise((resolve, reject) => {
      const message = { id: ++this.#lastId, method, params };
      this.#waiting.set(message.id, { message, resolve, reject });
      this.#outgoing.push(message);
    });

  #start(): PageSession {
    const storeDraft = (draft: Draft | undefined) => {
      this.#stored = JSON.stringify(draft);
    };
    const link = { request: this.#request, newId: () => crypto.randomUUID(), storeDraft };
    const session = new PageSession(this.#path, link, this.#stored && JSON.parse(this.#stored));
    session.listen(({ change = [] }) => {
      this.caret = mapOffset(this.caret, change);
      this.shown = fits(this.shown, change) ? applyChange(this.shown, change) : "an update did not fit the text";
    });
    return session;
  }
}

export async function openTab(daemon: Daemon, path: string): Promise<ScriptedTab> {
  const tab = new ScriptedTab(daemon, path);
  await tab.flow();
  return tab;
}
