import { existsSync, watch } from "node:fs";
import type { IncomingMessage } from "node:http";
import { join } from "node:path";
import type { McpConversation } from "../../model/wire/conversation.ts";
import { isOutdated } from "../installation.ts";
import type { DaemonClient } from "./client.ts";
import { send } from "./http.ts";

const LOOK_MS = 2000;

/** Keeps one request open, by which the daemon knows that a conversation is connected. It never starts a daemon. */
export class Presence {
  private readonly client: DaemonClient;
  private conversation: McpConversation;
  private response: IncomingMessage | undefined;
  private joined: Promise<void> | undefined;
  private watcher: { close(): void } | undefined;

  constructor(client: DaemonClient, conversation: McpConversation) {
    this.client = client;
    this.conversation = conversation;
  }

  /** Whether a daemon is there, known without asking it. */
  get isJoined(): boolean {
    return this.response !== undefined;
  }

  /** After the client has gone on to another session, that one is connected and the last is not. */
  speakFor(conversation: McpConversation): void {
    const isOther = conversation.session !== this.conversation.session;
    this.conversation = conversation;
    if (isOther && this.joined) this.joined = this.joined.then(() => this.reopen()).catch(() => this.leave());
  }

  /** For what changes between the conversation's requests, each of which says all of it. */
  update(change: Partial<McpConversation>): void {
    this.conversation = { ...this.conversation, ...change };
    if (this.isJoined) this.client.post("/api/conversation/update", this.conversation).catch(() => {});
  }

  /** Joins the daemon now if one runs, and otherwise when one starts. Never rejects. */
  async joinWhenRunning(): Promise<void> {
    if (this.joined) return;
    this.watchForDaemon();
    const record = await this.client.running().catch(() => undefined);
    if (record && !isOutdated(record.build)) await this.join().catch(() => {});
  }

  /** For a caller that needs the daemon anyway. */
  join(): Promise<void> {
    this.joined ??= this.open().catch((error: unknown) => {
      this.joined = undefined;
      throw error;
    });
    return this.joined;
  }

  private async open(): Promise<void> {
    const { port, tokens } = await this.client.connect();
    const exchange = {
      path: "/api/conversation/presence",
      token: tokens.person,
      body: JSON.stringify(this.conversation),
    };
    const response = await send(port, exchange).catch(() => undefined);
    if (response?.resume().statusCode !== 200) return this.leave();
    this.watcher?.close();
    this.watcher = undefined;
    this.response = response;
    response.on("error", () => {}).once("close", () => this.response === response && this.leave());
  }

  private async reopen(): Promise<void> {
    const last = this.response;
    if (!last) return;
    await this.open().finally(() => last.destroy());
  }

  private leave(): void {
    this.joined = undefined;
    this.response = undefined;
    this.client.forget();
    this.watchForDaemon();
  }

  /** With no daemon nothing writes to the state folder, so this costs nothing while it waits. */
  private watchForDaemon(): void {
    const { stateFolder } = this.client.project;
    try {
      this.watcher ??= watch(stateFolder, { persistent: false }, (_event, name) => {
        if (name === "daemon.json") void this.joinWhenRunning();
      }).on("error", () => {});
    } catch {
      // A project that has never been served has no state folder yet, or the system is out of watches.
      const look = () => existsSync(join(stateFolder, "daemon.json")) && this.joinWhenRunning();
      const timer = setInterval(look, LOOK_MS).unref();
      this.watcher = { close: () => clearInterval(timer) };
    }
  }
}
