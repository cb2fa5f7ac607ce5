import { isDeepStrictEqual } from "node:util";
import { unlessRefused } from "../../model/errors.ts";
import { isThread } from "../../model/remark.ts";
import type { DescribedPointer, QueueItem, RemarkChanges } from "../../model/wire/attention.ts";
import type { Work } from "../../model/work.ts";
import type { Anchor } from "../anchors/anchors.ts";
import { QUEUE } from "../anchors/anchors.ts";
import { type DescriptionParts, Descriptions } from "./descriptions.ts";
import type { Places, Written } from "./places.ts";
import { type Remark, stateOf } from "./remarks.ts";

export interface RemarkListParts extends DescriptionParts {
  places: Places;
}

type Now = Pick<Written, "digest" | "version">;

const DONE_SHOWN = 20;
const MANY_TO_READ = 50;

function shown(all: Remark[]): Remark[] {
  const done = all.filter((remark) => stateOf(remark) === "done").sort((a, b) => (b.pulledAt ?? 0) - (a.pulledAt ?? 0));
  const older = new Set(done.slice(DONE_SHOWN));
  return all.filter((remark) => !older.has(remark));
}

/** Typing elsewhere gives a passage a new version, and perhaps other lines, but nothing that needs reading again. */
function looksTheSame(a: Anchor, b: Anchor): boolean {
  const [was, is] = [a.pointer, b.pointer];
  if (a.words !== b.words || a.loss?.what !== b.loss?.what || was.path !== is.path) return false;
  return was.kind === "passage" ? is.kind === "passage" : was.kind === "section" && isDeepStrictEqual(was, is);
}

const isAsTold = (told: Remark, now: Remark) => told.stored === now.stored && looksTheSame(told.anchor, now.anchor);

/** The remarks as views show them, and what the views have yet to be told. */
export class RemarkList {
  readonly #parts: RemarkListParts;
  readonly #descriptions: Descriptions;
  readonly #digests = new WeakMap<DescribedPointer, Now | undefined>();
  #told = new Map<number, { remark: Remark; item?: QueueItem; digest?: string }>();

  constructor(parts: RemarkListParts, announce: () => void) {
    this.#parts = parts;
    this.#descriptions = new Descriptions(parts, QUEUE, announce);
  }

  /** For a view that starts, which from then on is told only what differs. */
  items(all: Remark[]): QueueItem[] {
    const items = this.#itemsOf(shown(all));
    for (const [remark] of items) if (!this.#told.has(remark.id)) this.#told.set(remark.id, { remark });
    return items.map(([, item]) => item);
  }

  /** Does the long part of the next `changes`. It pauses only among many, or for cards, which may be thousands. */
  *prepare(all: Remark[]): Work {
    const unread = shown(all).filter((remark) => {
      const last = this.#told.get(remark.id);
      return !last || !isAsTold(last.remark, remark);
    });
    for (const remark of unread) {
      if (unread.length <= MANY_TO_READ && remark.anchor.pointer.kind !== "cards") continue;
      yield* this.#parts.resolver.foreseeing(remark.anchor.pointer);
      yield;
      const described = this.#descriptions.prepare(remark);
      yield;
      this.#writtenNow(remark, described);
    }
  }

  /** For a remark that is about to be added. */
  foresee(place: Pick<Remark, "anchor" | "disclosed">): void {
    this.#descriptions.prepare(place);
  }

  /** Since it was last asked. */
  changes(all: Remark[]): RemarkChanges {
    const told = this.#told;
    this.#told = new Map();
    const moved: RemarkChanges["moved"] = [];
    const others = shown(all).filter((remark) => {
      const last = told.get(remark.id);
      if (!last || !isAsTold(last.remark, remark)) return true;
      const [was, is] = [last.remark.anchor.pointer, remark.anchor.pointer];
      // On the same line, the pointer that views have will do: it is followed like any other.
      const hasMoved = was.kind === "passage" && is.kind === "passage" && was.from.line !== is.from.line;
      if (hasMoved) moved.push([remark.id, is]);
      this.#told.set(remark.id, hasMoved ? { remark } : last);
      return false;
    });
    const changed = this.#itemsOf(others).flatMap(([remark, item, digest]) => {
      this.#told.set(remark.id, { remark, item, digest });
      const last = told.get(remark.id);
      return last && isDeepStrictEqual(item, last.item) && last.digest === digest ? [] : item;
    });
    return { changed, moved, removed: [...told.keys()].filter((id) => !this.#told.has(id)) };
  }

  /** For when history is forgotten, and older pointers can no longer be followed. */
  forget(): void {
    for (const [id, { remark }] of this.#told)
      this.#told.set(id, { remark: { ...remark, stored: { ...remark.stored } } });
  }

  #itemsOf(remarks: Remark[]): [Remark, QueueItem, digest?: string][] {
    return this.#descriptions.of(remarks).map(([remark, described]) => {
      const { id, note, agent, replacement, isApplied, replies, addedAt, byPerson, pulledAt, handing } = remark;
      const { pointer } = described;
      const state = stateOf(remark);
      const { marks, pictures, written } = remark;
      const now = this.#writtenNow(remark, described);
      const digest = now?.digest;
      const item = {
        ...described,
        ...{ id, note, agent, replacement, isApplied, replies, addedAt, byPerson, pulledAt, state },
        ...{ marks, pictures, crop: written?.crop, rewording: remark.anchor.rewording },
        replacedBy: now?.version === written?.version ? undefined : now?.version,
        former: pointer.kind === "removed" ? this.#parts.locator.removed.startOf(pointer) : undefined,
        handedTo: handing?.to.client,
        hasChanged: !!digest && !!remark.written && digest !== remark.written.digest,
        isUntouched: state === "waiting" && !!handing?.isOver && digest === handing.digest,
      };
      return [remark, item, digest];
    });
  }

  /** A description lasts for as long as the place does not change. */
  #writtenNow(remark: Remark, described: DescribedPointer): Now | undefined {
    if (!isThread(remark) && !remark.written?.crop) return undefined;
    if (!this.#digests.has(described)) {
      const now = unlessRefused(() => this.#parts.places.written(remark));
      this.#digests.set(described, now && { digest: now.digest, version: now.version });
    }
    return this.#digests.get(described);
  }
}
