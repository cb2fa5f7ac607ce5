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
import type { Params } from "../../model/wire/index.ts";
import { messageContext } from "../../tools/context.ts";
import { dispatch } from "../../tools/dispatch.ts";
import { refusalOf } from "../../workspace/pointing/descriptions.ts";
import type { Workspace } from "../../workspace/workspace.ts";
import type { BrowserHost } from "../browser.ts";
import { type Chat, type ChatRecord, conversationOf, Outbox, type Setback } from "./chat.ts";
import { Chats } from "./chats.ts";
import { bindsDrawerReads, Extensions, offeredTools } from "./extensions.ts";
import { GO_ON, messageText } from "./instructions.ts";
import { DRAWER_LIMITS, rateLimit } from "./limits.ts";
import { ModelSetup } from "./model-setup.ts";
import { liveName, paneToday, withMissedRenames, withTodaysNames } from "./renames.ts";
import { causeForPerson } from "./rows.ts";
import { callerOf, type Delivery, Run, type RunServices, STOPPED } from "./run.ts";

interface Incoming extends OutgoingMessage {
  tab: string;
  /** The entry of a message that is sent again. */
  again?: { id: number; state: MessageEntry["state"] };
}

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
        mayRetry: ({ run }) => this.#runs.get(run)?.mayRetry() ?? false,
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
    // A token pasted with a command or a log must reach neither the provider nor the transcript (A6).
    const text = this.#services.workspace.secrets.scrub(message.text.trim());
    await this.#post(id, settings, (outbox, withdrawal) => this.#take({ ...message, text, tab }, outbox, withdrawal));
  }

  /** Their context is gathered anew, so today's mode, fence and model bind them. */
  async retry({ chat: id, ids, callId }: Params<"drawer.retry">, tab: string): Promise<void> {
    await this.#post(id, this.chats.get(id).record.settings, async (outbox, withdrawal) => {
      for (const entry of ids) {
        const message = this.#again(this.chats.get(id), entry);
        if (message) await this.#take({ ...message, tab, callId: `${callId} ${entry}` }, outbox, withdrawal);
      }
    });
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

  async #post(id: string, settings: ChatSettings, take: (outbox: Outbox, withdrawal: AbortSignal) => Promise<void>) {
    const outbox = this.#outboxes.get(id) ?? new Outbox(settings);
    this.#outboxes.set(id, outbox);
    try {
      await outbox.add((withdrawal) => take(outbox, withdrawal));
    } finally {
      if (outbox.isEmpty && this.#outboxes.get(id) === outbox) this.#outboxes.delete(id);
    }
  }

  #again({ timeline, record }: Chat, id: number): Omit<Incoming, "tab" | "callId"> | undefined {
    const { documents, log } = this.#services.workspace;
    const entry = timeline.at(id);
    if (entry?.kind !== "message" || entry.page === undefined)
      throw new Refusal("INVALID", "That cannot be sent again.", "Send it as a new message.");
    const { text, chips: named, state, page, receipt } = withTodaysNames(log, entry);
    if (state === "sent" || state === "waiting") return undefined;
    const paths = [...(page ? [page] : []), ...entry.chips.map(({ pointer }) => pointer.path)];
    const gone = paths.find((path) => {
      const today = liveName(log, path, receipt);
      return today === undefined || !documents.exists(today);
    });
    if (gone) throw new Refusal("NOT_FOUND", `${gone} has been deleted since.`, "Edit the message, and send it anew.");
    const { settings } = record;
    const fence = this.chats.fenceOf(record);
    const anchors = fence.anchorsOf(entry.chips);
    const chips = named.map((chip, index) => ({ ...chip, anchor: anchors[index]?.id }));
    // What was attached before a fence went up must not widen it (P8).
    const beyond = !settings.writesOnly && chips.find((chip) => !chip.queued && !fence.admits(chip));
    if (beyond) {
      const cause = `That message has ${beyond.label} attached, which is outside Only this.`;
      throw new Refusal("OUTSIDE_FENCE", cause, "Turn Only this off, or send a new message.");
    }
    return { chat: record.id, settings, text, chips, ...paneToday(log, entry), again: { id, state } };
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
    const command = message.again ? undefined : await this.#prepareCommand(message);
    const begin = command ?? (await this.#prepare(message, record, withdrawal));
    withdrawal.throwIfAborted();
    let chat = known ? this.chats.get(id) : this.chats.find(id);
    if (!chat) {
      this.#countStart();
      chat = this.chats.create({ ...record, settings: outbox.settings });
    }
    chat.accept(callId, text, command !== undefined);
    begin(chat);
  }

  async #prepareCommand({ chat: id, text, settings }: Incoming): Promise<((chat: Chat) => void) | undefined> {
    const [, command, args = ""] = COMMAND.exec(text) ?? [];
    if (command === undefined) return undefined;
    if (command !== "compact") return this.extensions.command(command, args, settings.agent);
    await this.extensions.agent(settings.agent);
    this.#mustHaveRoom(id, false);
    return (chat) => this.#startRun(chat);
  }

  /** Runs every check that may refuse the message, and returns a function that then starts it in a chat. */
  async #prepare(
    message: Incoming,
    record: Pick<ChatRecord, "id" | "startedAt" | "settings">,
    signal: AbortSignal,
  ): Promise<(chat: Chat) => void> {
    const { text, settings, tab, again } = message;
    await this.extensions.agent(settings.agent);
    this.#mustHaveRoom(record.id, true);

    const { workspace } = this.#services;
    const known = this.chats.find(record.id)?.record;
    const current = { ...message, chips: this.#upToDate(message.chips, known) };
    const { page, selection, chips } = withMissedRenames(workspace, current);
    const fence = known ? this.chats.fenceOf(known).held() : settings.fence?.map(({ pointer }) => pointer);
    const attached = chips.map(({ pointer }) => pointer);
    const pointers = [...attached, ...workspace.locator.pointersIn(text)];
    const caller = { ...callerOf(record, fence), page, selection, signal };
    const isBegun = again?.state === "unfinished";
    const said = isBegun ? { text: GO_ON, pointers: [] } : { text, pointers: attached };
    const news = this.#newsFor(record, chips);
    const remarks = chips.flatMap(({ queued }) => (queued && workspace.remarks.find(queued.id)) ?? []);
    const context = await messageContext(workspace, caller, { ...said, remarks });
    signal.throwIfAborted();
    const { failure, receipt } = context.details;
    if (failure) throw new Refusal(failure.code, causeForPerson(failure), "Change what is attached, and send again.");
    const content = [
      ...context.content,
      { type: "text" as const, text: messageText(said.text, isBegun ? [] : chips, remarks, settings.mode) },
    ];

    return (chat) => {
      const running = this.#runOf(record.id);
      const pane = { page, selection, receipt };
      const waitsForRun =
        running && ![...running.waiting, { ...pane, settings }].every((each) => running.canTake(each));
      const entry: MessageEntry = {
        kind: "message",
        text,
        chips,
        ...pane,
        state: running ? "waiting" : "sent",
        waitsForRun,
      };
      if (again) chat.timeline.update(again.id, entry);
      const id = again?.id ?? chat.timeline.add(entry).id;
      const onSent = () => {
        if (running) chat.timeline.update<MessageEntry>(id, { state: "sent" });
        workspace.remarks.markHanded(remarks, caller.conversation);
      };
      const holder = SENT + randomUUID();
      for (const pointer of pointers) workspace.anchors.add(holder, pointer);
      const setback: Setback = { entry: id, state: isBegun ? "unfinished" : "unanswered", news };
      const delivery = { content, holder, ...pane, settings, tab, setback, onSent };
      if (running) running.hold([delivery]);
      else this.#startRun(chat, [delivery]);
    };
  }

  /** What a message is about to tell the model for the first time. */
  #newsFor(record: Pick<ChatRecord, "id" | "startedAt">, chips: Chip[]): Setback["news"] {
    const { log, queue, reviews } = this.#services.workspace;
    const judged = reviews.open().filter(({ conversation, verdict }) => verdict && conversation.id === record.id);
    const carried = [
      ...chips.flatMap(({ queued }) => queued?.id ?? []),
      ...judged.flatMap(({ verdict }) => verdict?.remarks ?? []),
    ];
    const queued = carried.length > 0 ? queue.waiting().map(({ id }) => id) : [];
    return {
      toldAt: log.receipts.bookmark(conversationOf(record), "told_at"),
      reviews: judged.map(({ id }) => id),
      remarks: queued.filter((id) => carried.includes(id)),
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
    if (rest.length > 0) run.hold(rest);
    this.#runs.set(run.id, run);
    void run.start(first);
  }

  #runOf(chat: string): Run | undefined {
    return [...this.#runs.values()].find((run) => run.chat.record.id === chat);
  }
}
