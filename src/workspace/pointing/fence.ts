import { existsSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { invertChange, type TextChange } from "../../model/change/text.ts";
import { Refusal } from "../../model/errors.ts";
import { toPlainChange } from "../../model/page/endings.ts";
import type { Pointer } from "../../model/pointer.ts";
import type { FenceState } from "../../model/wire/attention.ts";
import type { Access } from "../access/access.ts";
import { type Held, heldBy } from "../anchors/anchors.ts";
import type { EventBus } from "../events.ts";
import { HANDLERS } from "../kinds/handlers.ts";
import type { Transition } from "../kinds/kind.ts";
import type { Snapshot } from "../kinds/snapshot.ts";
import type { Database } from "../state/database.ts";
import type { Records } from "../state/records.ts";
import { Coverage } from "./coverage.ts";
import { type DescriptionParts, Descriptions } from "./descriptions.ts";

interface Parts extends DescriptionParts {
  access: Access;
  db: Database;
  events: EventBus;
  records: Records;
  stateFolder: string;
}

const HOLDER = "fence";
const SCOPE = "fence";

/** Without the spaces around what each hunk removes: a diff may put them on either side of a fence's edge. */
const wordsOf = (change: TextChange): TextChange =>
  change.map((hunk) => {
    const start = hunk.remove.search(/\S/);
    return start < 0 ? hunk : { ...hunk, at: hunk.at + start, remove: hunk.remove.trim() };
  });

/** The fence for all agents (P8). `desk/reach.ts` enforces it. */
export class Fence {
  readonly #parts: Parts;
  readonly #descriptions: Descriptions;
  #anchors: number[];
  /** Says, apart from `state.db`, since when a fence is up. If the two disagree, the state was lost. */
  readonly #marker: string;
  #lost: boolean;
  since: number;

  constructor(parts: Parts) {
    this.#parts = parts;
    this.#anchors = parts.anchors.idsOf(HOLDER);
    this.#descriptions = new Descriptions(parts, HOLDER, () => this.#announce());
    this.#marker = join(parts.stateFolder, "fenced");
    this.since = parts.records.get<number>(SCOPE, "since") ?? 0;
    this.#lost =
      existsSync(this.#marker) &&
      (this.#anchors.length === 0 || readFileSync(this.#marker, "utf8") !== String(this.since));
    parts.db.replaced.on(() => {
      this.#lost = this.isUp;
      this.#anchors = [];
      if (this.#lost) queueMicrotask(() => this.#announce());
    });
  }

  /** What it holds now. That may be nothing, and the fence is still up. */
  held(): Held[] {
    return heldBy(this.#parts.anchors.get(this.#anchors));
  }

  get isLost(): boolean {
    return this.#lost;
  }

  get isUp(): boolean {
    return this.#lost || this.#anchors.length > 0;
  }

  state(): FenceState {
    const items = this.#parts.anchors.get(this.#lost ? [] : this.#anchors).map((anchor) => ({ anchor }));
    return { pointers: this.#descriptions.of(items).map(([, described]) => described), lost: this.#lost };
  }

  set(given: Pointer[]): void {
    const { access, anchors, db, documents, records } = this.#parts;
    if (given.length === 0) throw new Refusal("INVALID", "A fence needs at least one passage, page, card or frame.");
    const pointers = given.map((pointer): Pointer => {
      if (pointer.kind !== "whole") return this.#parts.locator.locate(pointer).pointer;
      return { kind: "whole", path: documents.read(access.locate(pointer.path, { agent: false }).path).path };
    });
    const since = Date.now();
    writeFileSync(this.#marker, String(since), { flush: true, mode: 0o600 });
    this.#anchors = db.transaction(() => {
      records.set(SCOPE, "since", since);
      anchors.release(HOLDER);
      return pointers.map((pointer) => anchors.add(HOLDER, pointer));
    });
    this.since = since;
    this.#lost = false;
    this.#announce();
  }

  lift(): void {
    this.#parts.anchors.release(HOLDER);
    this.#anchors = [];
    rmSync(this.#marker, { force: true });
    this.#lost = false;
    this.#announce();
  }

  /** Whether changes that an outside program has just made all fell inside the fence. A move never does. */
  holdsAll(transitions: (Transition | undefined)[]): boolean {
    const held = this.held();
    const today = new Coverage(this.#parts, held);
    /** The fence as it stood when one document was at this version. */
    const at = (snapshot: Snapshot) => {
      const own = this.#parts.anchors.heldIn(HOLDER, snapshot);
      if (own.length === 0) return today;
      const others = held.filter(({ kind, path }) => kind === "cards" && path !== snapshot.path);
      return new Coverage(this.#parts, [...own, ...others]);
    };
    return transitions.every((transition) => {
      if (!transition) return false;
      const { path, before, after, text, board } = transition;
      const then = before ? at(before) : today;
      if (then.of(path).isAll) return true;
      if (!before || !after || !text) return false;
      if (HANDLERS[after.kind].editing?.by !== "items") {
        // What was removed is judged by where the edges were, and what was written by where they are.
        const change = toPlainChange(before.text, text);
        return (
          then.ofPage(before).hasChange(wordsOf(change)) &&
          at(after)
            .ofPage(after)
            .hasChange(wordsOf(invertChange(change).filter(({ remove }) => remove.trim())))
        );
      }
      if (!board || then.namedOn(path).length === 0) return false;
      return [before, after].every(
        ({ boardFile }) => !then.ofBoard(path, boardFile.board).strayIn(boardFile.board, board),
      );
    });
  }

  #announce(): void {
    this.#parts.events.emit("fence.changed", this.state());
  }
}
