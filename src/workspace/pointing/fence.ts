import { existsSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { invertChange, type TextChange } from "../../model/change/text.ts";
import { Refusal } from "../../model/errors.ts";
import { toPlainChange } from "../../model/page/endings.ts";
import type { Pointer } from "../../model/pointer.ts";
import type { FenceState } from "../../model/wire/attention.ts";
import type { Access } from "../access/access.ts";
import { KeptPointers } from "../anchors/kept-pointers.ts";
import type { Locator } from "../anchors/locator.ts";
import type { Documents } from "../documents/documents.ts";
import type { Background, EventBus } from "../events.ts";
import { HANDLERS } from "../kinds/handlers.ts";
import type { Transition } from "../kinds/kind.ts";
import type { Database } from "../state/database.ts";
import type { Records } from "../state/records.ts";
import type { CardFiles } from "./card-files.ts";
import { Coverage, followDocuments } from "./coverage.ts";
import type { Resolver } from "./resolver.ts";

interface Parts {
  access: Access;
  background: Background;
  cardFiles: CardFiles;
  db: Database;
  documents: Documents;
  events: EventBus;
  locator: Locator;
  records: Records;
  resolver: Resolver;
  stateFolder: string;
}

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
  readonly #kept: KeptPointers;
  /** Says, apart from `state.db`, since when a fence is up. If the two disagree, the state was lost. */
  readonly #marker: string;
  #lost: boolean;
  since: number;

  constructor(parts: Parts) {
    this.#parts = parts;
    this.#kept = new KeptPointers(parts, "fence");
    this.#marker = join(parts.stateFolder, "fenced");
    this.since = parts.records.get<number>(SCOPE, "since") ?? 0;
    this.#lost =
      existsSync(this.#marker) &&
      (this.pointers.length === 0 || readFileSync(this.#marker, "utf8") !== String(this.since));
    parts.db.replaced.on(() => {
      // Its passages were followed through history, and that has gone.
      this.#lost = this.isUp;
      if (this.#lost) queueMicrotask(() => this.#announce());
    });
    followDocuments(
      parts,
      () => this.pointers,
      () => this.#announce(),
    );
  }

  get pointers(): Pointer[] {
    return this.#kept.get();
  }

  get isLost(): boolean {
    return this.#lost;
  }

  get isUp(): boolean {
    return this.#lost || this.pointers.length > 0;
  }

  state(): FenceState {
    const pointers = this.#lost ? [] : this.pointers.map((pointer) => this.#parts.resolver.describe(pointer));
    return { pointers, lost: this.#lost };
  }

  set(given: Pointer[]): void {
    const { access, db, documents, records } = this.#parts;
    if (given.length === 0) throw new Refusal("INVALID", "A fence needs at least one passage, page, card or frame.");
    const pointers = given.map((pointer): Pointer => {
      if (pointer.kind !== "whole") return this.#parts.locator.locate(pointer).pointer;
      return { kind: "whole", path: documents.read(access.locate(pointer.path, { agent: false }).path).path };
    });
    const since = Date.now();
    writeFileSync(this.#marker, String(since), { flush: true, mode: 0o600 });
    db.transaction(() => {
      records.set(SCOPE, "since", since);
      this.#kept.set(pointers);
    });
    this.since = since;
    this.#lost = false;
    this.#announce();
  }

  lift(): void {
    this.#kept.set([]);
    rmSync(this.#marker, { force: true });
    this.#lost = false;
    this.#announce();
  }

  repin(): void {
    this.#kept.repin();
  }

  /** Whether changes that an outside program has just made all fell inside the fence. A move never does. */
  holdsAll(transitions: (Transition | undefined)[]): boolean {
    const coverage = new Coverage(this.#parts, this.pointers);
    return transitions.every((transition) => {
      if (!transition) return false;
      const { path, before, after, text, board } = transition;
      const extent = coverage.of(path);
      if (extent.isAll) return true;
      if (!before || !after || !text || extent.isNone) return false;
      if (HANDLERS[after.kind].editing?.by !== "items") {
        // What was removed is judged by where the edges were, and what was written by where they are.
        const change = toPlainChange(before.text, text);
        return (
          coverage.ofPage(before).hasChange(wordsOf(change)) &&
          coverage.ofPage(after).hasChange(wordsOf(invertChange(change)))
        );
      }
      if (!board) return false;
      return [before, after].every(
        ({ boardFile }) => !coverage.ofBoard(path, boardFile.board).strayIn(boardFile.board, board),
      );
    });
  }

  #announce(): void {
    this.#parts.events.emit("fence.changed", this.state());
  }
}
