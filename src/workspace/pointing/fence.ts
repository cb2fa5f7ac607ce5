import { existsSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { hunkEnd, type TextChange } from "../../model/change/text.ts";
import { Refusal } from "../../model/errors.ts";
import { FENCE_MARKER } from "../../model/own-tools.ts";
import { type Pointer, rangeOf } from "../../model/pointer.ts";
import type { Conversation } from "../../model/receipt.ts";
import { inked } from "../../model/text.ts";
import type { FenceState } from "../../model/wire/attention.ts";
import type { Work } from "../../model/work.ts";
import type { Access } from "../access/access.ts";
import { type Held, heldBy } from "../anchors/anchors.ts";
import type { EventBus } from "../events.ts";
import { HANDLERS } from "../kinds/handlers.ts";
import type { Transition } from "../kinds/kind.ts";
import { plainChangeBetween, type Snapshot } from "../kinds/snapshot.ts";
import type { ChangeLog } from "../log/log.ts";
import { BOTH, INSIDE, OUTSIDE, type Side } from "../log/sides.ts";
import type { Database } from "../state/database.ts";
import type { Records } from "../state/records.ts";
import { Coverage } from "./coverage.ts";
import { type DescriptionParts, Descriptions } from "./descriptions.ts";
import { movedSince } from "./moved-since.ts";
import { sidesOfItems, sidesOfText } from "./sides.ts";

interface Parts extends DescriptionParts {
  access: Access;
  db: Database;
  events: EventBus;
  log: ChangeLog;
  records: Records;
  stateFolder: string;
}

/** What the fence bounds, and for whom. With neither field, it bounds all that every agent reads and writes. */
interface Terms {
  writesOnly?: boolean;
  /** `others` were connected beside it when the person chose it. */
  narrowed?: { to: Conversation; others: string[] };
}

const HOLDER = "fence";
const SCOPE = "fence";
const MOST_RAISINGS = 100;

/** The usual case, which needs neither the disk nor history: a change lies in the midst of one passage of its text. */
function staysInOne(pointers: Held[], { path, before, after, text }: Transition): boolean {
  if (!before || !after || !text || HANDLERS[after.kind].editing?.by !== "text") return false;
  let change: TextChange | undefined;
  return pointers.some((pointer) => {
    if (pointer.kind !== "passage" || pointer.isSection) return false;
    if (pointer.path !== path || pointer.version !== before.version) return false;
    const { from, to } = inked(before.plain, rangeOf(before.plain, pointer)) ?? { from: 0, to: 0 };
    change ??= plainChangeBetween(before, after, text);
    // Close to an edge, an insertion may as well have been made beyond it.
    return change.every(
      (hunk) => hunk.move === undefined && Math.min(hunk.at - from, to - hunkEnd(hunk)) > hunk.insert.length,
    );
  });
}

/** The project's fence (P8). `desk/reach.ts` enforces it. */
export class Fence {
  readonly #parts: Parts;
  readonly #descriptions: Descriptions;
  #anchors: number[];
  /** Says, apart from `state.db`, since when a fence is up. If the two disagree, the state was lost. */
  readonly #marker: string;
  #lost: boolean;
  #terms: Terms;
  /** Puts up the fence that is in a pause, so that no later call of the person's comes before it. */
  #raise?: () => void;
  /** When it was last set, switched or narrowed. */
  since: number;

  constructor(parts: Parts) {
    this.#parts = parts;
    this.#anchors = parts.anchors.idsOf(HOLDER);
    this.#descriptions = new Descriptions(parts, HOLDER, () => this.#announce());
    this.#marker = join(parts.stateFolder, FENCE_MARKER);
    this.since = parts.records.get<number>(SCOPE, "since") ?? 0;
    this.#terms = parts.records.get<Terms>(SCOPE, "terms") ?? {};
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

  /** Only change this. A lost fence is taken at its strongest. */
  get writesOnly(): boolean {
    return this.isUp && !this.#lost && this.#terms.writesOnly === true;
  }

  /**
   * A narrowed fence frees only who is known to be someone else. A later chat of the same client may be the same one,
   * cleared or reopened, and the shell may be run by any agent.
   */
  binds({ id, kind, client }: Pick<Conversation, "id" | "kind" | "client">): boolean {
    const { narrowed } = this.#terms;
    if (!this.isUp || this.#lost || !narrowed) return this.isUp;
    return (
      id === narrowed.to.id || kind === "shell" || (client === narrowed.to.client && !narrowed.others.includes(id))
    );
  }

  state(): FenceState {
    const items = this.#parts.anchors.get(this.#lost ? [] : this.#anchors).map((anchor) => ({ anchor }));
    const { writesOnly, narrowed } = items.length > 0 ? this.#terms : {};
    const pointers = this.#descriptions.of(items).map(([, described]) => described);
    return { pointers, lost: this.#lost, writesOnly, conversation: narrowed?.to };
  }

  /** Whether one has been asked for, and is not up yet. */
  get isRising(): boolean {
    return this.#raise !== undefined;
  }

  /** It goes up in one piece, once the files of a large frame's cards have been met or another call needs it up. */
  *setting(given: Pointer[], terms: Pick<Terms, "writesOnly">): Work {
    const { log, resolver } = this.#parts;
    this.#raise?.();
    const began = log.steps.latestId();
    let failure: { error: unknown } | undefined;
    const raise = () => {
      this.#raise = undefined;
      try {
        this.set(
          given.map((pointer) => movedSince(log, began, pointer)),
          terms,
        );
      } catch (error) {
        failure = { error };
      }
    };
    this.#raise = raise;
    try {
      for (const pointer of given) yield* resolver.foreseeing(pointer);
    } finally {
      if (this.#raise === raise) raise();
    }
    if (failure) throw failure.error;
  }

  set(given: Pointer[], { writesOnly }: Pick<Terms, "writesOnly"> = {}): void {
    this.#raise?.();
    const { access, anchors, documents, log, records } = this.#parts;
    if (given.length === 0) throw new Refusal("INVALID", "A fence needs at least one passage, page, card or frame.");
    const pointers = given.map((pointer): Pointer => {
      if (pointer.kind !== "whole") return this.#parts.locator.locate(pointer).pointer;
      return { kind: "whole", path: documents.read(access.locate(pointer.path, { agent: false }).path).path };
    });
    this.#store({ writesOnly }, () => {
      if (!this.isUp) records.set(SCOPE, "raised", [...this.#raisings(), log.steps.settledId()].slice(-MOST_RAISINGS));
      anchors.release(HOLDER);
      return pointers.map((pointer) => anchors.add(HOLDER, pointer));
    });
  }

  /** History's last step when the fence went up under which this one was made. 0 if that is not known. */
  raisedBefore(step: number): number {
    return this.#raisings().findLast((each) => each < step) ?? 0;
  }

  switch({ writesOnly }: Pick<Terms, "writesOnly">): void {
    this.#amend({ writesOnly });
  }

  /** To one of the conversations that are `connected`, or with null to every agent again. */
  narrow(id: string | null, connected: Conversation[]): void {
    const to = connected.find((each) => each.id === id);
    if (id !== null && !to) throw new Refusal("NOT_FOUND", "That conversation is no longer connected.");
    this.#amend({ narrowed: to && { to, others: connected.flatMap((each) => (each === to ? [] : each.id)) } });
  }

  lift(): void {
    this.#raise?.();
    this.#parts.anchors.release(HOLDER);
    this.#anchors = [];
    rmSync(this.#marker, { force: true });
    this.#lost = false;
    this.#announce();
  }

  /**
   * Of the changes that an outside program has just made, those that fell beyond the fence, with the side of each of
   * their edits. A move always does.
   */
  passedBy(transitions: (Transition | undefined)[]): Map<Transition | undefined, Side[]> {
    const lastSeen = heldBy(this.#parts.anchors.lastSeen(this.#anchors));
    const doubtful = transitions.filter((each) => !each || !staysInOne(lastSeen, each));
    if (doubtful.length === 0) return new Map();
    const held = this.held();
    let today: Coverage | undefined;
    /** The fence as it stood when one document was at this version. */
    const at = (snapshot: Snapshot | undefined) => {
      const own = snapshot ? this.#parts.anchors.heldIn(HOLDER, snapshot) : [];
      if (!snapshot || own.length === 0) {
        today ??= new Coverage(this.#parts, held);
        return today;
      }
      const others = held.filter(({ kind, path }) => kind === "cards" && path !== snapshot.path);
      return new Coverage(this.#parts, [...own, ...others]);
    };
    const sidesOf = (transition: Transition | undefined): Side[] => {
      if (!transition) return [OUTSIDE];
      const { path, before, after, text, board } = transition;
      const then = at(before);
      if (then.of(path).isAll) return [INSIDE];
      const by = after && HANDLERS[after.kind].editing?.by;
      const hasItems = then.namedOn(path).length > 0;
      if (before && after && text && by !== "items" && !hasItems)
        return sidesOfText(
          text,
          { content: before, held: then.ofPage(before) },
          { content: after, held: at(after).ofPage(after) },
        );
      if (before && after && text && board && hasItems) {
        const fenced = ({ boardFile }: Snapshot) => ({
          content: boardFile.board,
          held: then.ofBoard(path, boardFile.board),
        });
        return sidesOfItems(board, fenced(before), fenced(after));
      }
      return [before && (hasItems || !then.ofPage(before).isNone) ? BOTH : OUTSIDE];
    };
    const judged = doubtful.map((transition) => [transition, sidesOf(transition)] as const);
    return new Map(judged.filter(([, sides]) => sides.some((side) => side !== INSIDE)));
  }

  #raisings(): number[] {
    return this.#parts.records.get<number[]>(SCOPE, "raised") ?? [];
  }

  #amend(terms: Terms): void {
    this.#raise?.();
    if (!this.isUp || this.#lost) throw new Refusal("NOT_FOUND", "There is no fence to change.", "Set one first.");
    this.#store({ ...this.#terms, ...terms }, () => this.#anchors);
  }

  /** The marker moves on with the terms, so that a database which lacks the latest ones counts as lost. */
  #store(terms: Terms, keepAnchors: () => number[]): void {
    const { db, records } = this.#parts;
    const since = Math.max(Date.now(), this.since + 1);
    writeFileSync(this.#marker, String(since), { flush: true, mode: 0o600 });
    this.#anchors = db.transaction(() => {
      records.set(SCOPE, "since", since);
      records.set(SCOPE, "terms", terms);
      return keepAnchors();
    });
    this.#terms = terms;
    this.since = since;
    this.#lost = false;
    this.#announce();
  }

  #announce(): void {
    const { cardFiles, db, events } = this.#parts;
    // What its cards show is anchored from this moment, and not from an agent's first call.
    const state = cardFiles.atOnce(() => {
      db.transaction(() => new Coverage(this.#parts, this.held()));
      return this.state();
    });
    events.emit("fence.changed", state);
  }
}
