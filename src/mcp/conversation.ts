import { randomUUID } from "node:crypto";
import { DaemonClient, type FoundProject, Presence } from "../daemon/client/index.ts";
import type { ToolResult } from "../model/tool.ts";
import type { ConversationCall, EditCredit, McpConversation } from "../model/wire/conversation.ts";

/** One process is one conversation, in whichever projects its calls land. */
const identity = { id: randomUUID(), startedAt: Date.now() };

/** This conversation, in one project. */
export class Conversation {
  readonly daemon: DaemonClient;
  readonly presence: Presence;
  private readonly self: McpConversation;

  constructor(project: FoundProject, client: string) {
    this.self = { ...identity, client, folder: project.checkout };
    this.daemon = new DaemonClient(project);
    this.presence = new Presence(this.daemon, this.self);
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
