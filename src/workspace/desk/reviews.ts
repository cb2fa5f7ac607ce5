import { CHANGES, type DocumentPath } from "../../model/document.ts";
import type { Conversation, ReceiptId } from "../../model/receipt.ts";
import type { ReviewRequest, Verdict, Waking } from "../reviews/reviews.ts";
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
  /** Run it once the verdict has been served. */
  take(): void;
}

/** A call answers before its client gives up: Codex does after 300 seconds, and MCP's libraries by default after 60. */
const patienceOf = ({ kind, client }: Conversation): number =>
  kind === "drawer" || /^(claude.code|codex)/i.test(client) ? 280_000 : 50_000;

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
    return { review, view: isNew ? (review.base ? CHANGES : path) : undefined };
  }

  async wait(review: ReviewRequest): Promise<Waking> {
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
      return { ...verdict, path, receipt, isOutdated, take: () => reviews.markHanded(review) };
    });
  }

  #own(): ReviewRequest[] {
    const { parts, caller } = this.#call;
    return parts.reviews.open().filter(({ conversation }) => conversation.id === caller.conversation.id);
  }
}
