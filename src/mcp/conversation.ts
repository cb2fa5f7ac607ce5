import { randomUUID } from "node:crypto";
import { existsSync } from "node:fs";
import { join } from "node:path";
import { type DaemonClient, isRecordedAlive, type Presence, wasOpened } from "../daemon/client/index.ts";
import { Refusal } from "../model/errors.ts";
import { FENCE_MARKER, HOOK_TIMEOUT_SECONDS, UNFENCED_HOOK_SECONDS } from "../model/own-tools.ts";
import type { ToolResult } from "../model/tool.ts";
import type {
  ConversationCall,
  HookAnswer,
  HookEvent,
  McpConversation,
  PlanAnswer,
  PlanCall,
} from "../model/wire/conversation.ts";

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

  /** `signal` has the daemon give the call up. */
  async call(tool: string, args: unknown, signal: AbortSignal, { embeds = false } = {}): Promise<ToolResult> {
    await this.presence.join();
    const call: ConversationCall = { conversation: this.self, id: randomUUID(), tool, args, embeds };
    return this.daemon.ask({ asks: "tool", ...call }, signal);
  }

  /** Waits for the person's answer to a plan. `key` names this giving of it. */
  async reviewPlan(key: string, text: string, signal: AbortSignal): Promise<PlanAnswer> {
    for (;;) {
      await this.presence.join();
      const call: PlanCall = { conversation: this.self, key, text };
      const answer = await this.daemon.post<PlanAnswer>("/api/conversation/plan", call, { signal });
      if (answer.outcome !== "again") return answer;
    }
  }

  get session(): string | undefined {
    return this.self.session;
  }

  /** With no daemon there is no tab, so nothing is started for a plan. */
  get isServed(): boolean {
    return this.presence.isJoined || isRecordedAlive(this.daemon.project);
  }

  get folder(): string {
    return this.self.folder;
  }

  /** Known without the daemon, which may be the very thing that has failed. */
  get isFenced(): boolean {
    return existsSync(join(this.daemon.project.stateFolder, FENCE_MARKER));
  }

  /** Whether hooks have work here, and may start the daemon for it. In any other folder they start nothing. */
  get isWatched(): boolean {
    return this.isServed || this.isFenced || wasOpened(this.daemon.project);
  }

  /** Gives up well before the client does, and sooner when only a receipt is at stake. */
  async hook(event: HookEvent): Promise<HookAnswer> {
    const seconds = this.isFenced || event.hook === "prompt" ? HOOK_TIMEOUT_SECONDS * 0.4 : UNFENCED_HOOK_SECONDS;
    const done = new AbortController();
    const late = Promise.withResolvers<never>();
    const timer = setTimeout(() => {
      late.reject(new Refusal("INTERNAL", `Its daemon gave no answer in ${seconds} seconds.`));
      done.abort();
    }, seconds * 1000);
    const answer = async () => {
      await this.presence.join();
      return this.daemon.ask<HookAnswer>({ asks: "hook", conversation: this.self, event }, done.signal);
    };
    return Promise.race([late.promise, answer()]).finally(() => clearTimeout(timer));
  }
}
