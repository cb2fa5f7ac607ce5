import { type FSWatcher, watch } from "node:fs";
import type { McpConversation } from "../../model/wire/conversation.ts";
import { isOutdated } from "../installation.ts";
import type { DaemonClient } from "./client.ts";
import { send } from "./http.ts";

/** Keeps one request open, by which the daemon knows that a conversation is connected. It never starts a daemon. */
export class Presence {
  private readonly client: DaemonClient;
  private readonly conversation: McpConversation;
  private joined: Promise<void> | undefined;
  private watcher: FSWatcher | undefined;

  constructor(client: DaemonClient, conversation: McpConversation) {
    this.client = client;
    this.conversation = conversation;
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
    const leave = () => {
      this.joined = undefined;
      this.client.forget();
      this.watchForDaemon();
    };
    if (response?.resume().statusCode !== 200) return leave();
    this.watcher?.close();
    this.watcher = undefined;
    response.on("error", () => {}).once("close", leave);
  }

  /** With no daemon nothing writes to the state folder, so this costs nothing while it waits. */
  private watchForDaemon(): void {
    try {
      this.watcher ??= watch(this.client.project.stateFolder, { persistent: false }, (_event, name) => {
        if (name === "daemon.json") void this.joinWhenRunning();
      }).on("error", () => {});
    } catch {
      // A project that has never been served has no state folder. The next call joins.
    }
  }
}
