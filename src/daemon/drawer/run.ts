import { randomUUID } from "node:crypto";
import { isDeepStrictEqual } from "node:util";
import type { Content, RunEvent, RunOutcome, SessionSetup, ToolOutcome } from "../../agent/protocol.ts";
import type { AgentProcess } from "../../agent/supervisor.ts";
import { Refusal, toFailure } from "../../model/errors.ts";
import type { Receipt, ReceiptId } from "../../model/receipt.ts";
import { counted } from "../../model/text.ts";
import type { ToolResult } from "../../model/tool.ts";
import type { ChatSettings, ChatStatus, NoticeEntry, OutgoingMessage } from "../../model/wire/drawer.ts";
import { type Caller, dispatch, type Host } from "../../tools/dispatch.ts";
import { heldBy } from "../../workspace/anchors/anchors.ts";
import type { Workspace } from "../../workspace/workspace.ts";
import { type Chat, type ChatRecord, conversationOf, type Setback, type Task } from "./chat.ts";
import { ChatFence } from "./chat-fence.ts";
import { type Extensions, offeredTools, ownTools } from "./extensions.ts";
import { instructionsWith } from "./instructions.ts";
import { DRAWER_LIMITS } from "./limits.ts";
import { Progress } from "./progress.ts";
import { paneToday } from "./renames.ts";
import { changesEntry, finishedRow, runningRow } from "./rows.ts";
import { SilenceTimer } from "./silence.ts";

export interface RunServices {
  workspace: Workspace;
  /** Opens boards in the tab that sent the message, where another agent would start a browser. */
  hostFor(tab: string): Host;
  agent: AgentProcess;
  extensions: Extensions;
  countToolCall(): void;
}

/** A message with its context, on its way to the model. */
export interface Delivery extends Pick<OutgoingMessage, "page" | "selection" | "settings"> {
  tab: string;
  content: Content;
  /** The holder of the anchors to its chips and links, which the model may read even beyond a fence (P8). */
  holder: string;
  /** Of its context, and so of the moment at which `page` had that name. */
  receipt?: ReceiptId;
  /** For when the model does not take it up. */
  setback: Setback;
  onSent(): void;
}

const STUCK_MS = 20_000;

type Ending = { as: "done" } | { as: "stopped" } | { as: "failed"; notice: Omit<NoticeEntry, "kind" | "level"> };

const SILENT = `The model sent nothing for ${DRAWER_LIMITS.longestSilenceMs / 60_000} minutes, so the request was ended.`;
const EMPTY = "The model sent an empty reply. Send again, or pick another model.";

const modelFailure = (text: string): Ending => ({ as: "failed", notice: { text, aboutModel: true } });

export const STOPPED = new Refusal("READ_ONLY", "This conversation was stopped or has expired, so nothing was done.");

export const callerOf = (
  record: Pick<ChatRecord, "id" | "startedAt" | "settings">,
  fence: Caller["fence"],
): Caller => ({
  conversation: conversationOf(record),
  plan: record.settings.mode === "plan",
  fence,
  writesOnly: record.settings.writesOnly,
});

/** The agent's work on a message, from its sending to the last reply. Once it has ended, nothing acts in its name. */
export class Run implements Task {
  readonly id = randomUUID();
  readonly chat: Chat;
  status: ChatStatus = "working";
  readonly #services: RunServices;
  readonly #onEnd: (unsent: Delivery[]) => void;
  readonly #settings: ChatSettings;
  readonly #stopper = new AbortController();
  readonly #changes: Receipt[] = [];
  readonly #progress: Progress<Delivery>;
  /** The latest message. All that join a run have the same page. */
  #current?: Delivery;
  /** Where the latest reply starts in the timeline, and whether it had any words. */
  #reply = { from: 0, isOver: true, hasWords: false };
  readonly #silence = new SilenceTimer(
    () => this.#show("silent"),
    () => this.#interrupt(modelFailure(`${SILENT} Send again, or test the connection under Models.`)),
  );
  readonly #sent: string[] = [];
  #stuckTimer?: NodeJS.Timeout;
  #turns = 0;
  #dollars = 0;

  constructor(services: RunServices, chat: Chat, onEnd: (unsent: Delivery[]) => void) {
    this.#services = services;
    this.chat = chat;
    this.#settings = chat.record.settings;
    this.#onEnd = onEnd;
    this.#progress = new Progress(chat, services.workspace.log.receipts.lastId());
  }

  get waiting(): Delivery[] {
    return this.#progress.waiting;
  }

  hold(deliveries: Delivery[]): void {
    this.#progress.hold(deliveries);
  }

  /** With no message it compacts the conversation. Never rejects. */
  async start(delivery?: Delivery): Promise<void> {
    const { agent } = this.#services;
    this.chat.track(this);
    try {
      this.#progress.save();
      const message = delivery && this.#deliver(delivery);
      const setup = await this.#setup();
      if (this.#isOver) return;
      this.#silence.restart();
      this.#finish(await agent.call("run", { run: this.id, setup, message }));
    } catch (error) {
      const nextStep = error === agent.lastCrash ? " The chat is kept, and your next message restarts it." : "";
      this.#end({ as: "failed", notice: { text: toFailure(error).message + nextStep } });
    } finally {
      clearTimeout(this.#stuckTimer);
    }
  }

  stop(): void {
    this.#interrupt({ as: "stopped" });
  }

  /** A message from another page waits for the next run, since "this page" must not change under a request. */
  canTake({
    settings,
    page,
    selection,
    receipt,
  }: Pick<Delivery, "settings" | "page" | "selection" | "receipt">): boolean {
    const { log } = this.#services.workspace;
    return (
      settings.model === this.#settings.model &&
      settings.agent === this.#settings.agent &&
      isDeepStrictEqual(paneToday(log, { page, selection, receipt }), paneToday(log, this.#current ?? {}))
    );
  }

  /** A new fence is not widened by what was sent before it, whether that has reached the model or still waits. */
  forgetSent(): void {
    this.#release(this.#sent.splice(0));
    this.#dropWaiting();
  }

  handle(event: RunEvent): void {
    const { chat } = this;
    this.#silence.restart();
    if (this.status === "silent") this.#show("working");
    switch (event.type) {
      case "text":
        this.#openReply();
        this.#reply.hasWords ||= event.kind === "answer" && event.text.trim() !== "";
        chat.timeline.stream(event.kind, event.text);
        break;
      case "status":
        this.#show(event.status);
        break;
      case "discarded":
        chat.timeline.discardStreams(this.#reply.from);
        break;
      case "warning":
        chat.notify({ level: "warning", text: event.text });
        break;
      case "replied":
        this.#openReply();
        this.#reply.isOver = true;
        this.#turns++;
        chat.timeline.endStream(event.ending === "failed" ? "cut" : "done");
        this.#spend(event.dollars);
        if (event.ending === "whole" || event.ending === "truncated") this.#progress.takeUp();
        if (event.ending === "truncated") {
          chat.notify({ level: "warning", text: "The answer reached the model's length limit. Ask it to go on." });
        }
        break;
      case "compacted":
        this.#spend(event.dollars);
        chat.notify({ level: "info", text: "Earlier messages were summarised to make room." });
        break;
      case "rejected":
        this.#record(event.name, event.args, () => this.#reject(event)).catch(console.error);
        break;
    }
  }

  async callTool(name: string, args: unknown): Promise<ToolOutcome> {
    // The wait for a tool, or for the person's answer to its card, is not the provider's.
    this.#silence.stop();
    const { content, isError } = await this.#record(name, args, async () => {
      this.#services.countToolCall();
      if (ownTools.some((tool) => tool.name === name)) return this.#dispatch({ tool: name, args });
      const extra = await this.#services.extensions.tool(name, { chat: this.chat, agent: this.#settings.agent });
      if (!extra) throw new Refusal("NOT_FOUND", `${name} has changed, or is no longer trusted.`, "Tell the person.");
      return this.#dispatch({ tool: name, args, extra });
    });
    if (!this.#isOver) this.#silence.restart();
    return { content, isError };
  }

  nextTurn(wantsMore: boolean): { end: boolean; messages: Content[] } {
    const limit = this.#limitReached();
    if (limit) {
      const text = `Stopped at the budget of ${limit}. Send a message to go on, or raise the budget.`;
      if (wantsMore) this.chat.notify({ level: "warning", text });
      return { end: true, messages: [] };
    }
    const joining = this.waiting.findIndex((delivery) => !this.canTake(delivery));
    const messages = this.waiting.splice(0, joining < 0 ? Infinity : joining).map((next) => this.#deliver(next));
    if (!wantsMore && messages.length === 0 && !this.#reply.hasWords && this.#progress.unanswered.length === 0)
      this.chat.notify({ level: "info", text: "The model ended without an answer." });
    return { end: false, messages };
  }

  /** A request that failed was a turn too. */
  mayRetry(): boolean {
    return this.#limitReached() === undefined;
  }

  get #isOver(): boolean {
    return this.#stopper.signal.aborted;
  }

  #limitReached(): string | undefined {
    const { turns, dollars } = this.chat.record.settings.budget;
    if (this.#turns >= turns) return counted(turns, "turn");
    return this.#dollars >= dollars ? `$${dollars}` : undefined;
  }

  #show(status: ChatStatus): void {
    if (this.status === status) return;
    this.status = status;
    this.chat.track(this);
  }

  #openReply(): void {
    if (this.#reply.isOver) this.#reply = { from: this.chat.timeline.length, isOver: false, hasWords: false };
  }

  #deliver(delivery: Delivery): Content {
    this.#current = delivery;
    this.#sent.push(delivery.holder);
    this.#progress.deliver(delivery);
    delivery.onSent();
    return delivery.content;
  }

  #finish({ failure, isTooLarge }: RunOutcome): void {
    if (this.#isOver) return;
    if (failure === undefined) this.#end(this.#progress.unanswered.length > 0 ? modelFailure(EMPTY) : { as: "done" });
    else if (this.#current && !isTooLarge) this.#end(modelFailure(failure));
    else {
      for (const { setback, tab } of this.#progress.unanswered) this.#handBack(setback, tab);
      this.#end({ as: "failed", notice: { text: failure, retry: [] } });
    }
  }

  #handBack({ entry: id, state }: Setback, tab: string): void {
    const entry = this.chat.timeline.at(id);
    if (entry?.kind !== "message" || state !== "unanswered") return;
    const { text, chips } = entry;
    this.#services.workspace.events.emit("drawer.returned", { chat: this.chat.record.id, text, chips }, tab);
  }

  #interrupt(ending: Ending): void {
    const { agent } = this.#services;
    const { pid } = agent;
    agent.tell("stop", { run: this.id });
    // A child that never winds this run down would hold up the chat's next one for ever.
    const restart = () => agent.pid === pid && agent.kill("The agent's process was stuck, and was ended. Send again.");
    this.#stuckTimer = setTimeout(restart, STUCK_MS).unref();
    // The child keeps a reply that it is told to break off, and so the message too.
    if (!this.#reply.isOver) this.#progress.takeUp();
    this.#end(ending);
  }

  async #setup(): Promise<SessionSetup> {
    const { workspace, extensions } = this.#services;
    const agent = await extensions.agent(this.#settings.agent);
    const offers = await offeredTools(workspace.fence, extensions, this.#settings);
    return {
      chat: this.chat.record.id,
      file: this.chat.transcriptFile,
      model: this.#settings.model ?? agent?.model ?? null,
      instructions: instructionsWith(agent?.instructions),
      tools: offers.filter(({ withheld }) => !withheld),
    };
  }

  async #reject({ name, args, reason }: Extract<RunEvent, { type: "rejected" }>): Promise<ToolResult> {
    const { workspace, extensions, countToolCall } = this.#services;
    countToolCall();
    const offer = (await offeredTools(workspace.fence, extensions, this.#settings)).find((tool) => tool.name === name);
    if (!offer) throw new Refusal("NOT_FOUND", `The drawer has no tool named ${name}.`);
    if (!offer.withheld) throw new Refusal("INVALID", reason);
    const refusal =
      this.#settings.mode === "plan"
        ? new Refusal("READ_ONLY", `${name} is withheld in Plan mode.`)
        : new Refusal("OUTSIDE_FENCE", `${name} is withheld under a fence.`);
    return this.#dispatch({ tool: name, args, refusal });
  }

  /** Gives a call its row and, whatever becomes of it, its receipt. */
  async #record(name: string, args: unknown, call: () => Promise<ToolResult>): Promise<ToolResult> {
    const { workspace } = this.#services;
    const { signal } = this.#stopper;
    const running = runningRow(name, args, workspace.access.roots());
    const row = this.chat.timeline.add(running);
    const markStopped = () => row.update({ state: "stopped" });
    signal.addEventListener("abort", markStopped);
    const result = await call().catch((error) =>
      this.#dispatch({ tool: name, args, refusal: Refusal.from(toFailure(error)) }),
    );
    signal.removeEventListener("abort", markStopped);
    const receipt =
      result.details.receipt === undefined ? undefined : workspace.log.receipts.get(result.details.receipt);
    if (receipt?.changes.length) this.#changes.push(receipt);
    // A write that Stop came too late for must still be shown, with its Undo.
    if (!this.#isOver || receipt?.changes.length)
      row.update(finishedRow(running, result, receipt, this.chat.record.settings.mode));
    if (this.#isOver) this.#showChanges();
    return result;
  }

  #dispatch(call: Omit<Parameters<typeof dispatch>[1], "caller" | "host">): Promise<ToolResult> {
    const { workspace } = this.#services;
    const host = this.#services.hostFor(this.#current?.tab ?? "");
    const { signal } = this.#stopper;
    const caller: Caller = {
      ...this.#caller(),
      ...paneToday(workspace.log, this.#current ?? {}),
      signal,
      confirm: async (title, message) => {
        const isAgreed = (await this.chat.ask({ type: "confirm", title, message }, signal)) === true;
        // The card may have been open for long, and the mode or the fence changed meanwhile.
        Object.assign(caller, this.#caller());
        return isAgreed;
      },
    };
    return dispatch(workspace, { ...call, caller, host, ...(this.#isOver && { refusal: STOPPED }) });
  }

  #caller(): Caller {
    const { anchors } = this.#services.workspace;
    const { record } = this.chat;
    const fence = new ChatFence(anchors, record.id, record.settings.fence).held();
    return { ...callerOf(record, fence), sent: this.#sent.flatMap((holder) => heldBy(anchors.of(holder))) };
  }

  #release(holders: string[]): void {
    const { anchors, background } = this.#services.workspace;
    for (const holder of holders) background.run(() => anchors.release(holder));
  }

  #dropWaiting(): void {
    this.#release(this.waiting.map(({ holder }) => holder));
    this.chat.setBack(this.#progress.dropWaiting(), this.#services.workspace);
  }

  #spend(dollars: number): void {
    this.#dollars += dollars;
    this.chat.spend(dollars);
  }

  #showChanges(): void {
    if (this.#changes.length > 0)
      this.chat.timeline.add(changesEntry(this.#services.workspace.log, this.#changes.splice(0)));
  }

  #end(ending: Ending): void {
    if (this.#isOver) return;
    const { chat } = this;
    this.#stopper.abort();
    this.#silence.stop();
    const setbacks = this.#progress.setbacks(ending.as === "failed");
    chat.setBack(setbacks, this.#services.workspace);
    const retry = [...setbacks, ...this.waiting.map(({ setback }) => setback)].map(({ entry }) => entry);
    const cut = chat.timeline.endStream(ending.as === "done" ? "done" : "stopped");
    if (ending.as === "stopped" && cut !== "answer") chat.notify({ level: "info", text: "Stopped" });
    if (ending.as === "failed") chat.notify({ level: "error", retry, ...ending.notice });
    this.#showChanges();
    if (ending.as !== "done") this.#dropWaiting();
    this.#release(this.#sent.splice(0));
    chat.noteRun(undefined);
    const { background, remarks, tree } = this.#services.workspace;
    background.run(() => remarks.endTurn(chat.record.id));
    void tree.recheck();
    this.#onEnd(this.waiting);
    chat.untrack(this);
  }
}
