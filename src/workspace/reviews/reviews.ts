import { randomUUID } from "node:crypto";
import { afterMove, CHANGES, type DocumentPath } from "../../model/document.ts";
import { Refusal } from "../../model/errors.ts";
import { kindOfPath } from "../../model/kinds.ts";
import { isPlanCopy } from "../../model/own-tools.ts";
import type { Conversation, ReceiptId } from "../../model/receipt.ts";
import { Signal } from "../../model/signal.ts";
import type { Decision, OpenReview } from "../../model/wire/reviews.ts";
import type { Background, EventBus } from "../events.ts";
import type { Queue } from "../pointing/queue.ts";
import type { Remarks } from "../pointing/remarks.ts";
import type { Records } from "../state/records.ts";
import { type Sight, Subject, type SubjectParts } from "./subject.ts";

interface Parts extends SubjectParts {
  background: Background;
  events: EventBus;
  queue: Queue;
  records: Records;
  remarks: Remarks;
}

export interface Verdict extends Sight {
  decision: Decision;
  note: string;
  /** The queued remarks that go with it. */
  remarks: number[];
  callId: string;
}

export interface ReviewRequest extends Omit<OpenReview, "version" | "isAwaited" | "decision" | "plan"> {
  askedAt: number;
  /** History's last, when it was asked for. */
  receipt: ReceiptId;
  /** The step at which the round before it was judged. */
  since?: number;
  /** The last call that waited, and when it must answer. Its retry after a restart keeps that time. */
  call: { id?: string; until: number };
  verdict?: Verdict;
  /** `text` is as its client gave it, and `key` names that giving. */
  plan?: OpenReview["plan"] & { key: string; text: string };
  /** Its agent has had the verdict. It is kept as the start of the next round. */
  isHanded?: boolean;
}

/** Why a call stopped waiting. A list is the remarks of a Send, and `replaced` a later call for the same review. */
export type WaitEnd = "decided" | number[] | "replaced" | "stopped" | "nothing";

/** Codex gives a call up after 300 seconds. */
export const LONGEST_CALL_MS = 280_000;

/** What a round opens on. The source of a mock-up or a drawing says little of how it looks, so that stays a click away. */
export const viewOf = ({ base, path }: ReviewRequest): DocumentPath =>
  path === undefined || (base && !["html", "drawing"].includes(kindOfPath(path))) ? CHANGES : path;

const SCOPE = "reviews";
const MOST_OPEN = 50;
const HANDED_KEPT = 200;

/** The requests that wait for a verdict. Each is stored before it is shown, and a verdict before it is handed on. */
export class Reviews {
  /** Told at once, unlike the views. */
  readonly stored = new Signal<[]>();
  readonly #parts: Parts;
  readonly #waiting = new Map<string, (why: WaitEnd) => void>();
  /** The documents that views were last told are under review. */
  #shown = new Set<DocumentPath | undefined>();
  #isAnnouncing = false;
  #released: WaitEnd | undefined;

  constructor(parts: Parts) {
    this.#parts = parts;
    parts.documents.announcer.changed.on((path) => this.#shown.has(path) && this.#changed());
    parts.events.on("document.moved", ({ from, to }) => {
      for (const review of this.#all()) {
        const path = review.path && afterMove(review.path, from, to);
        const base = review.base?.kind === "round" ? { ...review.base, path } : review.base;
        if (path !== review.path) this.#store({ ...review, path, base });
      }
    });
  }

  /** Oldest first. */
  open(): ReviewRequest[] {
    return this.#all().filter(({ isHanded }) => !isHanded);
  }

  find(id: string): ReviewRequest | undefined {
    return this.#parts.records.get(SCOPE, id);
  }

  plansOf(conversation: string): ReviewRequest[] {
    return this.open().filter((review) => review.plan && review.conversation.id === conversation);
  }

  /** The copy of the conversation's last plan, unless that was approved: its next one is then another round of it. */
  planUnderWay(conversation: string): DocumentPath | undefined {
    const last = this.#all().findLast((each) => each.conversation.id === conversation && isPlanCopy(each.path ?? ""));
    return last?.verdict?.decision === "approved" ? undefined : last?.path;
  }

  subjectOf({ conversation, path }: Pick<ReviewRequest, "conversation" | "path">): Subject {
    return new Subject(this.#parts, conversation, path);
  }

  list(): OpenReview[] {
    const open = this.open().filter(({ verdict }) => verdict?.decision !== "dismissed");
    this.#shown = new Set(open.map(({ path }) => path));
    return open.map((review) => {
      const { id, conversation, path, message, round, base, verdict } = review;
      const version = path && this.subjectOf(review).now().version;
      const isAwaited = this.#waiting.has(id);
      const plan = review.plan && { isApprovedHere: review.plan.isApprovedHere };
      return { id, conversation, path, version, message, round, base, isAwaited, plan, decision: verdict?.decision };
    });
  }

  /** Resumes the conversation's open review of that subject, or else begins its next round. */
  ask(asked: Pick<ReviewRequest, "conversation" | "path" | "call" | "plan"> & { message?: string }) {
    const { db, log, records, remarks } = this.#parts;
    const { conversation, path } = asked;
    const subject = this.subjectOf(asked);
    subject.now();
    const all = this.#all();
    const last = all.findLast((each) => each.conversation.id === conversation.id && each.path === path);
    if (last && !last.isHanded) {
      const call = asked.call.id !== undefined && asked.call.id === last.call.id ? last.call : asked.call;
      const message = last.verdict ? last.message : (asked.message ?? last.message);
      return { review: this.#store({ ...last, message, call }), isNew: false };
    }
    if (this.list().length >= MOST_OPEN)
      throw new Refusal("TOO_LARGE", `${MOST_OPEN} reviews are open.`, "Ask the person to answer or dismiss some.");
    const wasJudged = !last || (last.verdict?.decision ?? "dismissed") !== "dismissed";
    const since = wasJudged ? last?.verdict?.through : last?.since;
    const review = {
      ...asked,
      id: randomUUID(),
      message: asked.message ?? "",
      round: (last?.round ?? 0) + Number(wasJudged),
      since,
      base: subject.base(since),
      askedAt: Date.now(),
      receipt: log.receipts.lastId(),
    };
    const spent = all.filter(({ isHanded, verdict }) => isHanded || verdict?.decision === "dismissed");
    db.transaction(() => {
      for (const { id } of [...spent.slice(0, -HANDED_KEPT), ...(last ? [last] : [])]) records.delete(SCOPE, id);
      this.#store(review);
      remarks.endTurn(conversation.id);
    });
    return { review, isNew: true };
  }

  /** A review has one waiting call, the latest, so that nothing is handed over twice. */
  wait({ id, call }: ReviewRequest, signal?: AbortSignal): Promise<WaitEnd> {
    if (this.find(id)?.verdict) return Promise.resolve("decided");
    if (this.#released || signal?.aborted) return Promise.resolve(this.#released ?? "nothing");
    this.#waiting.get(id)?.("replaced");
    const { promise, resolve } = Promise.withResolvers<WaitEnd>();
    const giveUp = () => wake("nothing");
    const timer = setTimeout(giveUp, call.until - Date.now()).unref();
    const wake = (why: WaitEnd) => {
      clearTimeout(timer);
      signal?.removeEventListener("abort", giveUp);
      this.#waiting.delete(id);
      this.#changed();
      resolve(why);
    };
    signal?.addEventListener("abort", giveUp);
    this.#waiting.set(id, wake);
    this.#changed();
    return promise;
  }

  /** Lets every waiting call answer, before the workspace closes. Only the first reason counts. */
  async release(why: "stopped" | "nothing"): Promise<void> {
    this.#released ??= why;
    if (this.#waiting.size === 0) return;
    for (const wake of this.#waiting.values()) wake(this.#released);
    await new Promise(setImmediate);
  }

  /**
   * The caller has made sure that this is the person, in a view that showed `sight` (R2). Gives the conversation if it
   * has something to act on and no call waiting.
   */
  decide(id: string, { decision, note, callId }: Pick<Verdict, "decision" | "note" | "callId">, sight: Sight) {
    const review = this.find(id);
    if (review?.verdict?.callId === callId) return undefined;
    // A verdict that its agent has not come for can still be taken back.
    if (!review || review.isHanded || (review.verdict && decision !== "dismissed"))
      throw new Refusal("CONFLICT", "That review has been answered already.");
    const subject = this.subjectOf(review);
    if (decision !== "dismissed" && subject.hasMovedOn(sight))
      throw new Refusal("CONFLICT", "It has changed since you saw it, so no verdict was given.", "Look at it again.");
    const remarks = decision === "dismissed" ? [] : this.#remarksFor(review);
    this.#store({ ...review, verdict: { decision, note, callId, remarks, ...subject.now() } });
    if (decision === "approved") subject.keep();
    const wake = this.#waiting.get(id);
    wake?.("decided");
    const isWork = decision === "changes" || (decision === "approved" && !review.plan);
    return isWork && !wake ? review.conversation.id : undefined;
  }

  /** Wakes the waiting calls that have queued remarks to take. Gives whether there was one. */
  send(): boolean {
    const given = new Set<number>();
    for (const review of this.open()) {
      const wake = this.#waiting.get(review.id);
      const remarks = wake ? this.#remarksFor(review).filter((id) => !given.has(id)) : [];
      for (const id of remarks) given.add(id);
      if (remarks.length > 0) wake?.(remarks);
    }
    return given.size > 0;
  }

  markHanded({ id, verdict }: ReviewRequest): void {
    const review = this.find(id);
    if (review && review.verdict?.callId === verdict?.callId) this.end(review);
  }

  /** The message that held its verdict never reached the model. */
  unhand(id: string): void {
    const review = this.find(id);
    if (review?.isHanded) this.#store({ ...review, isHanded: false });
  }

  end({ plan: _, ...review }: ReviewRequest): void {
    this.#store({ ...review, isHanded: true });
    this.#waiting.get(review.id)?.("replaced");
  }

  /** Its client has moved on from the question. That is no verdict, but what the person did to the copy still goes. */
  dismissPlans(conversation: string): void {
    for (const review of this.plansOf(conversation).filter(({ verdict }) => !verdict)) {
      const remarks = this.#parts.queue
        .waiting()
        .flatMap(({ id, anchor }) => (anchor.pointer.path === review.path ? id : []));
      const sight = this.subjectOf(review).now();
      this.#store({ ...review, verdict: { decision: "dismissed", note: "", callId: randomUUID(), remarks, ...sight } });
      this.#waiting.get(review.id)?.("decided");
    }
  }

  /** A client that clears its context to carry out a plan does so in another conversation. */
  inheritPlan(conversation: Conversation, text: string): void {
    const review = this.open().findLast(({ plan }) => plan?.text.trim() === text.trim());
    if (review) this.#store({ ...review, conversation });
  }

  /** The whole queue. But while another conversation waits too, and it is addressed to neither, only those on its files. */
  #remarksFor(review: ReviewRequest): number[] {
    const { queue } = this.#parts;
    const { id } = review.conversation;
    if ((queue.recipient ?? id) !== id) return [];
    const connected = queue.recipients().conversations.map((conversation) => conversation.id);
    const isRival = ({ id: other, conversation, verdict }: ReviewRequest) =>
      conversation.id !== id && !verdict && (this.#waiting.has(other) || connected.includes(conversation.id));
    const hasRival = queue.recipient === null && this.open().some(isRival);
    const own = hasRival ? this.subjectOf(review).paths() : undefined;
    return queue.waiting().flatMap((remark) => (!own || own.includes(remark.anchor.pointer.path) ? remark.id : []));
  }

  #all(): ReviewRequest[] {
    const all = this.#parts.records.list<ReviewRequest>(SCOPE).map(([, review]) => review);
    return all.sort((a, b) => a.askedAt - b.askedAt);
  }

  #store(review: ReviewRequest): ReviewRequest {
    this.#parts.records.set(SCOPE, review.id, review);
    this.stored.emit();
    this.#changed();
    return review;
  }

  /** Told after the work that is under way: a view then has a document's change before it hears of its version. */
  #changed(): void {
    if (this.#isAnnouncing) return;
    this.#isAnnouncing = true;
    setImmediate(() => {
      this.#isAnnouncing = false;
      this.#parts.background.run(() => this.#parts.events.emit("reviews.changed", this.list()));
    });
  }
}
