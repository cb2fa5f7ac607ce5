import { existsSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { invertChange, type TextChange } from "../../model/change/text.ts";
import { Refusal } from "../../model/errors.ts";
import { toPlainChange } from "../../model/page/endings.ts";
import type { Pointer } from "../../model/pointer.ts";
import type { FenceState } from "../../model/wire/attention.ts";
import type { Transition } from "../history/steps.ts";
import type { Workspace } from "../workspace.ts";
import { Holding } from "./extent.ts";
import { KeptPointers } from "./kept-pointers.ts";
import { locate } from "./locate.ts";
import { followDocuments } from "./refresh.ts";

const SCOPE = "fence";

/** A diff cannot tell on which side of a word the space that went with it was. */
const wordsOf = (change: TextChange): TextChange =>
  change.map((hunk) => {
    const start = hunk.remove.search(/\S/);
    return start < 0 ? hunk : { ...hunk, at: hunk.at + start, remove: hunk.remove.trim() };
  });

/** The fence for all agents (P8). `desk/reach.ts` enforces it. */
export class Fence {
  readonly #workspace: Workspace;
  readonly #kept: KeptPointers;
  /** Says, apart from `state.db`, since when a fence is up. If the two disagree, the state was lost. */
  readonly #marker: string;
  #lost: boolean;
  since: number;

  constructor(workspace: Workspace) {
    this.#workspace = workspace;
    this.#kept = new KeptPointers(workspace, "fence");
    this.#marker = join(workspace.stateFolder, "fenced");
    this.since = workspace.records.get<number>(SCOPE, "since") ?? 0;
    this.#lost =
      existsSync(this.#marker) &&
      (this.pointers.length === 0 || readFileSync(this.#marker, "utf8") !== String(this.since));
    workspace.db.replaced.on(() => {
      // Its passages were followed through history, and that has gone.
      this.#lost = this.isUp;
      if (this.#lost) queueMicrotask(() => this.#announce());
    });
    followDocuments(
      workspace,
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
    const pointers = this.#lost ? [] : this.pointers.map((pointer) => this.#workspace.resolver.describe(pointer));
    return { pointers, lost: this.#lost };
  }

  set(given: Pointer[]): void {
    const { access, db, documents, records } = this.#workspace;
    if (given.length === 0) throw new Refusal("INVALID", "A fence needs at least one passage, page, card or frame.");
    const pointers = given.map((pointer): Pointer => {
      if (pointer.kind !== "whole") return locate(this.#workspace, pointer).pointer;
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

  /** Whether changes that an outside program has just made all fell inside the fence. */
  holdsAll(transitions: Transition[]): boolean {
    const holding = new Holding(this.#workspace, this.pointers);
    return transitions.every(({ path, before, after, text, board }) => {
      const extent = holding.of(path);
      if (extent.isAll) return true;
      if (!before || !after || !text || extent.isNone) return false;
      if (after.kind !== "board") {
        // What was removed is judged by where the edges were, and what was written by where they are.
        const change = toPlainChange(before.text, text);
        return (
          holding.ofPage(before).hasChange(wordsOf(change)) &&
          holding.ofPage(after).hasChange(wordsOf(invertChange(change)))
        );
      }
      if (!board) return false;
      return [before, after].every(
        ({ boardFile }) => !holding.ofBoard(path, boardFile.board).strayIn(boardFile.board, board),
      );
    });
  }

  #announce(): void {
    this.#workspace.events.emit("fence.changed", this.state());
  }
}
