import { isAtOrUnder } from "../../model/document.ts";
import { Refusal, unlessRefused } from "../../model/errors.ts";
import type { Pointer } from "../../model/pointer.ts";
import { isThread, type Reply, type Thread } from "../../model/remark.ts";
import { finish } from "../../model/work.ts";
import { NO_FILE } from "../disk/disk.ts";
import { retryIfOvertaken } from "../documents/planning.ts";
import { isFinished, isQueued, noSuchRemark, type Remark, stateOf } from "../pointing/remarks.ts";
import { type Resolved, textOfParts } from "../pointing/resolver.ts";
import type { Call } from "./call.ts";
import { picturesOf, readRemark } from "./queue.ts";
import type { Reach } from "./reach.ts";
import { admit } from "./reading.ts";

const LONGEST_QUOTED = 300;
const MOST_OPENED = 500;
const MOST_UNANSWERED_NAMED = 20;

/** Pictures are dear, so a list of every thread does not repeat those that have been delivered. */
const hintAtPictures = ({ marks = [], pictures = [], replies }: Thread): string[] =>
  marks.length + pictures.length > 0 || replies.some((reply) => reply.pictures?.length)
    ? ["(It has pictures. Call remark_list with its file as `path` to see them.)"]
    : [];

/** The open threads as one tool call sees them: those that are for it, at places that it may read. */
export class DeskRemarks {
  readonly #call: Call;

  constructor(call: Call) {
    this.#call = call;
  }

  /** Run `take` once a thread has been served, since the list also hands over what was still to be sent. */
  list(under?: string): { thread: Thread; place: string; pictures: Resolved["parts"]; take(): void }[] {
    const folder = under === undefined ? "" : this.#call.place(under);
    const reach = this.#call.reach();
    return this.#visible(reach)
      .filter(({ anchor }) => folder === "" || isAtOrUnder(anchor.pointer.path, folder))
      .map((remark) => ({
        thread: remark,
        place: this.#placeOf(remark, reach),
        pictures: isQueued(remark) || under !== undefined ? this.#picturesOf(remark, reach) : hintAtPictures(remark),
        take: () => isQueued(remark) && this.#call.parts.remarks.markHanded([remark], this.#call.caller.conversation),
      }));
  }

  /** All or none. Nothing is kept until `store` runs, together with the receipt. */
  answer(replies: (Pick<Reply, "text" | "done"> & { id: number })[]): { store(): void; unanswered: number[] } {
    const { parts, caller } = this.#call;
    const handed = this.#handed();
    for (const { id } of replies) this.#call.about(this.#among(handed, id).anchor.pointer);
    const isLeft = (remark: Remark) =>
      stateOf(remark) === "waiting" &&
      remark.handing?.to.id === caller.conversation.id &&
      !replies.some(({ id }) => id === remark.id);
    return {
      unanswered: handed.flatMap((remark) => (isLeft(remark) ? remark.id : [])).slice(0, MOST_UNANSWERED_NAMED),
      store() {
        for (const { id, text, done } of replies)
          parts.remarks.answer(id, caller.conversation, { text: parts.secrets.scrub(text), done });
        // With no hooks, nothing else says that it has been through them.
        if (caller.conversation.kind !== "drawer" && !caller.conversation.heard?.length)
          parts.remarks.endTurn(caller.conversation.id);
      },
    };
  }

  /** An agent can open a thread only where it may read, and that opens nothing (P8). */
  open(pointer: Pointer, text: string): number {
    const { parts, caller, act } = this.#call;
    this.#call.about(pointer);
    const target = admit(this.#call, pointer);
    if (parts.remarks.lastSeen().filter((remark) => remark.agent && !isFinished(remark)).length >= MOST_OPENED)
      throw new Refusal("TOO_LARGE", `Agents have ${MOST_OPENED} threads open.`, "Ask the person to close some.");
    const thread = { note: parts.secrets.scrub(text), author: caller.conversation, callId: act.callId };
    const { remarks } = parts;
    return (
      remarks.madeBy(act.callId) ?? remarks.add(finish(remarks.placing(target, [])), { ...thread, byPerson: false })
    );
  }

  /** Gives the line that ends a change's result. */
  async apply(id: number): Promise<string> {
    const call = this.#call;
    const { access, background, places, remarks } = call.parts;
    const { pointer } = this.#among(this.#handed(), id).anchor;
    call.about(pointer);
    await call.approve(call.place(access.realOf(pointer.path), true));
    return retryIfOvertaken(() => {
      const edit = places.replacing(this.#among(this.#handed(), id));
      const { versions } = call.write([edit]);
      // The change is on disk. Failing now would have the agent make it twice (W2).
      background.run(() => {
        remarks.markApplied(id);
        remarks.answer(id, call.caller.conversation, { text: "Applied the replacement.", done: true });
      });
      const { anchor } = remarks.get(id);
      const version = versions.get(edit.path) ?? edit.base ?? NO_FILE;
      return call.closingLine(version, anchor.isLost ? { kind: "whole", path: edit.path } : anchor.pointer);
    });
  }

  /** One that is closed, another's or outside the fence gets the same answer as one that never was. */
  #among(remarks: Remark[], id: number): Remark {
    const remark = remarks.find((each) => each.id === id);
    if (!remark) throw noSuchRemark(id);
    return remark;
  }

  #handed(): Remark[] {
    return this.#visible(this.#call.reach(), true).filter(({ handing }) => handing);
  }

  /** While the queue is for another, the caller keeps its own threads, but is not shown what is still to be sent. */
  #visible(reach: Reach, toAnswer = false): Remark[] {
    const call = this.#call;
    const { id } = call.caller.conversation;
    const isRecipient = (call.parts.queue.recipient ?? id) === id;
    const isFor = (remark: Remark) => isRecipient || (remark.handing?.to.id === id && (toAnswer || !isQueued(remark)));
    const mayRead = (remark: Remark) =>
      call.isShared(remark) ||
      reach.readable(remark.anchor.pointer.path).isAll ||
      (!remark.anchor.isLost && unlessRefused(() => admit(call, remark.anchor.pointer, reach)));
    return call.parts.remarks
      .all()
      .filter((remark) => isThread(remark) && !isFinished(remark) && isFor(remark) && mayRead(remark));
  }

  /** A link would give the agent a region, but not what the person drew or pasted. */
  #picturesOf(remark: Remark, reach: Reach): Resolved["parts"] {
    const read = remark.marks && readRemark(this.#call, remark, reach);
    return [...(read && "parts" in read ? read.parts.slice(1, -1) : []), ...picturesOf(this.#call, remark)];
  }

  /** Its name and link, and the words of a short passage. */
  #placeOf(remark: Remark, reach: Reach): string {
    const { value: read, confirm } = this.#call.tentatively(() => readRemark(this.#call, remark, reach));
    if ("code" in read) return `${remark.anchor.pointer.path}: ${remark.anchor.loss?.what ?? read.message}`;
    const words = read.pointer.kind === "passage" ? textOfParts(read.parts.slice(1, -1)) : "";
    if (words === "" || words.length > LONGEST_QUOTED) return String(read.parts[0]);
    confirm();
    return `${read.parts[0]}\n${words.replace(/^/gm, "> ")}`;
  }
}
