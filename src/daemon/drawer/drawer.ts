import { type AgentProcess, superviseAgent } from "../../agent/agent-process.ts";
import type { ToolCall, ToolOutcome } from "../../agent/protocol.ts";
import { Refusal, unlessRefused } from "../../model/errors.ts";
import { findLinks } from "../../model/pointer/link.ts";
import type { ChatSettings, Diagnostics, MessageEntry, OfferedTool, OutgoingMessage } from "../../model/wire/drawer.ts";
import { messageContext } from "../../tools/context.ts";
import { dispatch, type ExtraTool } from "../../tools/dispatch.ts";
import { MOST_LINKS, pointerOf } from "../../workspace/pointing/links.ts";
import type { Workspace } from "../../workspace/workspace.ts";
import type { BrowserHost } from "../browser.ts";
import { type Chat, conversationOf } from "./chat.ts";
import { Chats } from "./chats.ts";
import { Extensions } from "./extensions.ts";
import { messageText } from "./instructions.ts";
import { DRAWER_LIMITS, RateLimit } from "./limits.ts";
import { checkMessage, checkSettings } from "./message-shape.ts";
import { ModelSetup } from "./model-setup.ts";
import { offeredTools } from "./offered-tools.ts";
import { callerOf, type Delivery, Run, type Services, STOPPED } from "./run.ts";

type Incoming = OutgoingMessage & { tab: string };

const COMMAND = /^\/([\w:-]+)(?:\s+(.*))?$/s;

/** The daemon's side of the built-in agent. Nothing is forked until a model or a trusted extension is needed. */
export class Drawer {
  readonly agent: AgentProcess;
  readonly chats: Chats;
  readonly extensions: Extensions;
  readonly modelSetup: ModelSetup;
  readonly #services: Services;
  readonly #runs = new Map<string, Run>();
  /** The last message that each chat is still preparing, so that messages keep their order. */
  readonly #sending = new Map<string, Promise<unknown>>();
  readonly #starts = new RateLimit("starts", DRAWER_LIMITS.startsPerMinute);
  readonly #sends = new RateLimit("messages", DRAWER_LIMITS.sendsPerMinute);

  constructor({ workspace, host }: { workspace: Workspace; host: Pick<BrowserHost, "plainUrl"> }) {
    const beforeStart = () => this.#starts.take();
    this.agent = superviseAgent({
      projectRoot: workspace.projectRoot,
      home: workspace.home,
      beforeStart,
      answers: {
        event: ({ run, event }) => this.#runs.get(run)?.handle(event),
        tool: (call) => this.callTool(call),
        nextTurn: ({ run, wantsMore }) => this.#runs.get(run)?.nextTurn(wantsMore) ?? { end: true, messages: [] },
        signingIn: (state) => this.modelSetup.show(state),
      },
    });
    this.chats = new Chats(workspace, async (chat) => {
      // A child that dies instead has let go of the session too.
      if (this.agent.pid !== undefined) await this.agent.call("unload", { chat }).catch(() => {});
    });
    this.extensions = new Extensions(workspace, beforeStart);
    this.modelSetup = new ModelSetup(workspace, this.agent);
    const toolCalls = new RateLimit("tool calls", DRAWER_LIMITS.toolCallsPerMinute);
    const hostFor: Services["hostFor"] = (tab) => ({
      async showInBrowser(path) {
        if (path) workspace.events.emit("reference.open", { pointer: { kind: "page", path } }, tab);
        return { opened: true, url: host.plainUrl(path) };
      },
    });
    this.#services = { workspace, hostFor, agent: this.agent, extensions: this.extensions, toolCalls };
    workspace.events.on("fence.changed", () => {
      for (const run of this.#runs.values()) run.forgetSent();
    });
  }

  isBusy(): boolean {
    return this.chats.active.length > 0 || this.modelSetup.isSigningIn;
  }

  async close(): Promise<void> {
    this.chats.close();
    await Promise.all([this.agent.close(), this.extensions.close()]);
  }

  /** For `onlythis call`. */
  extraTool(name: string): Promise<ExtraTool | undefined> {
    return this.extensions.tool(name);
  }

  /** Answers once the message is taken. A refused one leaves no trace, so the composer can keep it. */
  async send(message: OutgoingMessage, tab: string): Promise<void> {
    checkMessage(message);
    const before = this.#sending.get(message.chat) ?? Promise.resolve();
    const sending = before.then(() => this.#take({ ...message, text: message.text.trim(), tab }));
    const settled = sending.catch(() => {});
    this.#sending.set(message.chat, settled);
    await sending.finally(() => this.#sending.get(message.chat) === settled && this.#sending.delete(message.chat));
  }

  configure(id: string, settings: ChatSettings): void {
    checkSettings(settings);
    const chat = this.chats.find(id);
    if (!chat) return;
    if (JSON.stringify(settings.fence) !== JSON.stringify(chat.record.settings.fence)) this.#runOf(id)?.forgetSent();
    chat.configure(settings);
  }

  async callTool({ chat: id, run, name, args }: ToolCall): Promise<ToolOutcome> {
    const running = this.#runs.get(run);
    if (running) return running.callTool(name, args);
    const { workspace, hostFor } = this.#services;
    const conversation = conversationOf(this.chats.find(id)?.record ?? { id, startedAt: Date.now() });
    return dispatch(workspace, { tool: name, args, caller: { conversation }, host: hostFor(""), refusal: STOPPED });
  }

  async tools(settings: ChatSettings): Promise<OfferedTool[]> {
    const offers = await offeredTools(this.#services.workspace, this.extensions, settings);
    return offers.map(({ name, description, source, withheld }) => ({ name, description, source, withheld }));
  }

  async diagnostics(chat: string): Promise<Diagnostics> {
    const { pid, lastCrash } = this.agent;
    return { pid, lastCrash, request: pid === undefined ? undefined : await this.agent.call("lastRequest", { chat }) };
  }

  async #take(message: Incoming): Promise<void> {
    const { chat: id, text, settings, callId } = message;
    const known = this.chats.find(id)?.record;
    if (known?.calls.includes(callId)) return;
    this.#sends.take();
    const record = { id, settings, startedAt: known?.startedAt ?? Date.now() };
    const begin = await this.#prepare(message, record);
    let chat = this.chats.find(id);
    if (!chat) {
      if (known) throw new Refusal("NOT_FOUND", "This chat was deleted.", "Start a new one.");
      this.#starts.take();
      chat = this.chats.create(record);
    }
    chat.accept(callId, text);
    begin(chat);
  }

  /** Does all that can be refused, and gives the rest. */
  async #prepare(message: Incoming, record: Parameters<typeof callerOf>[0]): Promise<(chat: Chat) => void> {
    const { text, chips, settings, page, selection, tab } = message;
    // Now, and not after the wait below: a setting that the person changes meanwhile must stand.
    this.configure(record.id, settings);
    const [, command, args = ""] = COMMAND.exec(text) ?? [];
    if (command !== undefined && command !== "compact") {
      const start = await this.extensions.command(command, settings.agent);
      return (chat) => start(chat, args);
    }
    await this.extensions.agent(settings.agent);
    this.#mustHaveRoom(record.id, command === undefined);
    if (command !== undefined) return (chat) => this.#startRun(chat);

    const { workspace } = this.#services;
    const attached = chips.map(({ pointer }) => pointer);
    const linked = findLinks(text)
      .slice(0, MOST_LINKS)
      .flatMap((link) => unlessRefused(() => pointerOf(workspace, link)) ?? []);
    const pointers = [...attached, ...linked];
    const caller = { ...callerOf(record), page, selection };
    const context = await messageContext(workspace, caller, { text, pointers: attached });
    const { failure } = context.details;
    if (failure) throw new Refusal(failure.code, failure.message);
    const content = [...context.content, { type: "text" as const, text: messageText(text, chips, settings.mode) }];

    return (chat) => {
      const running = this.#runOf(record.id);
      const entry = chat.timeline.add<MessageEntry>({
        kind: "message",
        text,
        chips,
        state: running ? "waiting" : "sent",
      });
      const mark: Delivery["mark"] = (state) => {
        if (running) entry.update({ state });
        if (state === "sent") workspace.queue.markPulled(chips.flatMap(({ queued }) => queued?.id ?? []));
      };
      const delivery = { content, pointers, page, selection, settings, tab, mark };
      if (running) running.waiting.push(delivery);
      else this.#startRun(chat, [delivery]);
    };
  }

  #mustHaveRoom(chat: string, canWait: boolean): void {
    const running = this.#runOf(chat);
    if (running && (!canWait || running.waiting.length >= DRAWER_LIMITS.waitingMessages)) {
      throw new Refusal("RATE_LIMITED", "The agent is still working.", "Wait for it, or stop it.");
    }
    if (!running && this.#runs.size >= DRAWER_LIMITS.runsAtOnce) {
      throw new Refusal("RATE_LIMITED", `${DRAWER_LIMITS.runsAtOnce} chats are already working.`, "Wait, or stop one.");
    }
  }

  #startRun(chat: Chat, [first, ...rest]: Delivery[] = []): void {
    const run = new Run(this.#services, chat, (waiting) => {
      this.#runs.delete(run.id);
      if (waiting.length > 0) this.#startRun(chat, waiting);
    });
    run.waiting.push(...rest);
    this.#runs.set(run.id, run);
    void run.start(first);
  }

  #runOf(chat: string): Run | undefined {
    return [...this.#runs.values()].find((run) => run.chat.record.id === chat);
  }
}
