import type { Audience } from "../../agent/extension-host.ts";
import { Refusal } from "../../model/errors.ts";
import type { Conversation, ReceiptId } from "../../model/receipt.ts";
import type {
  Answer,
  ChatSettings,
  ChatStatus,
  ChatSummary,
  MessageEntry,
  NoticeEntry,
  Question,
  QuestionEntry,
} from "../../model/wire/drawer.ts";
import type { Workspace } from "../../workspace/workspace.ts";
import type { Timeline } from "./timeline.ts";

const TITLE_LENGTH = 60;
const REMEMBERED_CALLS = 8;

/** What becomes of a message if its run gets no further. */
export interface Setback {
  entry: number;
  state: MessageEntry["state"];
  /** What it told the model must then be told again: the changes since this receipt, reviews' verdicts, and remarks. */
  news?: { toldAt: ReceiptId; reviews: string[]; remarks: number[] };
}

export interface ChatRecord extends Omit<ChatSummary, "status"> {
  startedAt: number;
  /** The last few messages' call ids, so that one sent again after a reconnection is not run twice (W6). */
  calls: string[];
  /** By the person, or after a message that was no command. */
  isNamed?: boolean;
  /** The run under way, for the next daemon to close if this one is killed. */
  run?: { after: ReceiptId; setbacks: Setback[] };
}

/** Something that Stop ends: a run or a command. */
export interface Task {
  status: ChatStatus;
  stop(): void;
}

export const conversationOf = ({ id, startedAt }: Pick<ChatRecord, "id" | "startedAt">): Conversation => ({
  id,
  kind: "drawer",
  client: "drawer",
  startedAt,
});

/** One loaded conversation: its settings, its timeline, and what is under way in it. */
export class Chat {
  readonly record: ChatRecord;
  readonly timeline: Timeline;
  /** Pi's own record of the conversation. */
  readonly transcriptFile: string;
  readonly #onChange: () => void;
  readonly #tasks = new Set<Task>();
  readonly #questions = new Map<number, { question: Question; settle(answer: Answer): void }>();

  constructor(record: ChatRecord, timeline: Timeline, transcriptFile: string, onChange: () => void) {
    this.record = record;
    this.timeline = timeline;
    this.transcriptFile = transcriptFile;
    this.#onChange = onChange;
  }

  get status(): ChatStatus {
    return this.#questions.size > 0 ? "asking" : ([...this.#tasks][0]?.status ?? "idle");
  }

  configure(settings: ChatSettings): void {
    this.record.settings = settings;
    this.#onChange();
  }

  /** The first message names the chat, unless it was only a command. */
  accept(callId: string, text: string, isCommand = false): void {
    const { title, calls, isNamed } = this.record;
    if (title === "" || (title.startsWith("/") && !isNamed && !isCommand)) {
      this.record.title = titleOf(text.replace(/\w+:\/\/\S+/g, "link"));
      this.record.isNamed = !isCommand;
    }
    this.record.calls = [...calls, callId].slice(-REMEMBERED_CALLS);
    this.record.updatedAt = Date.now();
    this.#onChange();
  }

  rename(title: string): void {
    if (title.trim() === "") throw new Refusal("INVALID", "A chat needs a name.");
    Object.assign(this.record, { title: titleOf(title), isNamed: true });
    this.#onChange();
  }

  noteRun(run: ChatRecord["run"]): void {
    this.record.run = run;
    this.#onChange();
  }

  setBack(setbacks: Setback[], { log, reviews, remarks }: Pick<Workspace, "log" | "reviews" | "remarks">): void {
    for (const { entry, state, news } of setbacks) {
      this.timeline.update<MessageEntry>(entry, { state });
      if (!news) continue;
      log.receipts.untell(this.record.id, news.toldAt);
      for (const id of news.reviews) reviews.unhand(id);
      for (const id of news.remarks) {
        const { handing, closedAt } = remarks.find(id) ?? {};
        if (handing?.to.id === this.record.id && !closedAt) remarks.resend(id);
      }
    }
  }

  spend(dollars: number): void {
    this.record.dollars += dollars;
    if (dollars > 0) this.#onChange();
  }

  /** Also to say that a task's status has changed. */
  track(task: Task): void {
    this.#tasks.add(task);
    this.#onChange();
  }

  untrack(task: Task): void {
    if (this.#tasks.delete(task)) this.#onChange();
  }

  stop(): void {
    for (const task of [...this.#tasks]) task.stop();
  }

  notify(notice: Omit<NoticeEntry, "kind">): void {
    this.timeline.add({ kind: "notice", ...notice });
  }

  /** Shows a card, which `signal` cancels. */
  ask(question: Question, signal: AbortSignal, source?: string): Promise<Answer> {
    if (signal.aborted) return Promise.resolve(undefined);
    const card = this.timeline.add<QuestionEntry>({ kind: "question", question, source, state: "open" });
    return new Promise((resolve) => {
      const cancel = () => settle(undefined);
      const settle = (answer: Answer) => {
        signal.removeEventListener("abort", cancel);
        this.#questions.delete(card.id);
        card.update({ state: answer === undefined ? "cancelled" : "answered", answer });
        this.#onChange();
        resolve(answer);
      };
      signal.addEventListener("abort", cancel);
      this.#questions.set(card.id, { question, settle });
      this.#onChange();
    });
  }

  /** A later answer, from this tab or another, finds the card closed and does nothing. */
  answer(id: number, answer: Answer): void {
    const open = this.#questions.get(id);
    if (!open) return;
    if (!fits(open.question, answer)) throw new Refusal("INVALID", "That is not an answer to this question.");
    open.settle(answer);
  }

  audience(signal: AbortSignal, source: string): Audience {
    return {
      signal,
      ui: {
        ask: (question) => this.ask(question, signal, source),
        notify: (text, level) => this.notify({ level, text, source }),
      },
    };
  }
}

function titleOf(text: string): string {
  const words = text.trim().replace(/\s+/g, " ");
  return words.length > TITLE_LENGTH ? `${words.slice(0, TITLE_LENGTH).toWellFormed()}…` : words;
}

function fits(question: Question, answer: Answer): boolean {
  if (answer === undefined) return true;
  if (question.type === "confirm") return typeof answer === "boolean";
  return typeof answer === "string" && (question.type === "input" || question.options.includes(answer));
}

/**
 * One chat's messages that are still being prepared. That can take seconds, in which the person may press Stop or change
 * a setting, and the chat may not exist yet.
 */
export class Outbox {
  /** The latest, which a message's own must not overrule. */
  settings: ChatSettings;
  readonly #open = new Set<AbortController>();
  #last: Promise<unknown> = Promise.resolve();

  constructor(settings: ChatSettings) {
    this.settings = settings;
  }

  get isEmpty(): boolean {
    return this.#open.size === 0;
  }

  /** Takes messages one at a time, in the order in which they came. */
  add(take: (withdrawal: AbortSignal) => Promise<void>): Promise<void> {
    const withdrawer = new AbortController();
    this.#open.add(withdrawer);
    const taking = this.#last.then(() => take(withdrawer.signal)).finally(() => this.#open.delete(withdrawer));
    this.#last = taking.catch(() => {});
    return taking;
  }

  withdraw(reason: Refusal): void {
    for (const withdrawer of this.#open) withdrawer.abort(reason);
  }
}
