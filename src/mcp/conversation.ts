import { randomUUID } from "node:crypto";
import type { DaemonClient, Presence } from "../daemon/client/index.ts";
import type { ToolResult } from "../model/tool.ts";
import type { ConversationCall, EditCredit, McpConversation } from "../model/wire/conversation.ts";

/** One session, in one project, at the moment of one request. */
export class Conversation {
  readonly daemon: DaemonClient;
  readonly presence: Presence;
  private readonly self: McpConversation;

  constructor(daemon: DaemonClient, presence: Presence, self: McpConversation) {
    this.daemon = daemon;
    this.presence = presence;
    this.self = self;
  }

  /** `signal` hangs up on the daemon, which then gives the call up. */
  async call(tool: string, args: unknown, signal: AbortSignal, { embeds = false } = {}): Promise<ToolResult> {
    await this.presence.join();
    const call: ConversationCall = { conversation: this.self, id: randomUUID(), tool, args, embeds };
    return this.daemon.post("/api/conversation/call", call, { signal });
  }

  /** Starts no daemon: with none running, nothing has recorded the edit. */
  async credit(tool: string, path: string): Promise<void> {
    if (!(await this.daemon.running())) return;
    await this.daemon.post("/api/conversation/credit", { conversation: this.self, tool, path } satisfies EditCredit);
  }
}
