import { randomUUID } from "node:crypto";
import type { Content, RunEvent, SessionSetup, ToolOutcome } from "../../agent/protocol.ts";
import type { AgentProcess } from "../../agent/supervisor.ts";
import { Refusal, toFailure } from "../../model/errors.ts";
import type { Receipt } from "../../model/receipt.ts";
import type { ToolResult } from "../../model/tool.ts";
import type { ChatSettings, ChatStatus, MessageEntry, NoticeEntry, OutgoingMessage } from "../../model/wire/drawer.ts";
import { type Caller, dispatch, type Host } from "../../tools/dispatch.ts";
import { heldBy } from "../../workspace/anchors/anchors.ts";
import type { Workspace } from "../../workspace/workspace.ts";
import { type Chat, type ChatRecord, conversationOf, type Task } from "./chat.ts";
import { ChatFence } from "./chat-fence.ts";
import { type Extensions, offeredTools, ownTools } from "./extensions.ts";
import { instructionsWith } from "./instructions.ts";
import { changesEntry, finishedRow, runningRow } from "./timeline.ts";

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
  mark(state: MessageEntry["state"]): void;
}

const STUCK_MS = 20_000;

type Ending = { as: "done" } | { as: "stopped" } | { as: "failed"; notice: Omit<NoticeEntry, "kind" | "level"> };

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
  /** Sent meanwhile. They join the run after its current turn, or else start the next. */
  readonly waiting: Delivery[] = [];
  status: ChatStatus = "working";
  readonly #services: RunServices;
  readonly #onEnd: (unsent: Delivery[]) => void;
  readonly #settings: ChatSettings;
  readonly #stopper = new AbortController();
  readonly #changes: Receipt[] = [];
  #pane: Pick<Delivery, "page" | "selection"> = { page: null, selection: null };
  #tab = "";
  readonly #sent: string[] = [];
  #stuckTimer?: NodeJS.Timeout;
  #turns = 0;
  #dollars = 0;

  constructor(services: RunServices, chat: Chat, onEnd: (unsent: Delivery[]) => void) {
    this.#services = services;
    this.chat = chat;
    this.#settings = chat.record.settings;
    this.#onEnd = onEnd;
  }

  /** With no message it compacts the conversation. Never rejects. */
  async start(delivery?: Delivery): Promise<void> {
    const { agent } = this.#services;
    this.chat.track(this);
    try {
      const message = delivery && this.#deliver(delivery);
      const setup = await this.#setup();
      if (this.#isOver) return;
      const { failure } = await agent.call("run", { run: this.id, setup, message });
      this.#end(failure ? { as: "failed", notice: { text: failure, aboutModel: !!delivery } } : { as: "done" });
    } catch (error) {
      const nextStep = error === agent.lastCrash ? " The chat is kept, and your next message restarts it." : "";
      this.#end({ as: "failed", notice: { text: toFailure(error).message + nextStep } });
    } finally {
      clearTimeout(this.#stuckTimer);
    }
  }

  stop(): void {
    const { agent } = this.#services;
    const { pid } = agent;
    agent.tell("stop", { run: this.id });
    // A child that never winds this run down would hold up the chat's next one for ever.
    const restart = () => agent.pid === pid && agent.kill("The agent's process was stuck, and was ended. Send again.");
    this.#stuckTimer = setTimeout(restart, STUCK_MS).unref();
    this.#end({ as: "stopped" });
  }

  /** A new fence is not widened by what was sent before it, whether that has reached the model or still waits. */
  forgetSent(): void {
    this.#release(this.#sent.splice(0));
    this.#dropWaiting();
  }

  handle(event: RunEvent): void {
    const { chat } = this;
    switch (event.type) {
      case "text":
        chat.timeline.stream(event.kind, event.text);
        break;
      case "status":
        if (this.status === event.status) break;
        this.status = event.status;
        chat.track(this);
        break;
      case "replied":
        chat.timeline.endStream(event.ending === "failed" ? "stopped" : "done");
        this.#spend(event.dollars);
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
    const { content, isError } = await this.#record(name, args, async () => {
      this.#services.countToolCall();
      if (ownTools.some((tool) => tool.name === name)) return this.#dispatch({ tool: name, args });
      const extra = await this.#services.extensions.tool(name, { chat: this.chat, agent: this.#settings.agent });
      if (!extra) throw new Refusal("NOT_FOUND", `${name} has changed, or is no longer trusted.`, "Tell the person.");
      return this.#dispatch({ tool: name, args, extra });
    });
    return { content, isError };
  }

  nextTurn(wantsMore: boolean): { end: boolean; messages: Content[] } {
    const { budget } = this.chat.record.settings;
    this.#turns++;
    if (this.#turns >= budget.turns || this.#dollars >= budget.dollars) {
      const limit =
        this.#turns >= budget.turns ? `${budget.turns} turn${budget.turns === 1 ? "" : "s"}` : `$${budget.dollars}`;
      const text = `Stopped at the budget of ${limit}. Send a message to go on, or raise the budget.`;
      if (wantsMore) this.chat.notify({ level: "warning", text });
      return { end: true, messages: [] };
    }
    const { model, agent } = this.#settings;
    const canJoin = this.waiting.every(({ settings }) => settings.model === model && settings.agent === agent);
    return { end: false, messages: canJoin ? this.waiting.splice(0).map((delivery) => this.#deliver(delivery)) : [] };
  }

  get #isOver(): boolean {
    return this.#stopper.signal.aborted;
  }

  #deliver({ content, holder, page, selection, tab, mark }: Delivery): Content {
    this.#tab = tab;
    this.#pane = { page, selection };
    this.#sent.push(holder);
    mark("sent");
    return content;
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
    const code = this.#settings.mode === "plan" ? "READ_ONLY" : "OUTSIDE_FENCE";
    return this.#dispatch({
      tool: name,
      args,
      refusal: new Refusal(code, `${name} is withheld in Plan mode and under a fence.`),
    });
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
    if (!this.#isOver || receipt?.changes.length) row.update(finishedRow(running, result, receipt));
    if (this.#isOver) this.#showChanges();
    return result;
  }

  #dispatch(call: Omit<Parameters<typeof dispatch>[1], "caller" | "host">): Promise<ToolResult> {
    const { workspace } = this.#services;
    const host = this.#services.hostFor(this.#tab);
    const { signal } = this.#stopper;
    const caller: Caller = {
      ...this.#caller(),
      ...this.#pane,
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
    const unsent = this.waiting.splice(0);
    for (const { mark } of unsent) mark("unsent");
    this.#release(unsent.map(({ holder }) => holder));
  }

  #spend(dollars: number): void {
    this.#dollars += dollars;
    this.chat.spend(dollars);
  }

  #showChanges(): void {
    if (this.#changes.length > 0) this.chat.timeline.add(changesEntry(this.#changes.splice(0)));
  }

  #end(ending: Ending): void {
    if (this.#isOver) return;
    const { chat } = this;
    this.#stopper.abort();
    const cut = chat.timeline.endStream(ending.as === "done" ? "done" : "stopped");
    if (ending.as === "stopped" && cut !== "answer") chat.notify({ level: "info", text: "Stopped" });
    if (ending.as === "failed") chat.notify({ level: "error", ...ending.notice });
    this.#showChanges();
    if (ending.as !== "done") this.#dropWaiting();
    this.#release(this.#sent.splice(0));
    this.#onEnd(this.waiting);
    chat.untrack(this);
  }
}
