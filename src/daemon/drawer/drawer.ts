import { randomUUID } from "node:crypto";
import { isDeepStrictEqual } from "node:util";
import type { ToolCall, ToolOutcome } from "../../agent/protocol.ts";
import { type AgentProcess, superviseAgent } from "../../agent/supervisor.ts";
import { Refusal } from "../../model/errors.ts";
import type {
  ChatSettings,
  Chip,
  Diagnostics,
  MessageEntry,
  OfferedTool,
  OutgoingMessage,
} from "../../model/wire/drawer.ts";
import { messageContext } from "../../tools/context.ts";
import { dispatch } from "../../tools/dispatch.ts";
import { refusalOf } from "../../workspace/pointing/descriptions.ts";
import type { Workspace } from "../../workspace/workspace.ts";
import type { BrowserHost } from "../browser.ts";
import { type Chat, type ChatRecord, conversationOf, Outbox } from "./chat.ts";
import { Chats } from "./chats.ts";
import { bindsDrawerReads, Extensions, offeredTools } from "./extensions.ts";
import { messageText } from "./instructions.ts";
import { DRAWER_LIMITS, rateLimit } from "./limits.ts";
import { ModelSetup } from "./model-setup.ts";
import { callerOf, type Delivery, Run, type RunServices, STOPPED } from "./run.ts";

type Incoming = OutgoingMessage & { tab: string };

const SENT = "sent:";
const COMMAND = /^\/([\w:-]+)(?:\s+(.*))?$/s;
const ALREADY_READ =
  "Only this holds from now on. The model still has what this chat read earlier. Start a new chat to leave that out.";

function checkText(text: string): void {
  if (text.trim() === "") throw new Refusal("INVALID", "The message is empty.");
  if (text.length > DRAWER_LIMITS.messageCharacters) {
    const cause = `A message holds at most ${DRAWER_LIMITS.messageCharacters.toLocaleString("en")} characters.`;
    throw new Refusal("TOO_LARGE", cause, "Put the text in a page, and attach that.");
  }
}

/** Whether something that could be read no longer can. */
function narrows(before: ChatSettings, { fence: after, writesOnly }: ChatSettings): boolean {
  if (after === null || writesOnly) return false;
  return (
    !!before.writesOnly ||
    !before.fence?.every((old) => after.some(({ pointer }) => isDeepStrictEqual(pointer, old.pointer)))
  );
}

/** The daemon's side of the built-in agent. Nothing is forked until a model or a trusted extension is needed. */
export class Drawer {
  readonly agent: AgentProcess;
  readonly chats: Chats;
  readonly extensions: Extensions;
  readonly modelSetup: ModelSetup;
  readonly #services: RunServices;
  readonly #runs = new Map<string, Run>();
  readonly #outboxes = new Map<string, Outbox>();
  readonly #countStart = rateLimit("starts", DRAWER_LIMITS.startsPerMinute);
  readonly #countSend = rateLimit("messages", DRAWER_LIMITS.sendsPerMinute);

  constructor({ workspace, host }: { workspace: Workspace; host: Pick<BrowserHost, "plainUrl"> }) {
    const beforeStart = this.#countStart;
    this.agent = superviseAgent(workspace, {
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
    this.modelSetup = new ModelSetup(workspace.events, this.agent);
    const countToolCall = rateLimit("tool calls", DRAWER_LIMITS.toolCallsPerMinute);
    const hostFor: RunServices["hostFor"] = (tab) => ({
      async showInBrowser(path) {
        if (path) workspace.events.emit("reference.open", { pointer: { kind: "whole", path } }, tab);
        return { opened: true, url: host.plainUrl(path) };
      },
    });

    this.#services = { workspace, hostFor, agent: this.agent, extensions: this.extensions, countToolCall };
    // What a daemon that was killed had sent to its runs.
    workspace.background.run(() => workspace.anchors.release(`${SENT}*`));

    let fencedSince = workspace.fence.since;
    workspace.events.on("fence.changed", () => {
      // The event also comes when the fence is lifted, and when an edit moves its edges.
      if (workspace.fence.since === fencedSince) return;
      fencedSince = workspace.fence.since;
      if (!bindsDrawerReads(workspace.fence)) return;
      for (const id of [...this.#outboxes.keys(), ...this.chats.active.map(({ record }) => record.id)])
        this.#fenceIn(id);
    });
  }

  isBusy(): boolean {
    return this.chats.active.length > 0 || this.modelSetup.isSigningIn;
  }

  async close(): Promise<void> {
    this.chats.close();
    await Promise.all([this.agent.close(), this.extensions.close()]);
  }

  /** Answers once the message is taken. A refused one leaves no trace, so the composer can keep it. */
  async send(message: OutgoingMessage, tab: string): Promise<void> {
    checkText(message.text);
    const { chat: id, settings } = message;
    // Checked first, so that a repeated message cannot restore settings that have changed since.
    if (this.#wasTaken(message)) return;
    this.configure(id, settings);
    const outbox = this.#outboxes.get(id) ?? new Outbox(settings);
    this.#outboxes.set(id, outbox);
    // A token pasted with a command or a log must reach neither the provider nor the transcript (A6).
    const text = this.#services.workspace.secrets.scrub(message.text.trim());
    try {
      await outbox.add((withdrawal) => this.#take({ ...message, text, tab }, outbox, withdrawal));
    } finally {
      if (outbox.isEmpty && this.#outboxes.get(id) === outbox) this.#outboxes.delete(id);
    }
  }

  configure(id: string, settings: ChatSettings): void {
    const chat = this.chats.find(id);
    const outbox = this.#outboxes.get(id);
    const before = chat?.record.settings ?? outbox?.settings;
    if (outbox) outbox.settings = settings;
    if (chat) this.chats.configure(chat, settings);
    if (!before || !narrows(before, chat?.record.settings ?? settings)) return;
    this.#fenceIn(id);
    if (chat?.timeline.snapshot().some((entry) => entry.kind === "message" && entry.state === "sent")) {
      chat.notify({ level: "warning", text: ALREADY_READ });
    }
  }

  stop(id: string): void {
    this.#outboxes.get(id)?.withdraw(new Refusal("CONFLICT", "You stopped the chat before this message went."));
    this.chats.find(id)?.stop();
  }

  async callTool({ chat: id, run, name, args }: ToolCall): Promise<ToolOutcome> {
    const running = this.#runs.get(run);
    if (running) return running.callTool(name, args);
    const { workspace, hostFor } = this.#services;
    const conversation = conversationOf(this.chats.find(id)?.record ?? { id, startedAt: Date.now() });
    return dispatch(workspace, { tool: name, args, caller: { conversation }, host: hostFor(""), refusal: STOPPED });
  }

  async tools(settings: ChatSettings): Promise<OfferedTool[]> {
    const offers = await offeredTools(this.#services.workspace.fence, this.extensions, settings);
    return offers.map(({ name, description, source, withheld }) => ({ name, description, source, withheld }));
  }

  async diagnostics(chat: string): Promise<Diagnostics> {
    const { pid, lastCrash } = this.agent;
    const request = pid === undefined ? undefined : await this.agent.call("lastRequest", { chat });
    return { pid, lastCrash: lastCrash?.message, request };
  }

  #wasTaken({ chat, callId }: OutgoingMessage): boolean {
    return this.chats.find(chat)?.record.calls.includes(callId) ?? false;
  }

  /** Context that was gathered before a fence went up must not reach the model after it (P8). */
  #fenceIn(id: string): void {
    this.#outboxes
      .get(id)
      ?.withdraw(new Refusal("CONFLICT", "A fence went up before this message went.", "Send it again."));
    this.#runOf(id)?.forgetSent();
  }

  async #take(message: Incoming, outbox: Outbox, withdrawal: AbortSignal): Promise<void> {
    const { chat: id, text, settings, callId } = message;
    if (this.#wasTaken(message)) return;
    const known = this.chats.find(id)?.record;
    this.#countSend();
    const record = { id, settings, startedAt: known?.startedAt ?? Date.now() };
    const begin = await this.#prepare(message, record, withdrawal);
    withdrawal.throwIfAborted();
    let chat = this.chats.find(id);
    if (!chat) {
      if (known) throw new Refusal("NOT_FOUND", "This chat was deleted.", "Start a new one.");
      this.#countStart();
      chat = this.chats.create({ ...record, settings: outbox.settings });
    }
    chat.accept(callId, text);
    begin(chat);
  }

  /** Runs every check that may refuse the message, and returns a function that then starts it in a chat. */
  async #prepare(
    message: Incoming,
    record: Pick<ChatRecord, "id" | "startedAt" | "settings">,
    signal: AbortSignal,
  ): Promise<(chat: Chat) => void> {
    const { text, settings, page, selection, tab } = message;
    const [, command, args = ""] = COMMAND.exec(text) ?? [];
    if (command !== undefined && command !== "compact") {
      const start = await this.extensions.command(command, settings.agent);
      return (chat) => start(chat, args);
    }
    await this.extensions.agent(settings.agent);
    this.#mustHaveRoom(record.id, command === undefined);
    if (command !== undefined) return (chat) => this.#startRun(chat);

    const { workspace } = this.#services;
    const known = this.chats.find(record.id)?.record;
    const chips = this.#upToDate(message.chips, known);
    const fence = known ? this.chats.fenceOf(known).held() : settings.fence?.map(({ pointer }) => pointer);
    const attached = chips.map(({ pointer }) => pointer);
    const pointers = [...attached, ...workspace.locator.pointersIn(text)];
    const caller = { ...callerOf(record, fence), page, selection, signal };
    const context = await messageContext(workspace, caller, { text, pointers: attached });
    signal.throwIfAborted();
    const { failure } = context.details;
    if (failure) throw Refusal.from(failure);
    const remarks = chips.flatMap(({ queued }) => (queued && workspace.remarks.find(queued.id)) ?? []);
    const content = [
      ...context.content,
      { type: "text" as const, text: messageText(text, chips, remarks, settings.mode) },
    ];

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
        if (state === "sent") workspace.remarks.markHanded(remarks, caller.conversation);
      };
      const holder = SENT + randomUUID();
      for (const pointer of pointers) workspace.anchors.add(holder, pointer);
      const delivery = { content, holder, page, selection, settings, tab, mark };
      if (running) running.waiting.push(delivery);
      else this.#startRun(chat, [delivery]);
    };
  }

  /** A chip of the chat's fence or of the queue means what its anchor holds now, whatever the view last heard. */
  #upToDate(chips: Chip[], chat: ChatRecord | undefined): Chip[] {
    const fenced = chat ? this.chats.fenceOf(chat).anchorsOf(chips) : [];
    const queue = chips.some(({ queued }) => queued) ? this.#services.workspace.remarks.all() : [];
    return chips.map((chip, index) => {
      const anchor = fenced[index] ?? queue.find(({ id }) => id === chip.queued?.id)?.anchor;
      if (anchor?.isLost) throw refusalOf(anchor);
      return anchor ? { ...chip, pointer: anchor.pointer, loss: anchor.loss?.what } : chip;
    });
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
