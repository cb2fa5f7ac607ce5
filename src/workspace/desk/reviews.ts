import type { DocumentPath } from "../../model/document.ts";
import { unlessRefused } from "../../model/errors.ts";
import type { Conversation, ReceiptId } from "../../model/receipt.ts";
import { editsTo } from "../reviews/plans.ts";
import { LONGEST_CALL_MS, type ReviewRequest, type Verdict, viewOf, type WaitEnd } from "../reviews/reviews.ts";
import type { Call } from "./call.ts";
import { admitAsPlace } from "./reading.ts";

/** A verdict that the caller has yet to be handed. */
export interface Answer extends Pick<Verdict, "decision" | "note" | "remarks"> {
  /** Absent for the caller's changes. */
  path?: DocumentPath;
  /** Somebody other than the person has changed it since the verdict. */
  isOutdated: boolean;
  /** History's last when the review began. */
  receipt: ReceiptId;
  /** For a plan of plan mode, what the person did to its copy. */
  edits?: string[];
  /** Run it once the verdict has been served. */
  take(): void;
}

/** A call answers before its client gives up, as MCP's libraries by default do after 60 seconds. */
const patienceOf = ({ kind, client }: Conversation): number =>
  kind === "drawer" || /^(claude.code|codex)/i.test(client) ? LONGEST_CALL_MS : 50_000;

/** The caller's own reviews. Nothing here can give a verdict (R2). */
export class DeskReviews {
  readonly #call: Call;

  constructor(call: Call) {
    this.#call = call;
  }

  /** `view` is what to show the person, when a round has just begun. */
  ask(given?: string, message?: string): { review: ReviewRequest; view?: DocumentPath } {
    const call = this.#call;
    const { conversation } = call.caller;
    const { documents, reviews, secrets } = call.parts;
    call.checkMayAct();
    let path = given === undefined ? undefined : call.place(given);
    // The verdict on a document that has since been deleted or fenced off is still the caller's.
    const isResumed = this.#own().some((review) => review.path === path);
    if (path !== undefined && !isResumed) {
      call.about({ kind: "whole", path });
      path = admitAsPlace(call, { kind: "whole", path }).path;
      documents.read(path);
    }
    const { review, isNew } = reviews.ask({
      conversation,
      path,
      message: message && secrets.scrub(message),
      call: { id: call.act.callId, until: Date.now() + patienceOf(conversation) },
    });
    return { review, view: isNew ? viewOf(review) : undefined };
  }

  async wait(review: ReviewRequest): Promise<WaitEnd> {
    const why = await this.#call.parts.reviews.wait(review, this.#call.caller.signal);
    this.#call.checkMayAct();
    return why;
  }

  /** Of one review, or of all. */
  answers(id?: string): Answer[] {
    const { reviews } = this.#call.parts;
    return this.#own().flatMap((review) => {
      const { verdict, path, receipt } = review;
      if (!verdict || (id ?? review.id) !== review.id) return [];
      const isOutdated = reviews.subjectOf(review).hasMovedOn(verdict);
      const take = () => reviews.markHanded(review);
      return { ...verdict, path, receipt, isOutdated, edits: this.#editsOf(review), take };
    });
  }

  /** The caller's plan has been answered in its terminal. `inherited` is one that the caller was begun to carry out. */
  closePlan(inherited?: string): void {
    const { parts, caller } = this.#call;
    if (inherited) parts.reviews.inheritPlan(caller.conversation, inherited);
    parts.reviews.dismissPlans(caller.conversation.id);
  }

  #editsOf({ plan, path = "" }: ReviewRequest): string[] | undefined {
    return plan && editsTo(plan.text, unlessRefused(() => this.#call.parts.documents.find(path))?.text ?? plan.text);
  }

  #own(): ReviewRequest[] {
    const { parts, caller } = this.#call;
    return parts.reviews.open().filter(({ conversation }) => conversation.id === caller.conversation.id);
  }
}
