import { once } from "node:events";
import { setImmediate as nextTurn } from "node:timers/promises";
import WebSocket from "ws";
import { diffText } from "../../src/model/change/diff.ts";
import { applyChange, fits } from "../../src/model/change/text.ts";
import { Refusal } from "../../src/model/errors.ts";
import type { Draft } from "../../src/model/page/draft.ts";
import { PageSession, type SessionLink } from "../../src/model/page/session.ts";
import type { RequestMessage, ServerMessage } from "../../src/model/wire/index.ts";
import type { Desk } from "../harness/index.ts";

interface Waiting {
  message: RequestMessage;
  resolve(result: never): void;
  reject(error: Refusal): void;
}

/** The browser's page session on a socket to the real daemon. The test decides when each message gets through. */
export class ScriptedTab {
  /** What an editor would show: only the session's updates change it. */
  shown = "";
  session: PageSession;
  readonly #desk: Desk;
  readonly #path: string;
  #stored: string | undefined;
  #socket: WebSocket | undefined;
  #lastId = 0;
  #waiting = new Map<number, Waiting>();
  #outgoing: RequestMessage[] = [];
  #incoming: ServerMessage[] = [];

  constructor(desk: Desk, path: string) {
    this.#desk = desk;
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

  /** Lets the daemon handle the oldest request. Its answer is then on its way, but has not arrived. */
  async send(): Promise<void> {
    const message = this.#outgoing.shift();
    if (!message) return;
    const socket = this.#socket ?? (await this.#connect());
    socket.send(JSON.stringify(message));
    while (!this.#incoming.some((each) => "id" in each && each.id === message.id)) await once(socket, "message");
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
    this.#socket?.removeAllListeners("message").terminate();
    this.#socket = undefined;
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
      this.shown = fits(this.shown, change) ? applyChange(this.shown, change) : "an update did not fit the text";
    });
    return session;
  }

  async #connect(): Promise<WebSocket> {
    const { port, tokens } = await this.#desk.start();
    const socket = new WebSocket(`ws://127.0.0.1:${port}/api/socket`, ["onlythis", tokens.person]);
    socket.on("message", (data) => this.#incoming.push(JSON.parse(String(data))));
    await once(socket, "open");
    this.#socket = socket;
    return socket;
  }
}
