import type { DocumentPath } from "../../model/document.ts";
import { type Failure, Refusal, toFailure, unlessRefused } from "../../model/errors.ts";
import type { Pointer } from "../../model/pointer.ts";
import { describeRegion } from "../../model/region.ts";
import { isThread, type Thread } from "../../model/remark.ts";
import { refusalOf } from "../pointing/descriptions.ts";
import { isQueued, type Remark } from "../pointing/remarks.ts";
import type { Resolved } from "../pointing/resolver.ts";
import { inSlices } from "../slices.ts";
import type { Call } from "./call.ts";
import type { Reach } from "./reach.ts";
import { admit, readPointer } from "./reading.ts";

export interface Delivery extends Pick<Remark, "id" | "addedAt" | "byPerson"> {
  /** The same objects for as long as neither the remark nor its place changes. */
  state: Pick<Remark, "stored" | "anchor">;
  /** Absent for an item with no note. */
  thread?: Thread;
  /** Reading counts as having been shown it, so do it only for what will be sent. */
  read(): Resolved | Failure;
  /** What it shows beside its place. */
  pictures: Resolved["parts"];
  /** Which part of it is gone, when the rest can still be read. */
  loss?: string;
  /** Takes it off the queue, unless it has neither a note nor anything that could be read. Run it once all of it has been served. */
  take(): void;
}

const replaced = () =>
  new Refusal(
    "POINTER_GONE",
    "The passage has been replaced by words that the person has not pointed at.",
    "Ask the person to reply in the thread, if you need them.",
  );

export function readRemark(call: Call, remark: Remark, reach: Reach): Resolved | Failure {
  const { anchor, byPerson, disclosed } = remark;
  try {
    if (anchor.isLost) throw refusalOf(anchor);
    if (anchor.rewording && !unlessRefused(() => admit(call, anchor.pointer, reach))) throw replaced();
    // The person's own item says why it cannot be read, where a fence would only say that it is not inside.
    if (byPerson && reach.boundsReads) call.parts.locator.locate(anchor.pointer);
    const headings = !reach.boundsWrites && call.parts.queue.namesHeadings(remark);
    return readPointer(call, anchor.pointer, { disclosed, headings, marks: remark.marks }, reach);
  } catch (error) {
    if (error instanceof Refusal) return toFailure(error);
    throw error;
  }
}

/** For a remark that is being handed over. The old pixels of a replaced file go only as the person's own gift (P9). */
export function picturesOf(call: Call, remark: Remark): Resolved["parts"] {
  const { remarkPictures } = call.parts;
  const { crop, pointer } = remark.written ?? {};
  const parts = remarkPictures.partsOf(remark, call.reach());
  if (!crop || pointer?.kind !== "region" || !remark.anchor.isLost || !call.isShared(remark)) return parts;
  const title = `${describeRegion(pointer)}, as it was when the person pointed at it:`;
  return [title, { picture: () => remarkPictures.get(crop) }, ...parts];
}

/** The queue as one tool call sees it. */
export class DeskQueue {
  readonly #call: Call;

  constructor(call: Call) {
    this.#call = call;
  }

  /** Whom it is for: the caller, another conversation, or whichever of several asks first. */
  get audience(): "me" | "other" | "undecided" {
    const { parts, caller } = this.#call;
    const { recipient, connectedCount } = parts.queue;
    if (recipient !== null) return recipient === caller.conversation.id ? "me" : "other";
    return connectedCount > 1 ? "undecided" : "me";
  }

  /** Wait for it before handing anything over: a tab may hold what the person did while the daemon was down. */
  async settled(): Promise<void> {
    const { anchors, queue } = this.#call.parts;
    await queue.tabs.back;
    await anchors.foreseeQueue();
    await inSlices(queue.foreseeingCards());
  }

  /** What is waiting, with what an earlier page of the same pull (`resumed`) has taken. `batch` names this pull. */
  deliveries(resumed?: number, batch = resumed ?? Date.now()): Delivery[] {
    const call = this.#call;
    const reach = call.reach();
    return call.parts.remarks
      .all()
      .filter((remark) => isQueued(remark) || (resumed !== undefined && remark.pulledAt === resumed))
      .filter(({ anchor, byPerson }) => byPerson || !reach.readable(anchor.pointer.path).isNone)
      .map((remark) => {
        const thread = isThread(remark) ? remark : undefined;
        let wasRead = false;
        return {
          id: remark.id,
          state: remark,
          thread,
          addedAt: remark.addedAt,
          byPerson: remark.byPerson,
          pictures: picturesOf(call, remark),
          loss: remark.anchor.loss?.what,
          take: () => {
            if (wasRead) call.parts.remarks.markHanded([remark], call.caller.conversation, batch);
          },
          read: () => {
            const content = readRemark(call, remark, reach);
            // A thread stays in sight, and can be answered though its place is gone.
            wasRead = !!thread || !("code" in content);
            return content;
          },
        };
      });
  }

  /** As an agent: it can queue only what it may read, and that opens nothing (P8). */
  add(path: DocumentPath, ids: string[]): void {
    const pointer: Pointer = { kind: "cards", path, ids };
    this.#call.about(pointer);
    this.#call.parts.queue.add([admit(this.#call, pointer).pointer], {
      byPerson: false,
      callId: this.#call.act.callId,
    });
  }

  /** For what the person is sending at this moment, with any closed files that its cards show them (A3). */
  readSent(pointer: Pointer, remarks: Remark[] = []): Resolved {
    const { cardFiles, locator } = this.#call.parts;
    const target = admit(this.#call, pointer);
    const disclosed = cardFiles.closedFilesOf(target);
    const here = remarks.filter(({ anchor }) => locator.linkOf(anchor.pointer) === locator.linkOf(target.pointer));
    const read = readPointer(this.#call, pointer, { disclosed, marks: here.flatMap(({ marks = [] }) => marks) });
    return { ...read, parts: [...read.parts, ...here.flatMap((remark) => picturesOf(this.#call, remark))] };
  }
}
