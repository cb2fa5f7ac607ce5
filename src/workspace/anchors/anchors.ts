import { type DocumentPath, isAtOrUnder, type Version } from "../../model/document.ts";
import { unlessRefused } from "../../model/errors.ts";
import { KINDS } from "../../model/kinds.ts";
import type { Pointer, WholePointer } from "../../model/pointer.ts";
import { Recent } from "../../model/recent.ts";
import { Signal } from "../../model/signal.ts";
import type { Access } from "../access/access.ts";
import { isInTrash } from "../disk/trash.ts";
import type { Documents } from "../documents/documents.ts";
import type { Background } from "../events.ts";
import type { Snapshot } from "../kinds/snapshot.ts";
import type { Head } from "../log/heads.ts";
import type { ChangeLog } from "../log/log.ts";
import { LARGE_TEXT, runInSlices, type Work } from "../slices.ts";
import type { Database } from "../state/database.ts";
import { cardsFollower } from "./follow-cards.ts";
import { passageFollower } from "./follow-passage.ts";
import { regionFollower } from "./follow-region.ts";
import { sectionFollower } from "./follow-section.ts";
import type { Follower, Standing } from "./follower.ts";
import type { Locator } from "./locator.ts";
import { Route } from "./route.ts";

interface Parts {
  access: Access;
  background: Background;
  db: Database;
  documents: Documents;
  locator: Locator;
  log: ChangeLog;
}

/** A kept pointer, as it stands. It is the same object for as long as its document does not change. */
export interface Anchor extends Omit<Standing, "place"> {
  id: number;
}

/** A pointer that an anchor holds. */
export type Held = Pointer & Pick<Anchor, "isSection" | "retargeted"> & { anchor?: number };

/** What these anchors hold now. One that is lost or reworded holds nothing, whatever has taken its name or its place (P9). */
export const heldBy = (anchors: Anchor[]): Held[] =>
  anchors.flatMap(({ id, pointer, isLost, isSection, retargeted, rewording }) => {
    if (isLost || rewording) return [];
    return pointer.kind === "cards"
      ? { ...pointer, anchor: id, retargeted }
      : isSection
        ? { ...pointer, isSection }
        : pointer;
  });

/** A row of `anchors`. */
interface Kept {
  id: number;
  holder: string;
  /** Its head. Null when there is none, which leaves the anchor lost. */
  document: number | null;
  path: DocumentPath;
  /** The last of the document's steps that has been looked at; null before the first look. */
  step: number | null;
  /** While the file is deleted, the version that it had. Any other that appears at its path is another file. */
  deleted: Version | null;
  /** The version that `standing` is of; null while the pointer is still as it was given. */
  version: Version | null;
  kind: Followed;
  /** `earlier` is where it stood before a save whose rest may be yet to come. If it does, it goes on from there. */
  standing: Standing & { earlier?: Pick<Kept, "standing"> & { version: Version } };
}

export type NamedPlace = [name: string, place: () => Pointer | undefined];

/** The queue's items are given one by one, some by agents, so what moves from one into another comes from outside. */
export const QUEUE = "queue";

const OPENING_LENGTH = 300;
const PAUSE_MS = 120;
const BATCH = 10;

const opening = (snapshot: Snapshot, pointer: WholePointer) => ({
  pointer,
  words: KINDS[snapshot.kind].parts.includes("whole") ? snapshot.plain.slice(0, OPENING_LENGTH).toWellFormed() : "",
  place: null,
});

const wholeFollower: Follower<WholePointer, WholePointer, null> = {
  start: opening,
  follow: ({ pointer }, { end }) => opening(end, pointer),
};

/** Removed lines are in no document, so their anchor has nothing to follow. */
type Followed = Exclude<Pointer["kind"], "removed">;

const FOLLOWERS: Record<Followed, Follower<Pointer, Pointer, unknown>> = {
  whole: wholeFollower,
  section: sectionFollower,
  passage: passageFollower,
  cards: cardsFollower,
  region: regionFollower,
};

const BEHIND = `SELECT a.id FROM anchors a LEFT JOIN documents d ON d.id = a.document
  WHERE (a.step IS NULL OR (a.version IS NULL AND a.deleted IS NULL AND d.version IS NOT NULL) OR d.path != a.path
    OR EXISTS (SELECT 1 FROM changes WHERE document = a.document AND id > a.step))`;

/**
 * The one store of kept pointers. Each belongs to a holder, such as the fence or a chat. An anchor goes on from where it
 * was last found, when it is asked for or soon after its document changes, and that progress is stored.
 */
export class Anchors {
  /** Some of this holder's anchors have been moved on. Told after a pause, once for a run of changes. */
  readonly moved = new Signal<[holder: string]>();
  readonly #parts: Parts;
  /** `previous` is where it stood before it was last moved on. */
  readonly #loaded = new Map<number, { kept: Kept; anchor: Anchor; previous?: Kept }>();
  readonly #untold = new Set<string>();
  readonly #touched = new Set<DocumentPath>();
  readonly #routes = new Recent<Route>(2);
  #timer?: NodeJS.Timeout;

  constructor(parts: Parts) {
    this.#parts = parts;
    parts.db.replaced.on(() => this.#loaded.clear());
    parts.documents.announcer.changed.on((path) => {
      this.#touched.add(path);
      this.#timer ??= setTimeout(() => this.#catchUpInSlices().catch(console.error), PAUSE_MS).unref();
    });
  }

  /** A pointer that names nothing is kept too, as lost. A whole file may be one that is yet to be made. */
  add(holder: string, given: Pointer): number {
    const id = this.#insert(holder, given);
    this.get([id]);
    return id;
  }

  /** It is placed by the next `get`, which must come before the file can change. */
  #insert(holder: string, given: Pointer): number {
    const { access, db, documents, log } = this.#parts;
    const gated = unlessRefused(() => access.locate(given.path, { agent: false }).path);
    const path = gated ?? given.path;
    if (gated !== undefined) unlessRefused(() => documents.find(path));
    const isToBeMade = given.kind === "whole" && gated !== undefined;
    const head = given.kind === "removed" ? undefined : log.heads.at(path);
    const document = head?.id ?? (isToBeMade ? log.heads.addAbsent(path) : null);
    const sql = "INSERT INTO anchors (holder, document, path, step, kind, standing) VALUES (?, ?, ?, ?, ?, ?)";
    const standing = JSON.stringify({ pointer: { ...given, path }, words: "" });
    const id = db.run(sql, holder, document, path, log.steps.lastId(document ?? 0), given.kind, standing);
    this.#loaded.delete(id);
    return id;
  }

  /** By name, anchors that last as long as another does, such as what its cards show. Each is placed at first use. */
  dependents(owner: number, places: NamedPlace[]): Anchor[] {
    const ids = places.flatMap(([name, place]) => {
      const holder = `of ${owner} ${name}`;
      const known = this.idsOf(holder);
      const pointer = known.length === 0 ? place() : undefined;
      return pointer ? this.#insert(holder, pointer) : known;
    });
    return this.get(ids);
  }

  /** Oldest first. */
  idsOf(holder: string): number[] {
    const rows = this.#parts.db.all<{ id: number }>("SELECT id FROM anchors WHERE holder = ? ORDER BY id", holder);
    return rows.map(({ id }) => id);
  }

  /** Of every holder whose name fits the pattern, in which `*` stands for anything. Oldest first. */
  idsLike(holders: string): number[] {
    const sql = "SELECT id FROM anchors WHERE holder GLOB ? ORDER BY id";
    return this.#parts.db.all<{ id: number }>(sql, holders).map(({ id }) => id);
  }

  of(holder: string): Anchor[] {
    return this.get(this.idsOf(holder));
  }

  /** As they stand on disk at this moment. */
  get(ids: number[]): Anchor[] {
    const all = ids.flatMap((id) => this.#load(id)?.kept ?? []);
    for (const same of Map.groupBy(all, ({ document, path }) => document ?? path).values()) this.#moveOn(same);
    return this.lastSeen(ids);
  }

  /** Does the long part of the next look at the queue, while other calls are answered. */
  async foreseeQueue(): Promise<void> {
    const paths = new Set(this.idsOf(QUEUE).flatMap((id) => this.#load(id)?.kept.path ?? []));
    const { documents } = this.#parts;
    for (const path of paths) {
      const comparing = isInTrash(path) ? undefined : documents.foresee(path);
      if (comparing) await comparing.then(() => unlessRefused(() => documents.find(path)));
    }
    await this.#moveOnAhead(QUEUE);
  }

  /** Without a look at the disk, which will do for a list that is told of each change. */
  lastSeen(ids: number[]): Anchor[] {
    return ids.flatMap((id) => this.#load(id)?.anchor ?? []);
  }

  /** What a holder's anchors on one document held in a version of it that has only just passed. */
  heldIn(holder: string, snapshot: Snapshot): Held[] {
    const { log } = this.#parts;
    const document = log.heads.at(snapshot.path)?.id;
    return this.idsOf(holder).flatMap((id) => {
      const { kept, previous } = this.#load(id) ?? {};
      if (!kept || kept.document !== document) return [];
      const { earlier } = kept.standing;
      const states = [kept, previous ?? [], earlier ? { ...kept, ...earlier } : []].flat();
      const exact = states.find(({ version, deleted }) => version === snapshot.version && deleted === null);
      const from = exact ?? previous ?? kept;
      if (from.version === null || from.deleted !== null) return [];
      const { version } = from;
      const follow = () => this.#follow(from, this.#routeOf(document, version, snapshot), () => []);
      const standing = exact ? from.standing : unlessRefused(follow);
      return standing ? heldBy([{ ...standing, id }]) : [];
    });
  }

  /** From where it was last found. Only a passage can be reworded. */
  expectRewording(id: number): void {
    const { kept } = this.#load(id) ?? {};
    if (kept?.kind === "passage" && !kept.standing.mayBeReworded) this.#keepRewordable(kept, kept.standing);
  }

  /** The person has pointed at the rewording that they were shown, so it starts anew. One that has come since is not that. */
  acceptRewording(id: number, seen: string): void {
    const { kept } = this.#load(id) ?? {};
    if (kept?.standing.rewording !== seen) return;
    const today = unlessRefused(() => this.#parts.documents.find(kept.path));
    if (today?.version === kept.version) this.#keepRewordable(kept, this.#start(kept, today));
  }

  #keepRewordable(kept: Kept, now: Kept["standing"]): void {
    const { id } = kept;
    const standing = { ...now, mayBeReworded: true };
    this.#parts.db.run("UPDATE anchors SET standing = ? WHERE id = ?", JSON.stringify(standing), id);
    this.#remember({ ...kept, standing }, this.#load(id)?.previous);
  }

  drop(ids: number[]): void {
    this.#parts.db.run("DELETE FROM anchors WHERE id IN (SELECT value FROM json_each(?))", JSON.stringify(ids));
    for (const id of ids) this.#forget(id);
  }

  /** Drops the anchors of every holder whose name fits the pattern, in which `*` stands for anything. */
  release(holders: string): void {
    const sql = "DELETE FROM anchors WHERE holder GLOB ? RETURNING id";
    for (const { id } of this.#parts.db.all<{ id: number }>(sql, holders)) this.#forget(id);
  }

  /** Moves on the anchors of the documents that have changed, and no others. Call it before steps are forgotten. */
  catchUp(): void {
    clearTimeout(this.#timer);
    this.#timer = undefined;
    // A file that can no longer be read has taken no step.
    const touched = [...this.#touched];
    this.#touched.clear();
    for (const { kept } of this.#loaded.values())
      if (touched.some((path) => isAtOrUnder(kept.path, path))) this.#untold.add(kept.holder);
    this.get(this.#parts.db.all<{ id: number }>(BEHIND).map(({ id }) => id));
    const holders = [...this.#untold];
    this.#untold.clear();
    for (const holder of holders) this.moved.emit(holder);
  }

  async #catchUpInSlices(): Promise<void> {
    try {
      await this.#moveOnAhead("*");
    } finally {
      this.#parts.background.run(() => this.catchUp());
    }
  }

  /** Does the long part of moving on the anchors of every holder whose name fits the pattern. */
  async #moveOnAhead(holders: string): Promise<void> {
    const { background, db } = this.#parts;
    if (background.signal.aborted) return;
    const ids = db.all<Kept>(`${BEHIND} AND a.holder GLOB ? ORDER BY a.document, a.id`, holders).map(({ id }) => id);
    if (ids.length > 0) await runInSlices(this.#movingOn(ids), background.signal);
  }

  *#movingOn(ids: number[]): Work {
    const all = ids.flatMap((id) => this.#load(id)?.kept ?? []);
    const alike = Map.groupBy(all, ({ document, version, kind }) => [document, version, kind].join());
    let isLong = false;
    for (const [first] of alike.values()) {
      if (alike.size > BATCH) yield;
      if (first && (yield* this.#foreseeing(first))) isLong = true;
    }
    // The queue's anchors have no fellows, so a long queue can be moved on some at a time.
    const queued = all.flatMap(({ id, holder }) => (holder === QUEUE ? id : []));
    if (!isLong && queued.length <= BATCH) return;
    for (let from = 0; from < queued.length; from += BATCH) {
      this.get(queued.slice(from, from + BATCH));
      yield;
    }
  }

  /** Gives whether the anchor has a change of a large document to follow. */
  *#foreseeing(kept: Kept): Work<boolean> {
    if (kept.version === null || kept.deleted !== null) return false;
    const known = this.#headOf(kept);
    const { head, today } = known ? this.#lookAt(known) : {};
    if (!head || !today || today.size < LARGE_TEXT || today.version === kept.version) return false;
    const { foresee } = FOLLOWERS[kept.kind];
    if (!foresee) return true;
    const route = this.#routeOf(head.id, kept.version, today);
    const key = this.#routeKey(head.id, kept.version, today);
    yield* foresee(route);
    // The collector may have emptied the cache in a pause.
    this.#routes.get(key, () => route);
    return true;
  }

  #forget(id: number): void {
    this.#loaded.delete(id);
    const sql = "DELETE FROM anchors WHERE holder > ?1 || ' ' AND holder < ?1 || '!' RETURNING id";
    for (const row of this.#parts.db.all<{ id: number }>(sql, `of ${id}`)) this.#loaded.delete(row.id);
  }

  #load(id: number) {
    const loaded = this.#loaded.get(id);
    if (loaded) return loaded;
    const row = this.#parts.db.get<Omit<Kept, "standing"> & { standing: string }>(
      "SELECT * FROM anchors WHERE id = ?",
      id,
    );
    return row && this.#remember({ ...row, standing: JSON.parse(row.standing) });
  }

  #remember(kept: Kept, previous?: Kept) {
    const { place: _, earlier: __, ...standing } = kept.standing;
    const hasFile = kept.document !== null && kept.deleted === null && !isInTrash(kept.path);
    const isFound =
      standing.pointer.kind === "removed" || (hasFile && (kept.version !== null || kept.kind === "whole"));
    const what = hasFile ? "It is not in the file." : "The file has been deleted.";
    const lost = isFound ? {} : { isLost: true, loss: { what, words: standing.words } };
    const loaded = { kept, previous, anchor: { ...standing, ...lost, id: kept.id } };
    this.#loaded.set(kept.id, loaded);
    return loaded;
  }

  /** For anchors on one document. */
  #moveOn(all: Kept[]): void {
    const { background, db, log } = this.#parts;
    const [first] = all;
    const known = first && this.#headOf(first);
    const { head, today } = known ? this.#lookAt(known) : {};
    const step = head ? log.steps.lastId(head.id) : 0;
    const isOwn = today && log.heads.at(today.path)?.id === head?.id;
    const deletions = new Map<string, Version | null>();
    const routes = new Map<Version, Route>();

    const goOn = (last: Kept, document: number, end: Snapshot): Kept["standing"] => {
      const routeFrom = (from: Version) => {
        const route = routes.get(from) ?? this.#routeOf(document, from, end);
        routes.set(from, route);
        return route;
      };
      const resumed = (kept: Kept): Kept => {
        const { earlier } = kept.standing;
        return earlier && routeFrom(earlier.version).saves.halfWritten.has(kept.version)
          ? { ...kept, ...earlier }
          : kept;
      };
      const from = resumed(last);
      const version = from.version ?? "";
      const route = routeFrom(version);
      const { earlier: _, ...standing } = from.standing;
      const now = this.#follow({ ...from, standing }, route, () => all.map(resumed));
      return route.saves.mayGoOn ? { ...now, earlier: { version, standing } } : now;
    };

    const changed = all.flatMap((kept) => {
      const next = { ...kept, document: head?.id ?? null, path: head?.path ?? kept.path };
      next.step = Math.max(step, kept.step ?? 0);
      if (head && next.step !== kept.step) {
        const key = `${kept.step} ${kept.deleted}`;
        if (!deletions.has(key)) deletions.set(key, this.#deletedAfter(head.id, kept.step ?? step, kept.deleted));
        next.deleted = deletions.get(key) ?? null;
      }
      // Another file has been moved to where this one was yet to be made.
      if (today && !isOwn) next.deleted ??= "";
      if (head && today && next.deleted === null && today.version !== kept.version) {
        const standing = unlessRefused(() =>
          kept.version === null ? this.#start(kept, today) : goOn(kept, head.id, today),
        );
        if (standing) Object.assign(next, { standing, version: today.version });
      }
      const { pointer } = next.standing;
      if (pointer.path !== next.path && !isInTrash(next.path) && next.deleted === null)
        next.standing = { ...next.standing, pointer: { ...pointer, path: next.path } };
      const keys = ["document", "path", "step", "deleted", "standing"] as const;
      if (keys.every((key) => next[key] === kept[key])) return [];
      this.#remember(next, kept.version === null ? undefined : kept);
      if (kept.version !== null || kept.path !== next.path) this.#untold.add(kept.holder);
      return next;
    });

    const sql =
      "UPDATE anchors SET document = ?, path = ?, step = ?, deleted = ?, version = ?, standing = ? WHERE id = ?";
    const store = () => {
      for (const { id, document, path, step, deleted, version, standing } of changed)
        db.run(sql, document, path, step, deleted, version, JSON.stringify(standing), id);
    };
    // Progress that cannot be stored is made again after the next start, so a full disk must not fail a read.
    if (changed.length > 0) background.run(() => db.transaction(store));
  }

  #routeKey(document: number, from: Version, end: Snapshot): string {
    return [document, this.#parts.log.steps.lastId(document), from, end.version, end.path].join();
  }

  #routeOf(document: number, from: Version, end: Snapshot): Route {
    return this.#routes.get(this.#routeKey(document, from, end), () => new Route(this.#parts.log, document, from, end));
  }

  /** A look at the disk may come upon a move, and then the file is to be read at its new place. */
  #lookAt(known: Head): { head?: Head; today?: Snapshot } {
    const { documents, log } = this.#parts;
    const today = isInTrash(known.path) ? undefined : unlessRefused(() => documents.find(known.path));
    const head = log.heads.byId(known.id);
    return head && head.path !== known.path ? this.#lookAt(head) : { head, today };
  }

  /** Version 1 kept only a path, and history may have had no head there. */
  #headOf({ document, path, step }: Kept): Head | undefined {
    const { documents, log } = this.#parts;
    if (document !== null) return log.heads.byId(document);
    if (step !== null) return undefined;
    unlessRefused(() => documents.find(path));
    const [moved, ...others] = log.steps.movedTo(path);
    return log.heads.at(path) ?? (moved !== undefined && others.length === 0 ? log.heads.at(moved) : undefined);
  }

  #deletedAfter(document: number, step: number, deleted: Version | null): Version | null {
    return this.#parts.log.steps.after(document, step).reduce((last, { before, after }) => {
      if (last === null) return after === null ? before : null;
      return after === last ? null : last;
    }, deleted);
  }

  #start({ kind, standing: { pointer } }: Kept, today: Snapshot): Standing {
    const start = () => FOLLOWERS[kind].start(today, { ...pointer, path: today.path }, this.#parts.locator);
    // History can still say what became of a passage of some version. A name or a line number would be a guess.
    if (pointer.kind === "cards" || (pointer.kind === "passage" && pointer.version)) return start();
    const loss = { what: "It is not in the file.", words: "" };
    return unlessRefused(start) ?? { pointer, words: "", isLost: true, loss, place: undefined };
  }

  #follow({ id, holder, kind, standing }: Kept, route: Route, others: () => Kept[]): Standing {
    if (standing.place === undefined) return standing;
    const isFellow = (other: Kept) =>
      holder !== QUEUE && other.holder === holder && other.id !== id && !other.standing.isLost;
    const fellows = () =>
      others()
        .filter(isFellow)
        .map((other) => other.standing);
    const now = FOLLOWERS[kind].follow(standing, route, this.#parts.locator, fellows);
    return standing.mayBeReworded ? { ...now, mayBeReworded: true } : now;
  }
}
