import { type DocumentPath, isAtOrUnder } from "../../model/document.ts";
import type { EventName } from "../../model/wire/index.ts";
import type { Work } from "../../model/work.ts";
import type { Documents } from "../documents/documents.ts";
import type { EventBus } from "../events.ts";
import type { Remarks } from "../pointing/remarks.ts";
import type { Reviews } from "../reviews/reviews.ts";

interface Parts {
  documents: Documents;
  events: EventBus;
  remarks: Remarks;
  reviews: Reviews;
}

/** After these, a caller may reach other things than before, or receipts hold other steps. */
const DISTURBING: EventName[] = ["fence.changed", "project.changed", "history.cleared"];

/**
 * Runs work that pauses, and gives it up, with undefined, once anything that it rests on has changed: a document that
 * it has read, a remark, a review, the fence. So its result, or its failure, is one that it could have had without a
 * pause. Work that `hasWritten` is never given up, and must not pause again.
 */
export function* undisturbed<T>(
  { documents, events, remarks, reviews }: Parts,
  work: Work<T>,
  hasWritten: () => boolean,
): Work<{ value: T } | undefined> {
  const read = new Set<DocumentPath>();
  let [isItsTurn, hasPaused, isDisturbed] = [true, false, false];
  const disturb = () => {
    // What it came upon before its first pause, it would have met in one piece too.
    isDisturbed ||= hasPaused;
  };
  const stops = [
    documents.found.on((path) => isItsTurn && read.add(path)),
    documents.announcer.changed.on((path) => [...read].some((each) => isAtOrUnder(each, path)) && disturb()),
    remarks.changed.on(disturb),
    reviews.stored.on(disturb),
    ...DISTURBING.map((event) => events.on(event, disturb)),
  ];
  const isVoid = () => isDisturbed && !hasWritten();
  try {
    while (!isVoid()) {
      isItsTurn = true;
      const step = work.next();
      if (step.done) return isVoid() ? undefined : { value: step.value };
      [isItsTurn, hasPaused] = [false, true];
      yield;
    }
  } catch (error) {
    if (!isVoid()) throw error;
  } finally {
    for (const stop of stops) stop();
  }
  return undefined;
}
