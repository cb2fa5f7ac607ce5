import { readFileSync } from "node:fs";
import mime from "mime";
import { mediaKindOf } from "../../model/board/card.ts";
import type { DocumentPath } from "../../model/document.ts";
import { orNothing, Refusal, unlessRefused } from "../../model/errors.ts";
import { byNaturalOrder } from "../../model/text.ts";
import type { Base, Bases, ChangedContent, ChangedFile, ChangeList, Choice } from "../../model/wire/changes.ts";
import type { UndoOutcome } from "../../model/wire/history.ts";
import { finish } from "../../model/work.ts";
import { checkoutAround } from "../access/repository.ts";
import { statOf } from "../disk/disk.ts";
import { isInTrash } from "../disk/trash.ts";
import type { Background, EventBus } from "../events.ts";
import { carryOut } from "../history/carry-out.ts";
import { keptParts } from "../history/kept-parts.ts";
import { splitLines } from "../history/pieces.ts";
import type { UndoPlan } from "../history/undo.ts";
import type { Act } from "../log/act.ts";
import { foldedBecause } from "../passages/generated.ts";
import { inSlices, LARGE_TEXT, mapping, runInSlices, type Work } from "../slices.ts";
import type { Tree } from "../tree/tree.ts";
import { type Candidates, todayAt } from "./comparison.ts";
import { Difference, type DifferenceHunk } from "./difference.ts";
import { Seen, type SeenParts } from "./seen.ts";
import { SinceGit } from "./since-git.ts";
import { comparingDocument, type Selection, sinceHistory, UNSEEN } from "./since-history.ts";
import { changingTurns, runsOf } from "./turns.ts";
import { changedSinceShown, planningUndoOf, type Taken } from "./undo-plan.ts";

interface Parts extends SeenParts {
  background: Background;
  events: EventBus;
  tree: Tree;
}

type Find = () => Work<Candidates>;

const MOST_FILES = 2000;
/** Characters of content in one answer, beyond its first file's. */
const CONTENT_BUDGET = 60_000;
const LARGEST_PICTURE = 4 * 2 ** 20;
const LAST_REVIEW = ["review", "last"] as const;
/** An undo, and what it undid, are no part of what a conversation has left behind. */
const OF_CONVERSATION = "r.conversation = ? AND r.undone_by IS NULL AND r.undoes IS NULL";

const pathsOf = (choices: Choice[]) => [...new Set(choices.map(({ path }) => path))];

/** Undefined when the file is no longer as it was shown. */
function takenBy({ id, hunk: hunkId }: Choice, difference: Difference | undefined): Taken | undefined {
  if (hunkId === undefined) return difference?.id === id ? { difference } : undefined;
  const hunk = difference?.hunks.find((each) => each.id === hunkId);
  // A file that came or went did so as a whole.
  return difference && hunk && { difference, hunk: difference.status === "changed" ? hunk : undefined };
}

/** Today's files against a base, for the person to keep or undo. It holds no diffs of its own. */
export class Changes {
  readonly #parts: Parts;
  readonly #checkouts = new Map<string, SinceGit>();
  #untold: Set<DocumentPath> | undefined;

  constructor(parts: Parts) {
    this.#parts = parts;
    const { documents, events } = parts;
    const tell = (path: DocumentPath) => this.#tell(path);
    documents.announcer.changed.on(tell);
    events.on("history.unseen", ({ path }) => tell(path));
    events.on("history.cleared", () => events.emit("changes.changed", {}));
  }

  bases(): Bases {
    const { access } = this.#parts;
    return {
      turns: changingTurns(this.#parts),
      reviewedAt: this.#lastReview()?.at,
      checkouts: access.roots().flatMap(({ folder }) => (statOf(folder) && checkoutAround(folder) ? folder : [])),
    };
  }

  async list(base: Base, paths?: DocumentPath[]): Promise<ChangeList> {
    const { background, log } = this.#parts;
    const list: ChangeList = { files: [], leftOut: 0, through: log.steps.settledId() };
    await this.#finding(base, paths, (find) => runInSlices(this.#fill(list, base, find, paths), background.signal));
    return list;
  }

  /** Gives the files that have changed since they were shown. Those stay unseen. */
  keep(base: Base, choices: Choice[]): Promise<DocumentPath[]> {
    return this.#finding(base, pathsOf(choices), (find) => inSlices(this.#keeping(base, find, choices)));
  }

  /** All of it or none, as one change (W8). */
  undo(act: Act, base: Base, choices: Choice[], restore = false): Promise<UndoOutcome> {
    return this.#finding(base, pathsOf(choices), (find) =>
      carryOut(this.#parts, { act, restore, planning: () => this.#planning(base, find, choices) }),
    );
  }

  /** The last review is now the files as they were at that step. */
  finish(through: number): void {
    this.#parts.records.set(...LAST_REVIEW, { step: through, at: Date.now() });
    this.#parts.events.emit("changes.changed", {});
  }

  *#keeping(base: Base, find: Find, choices: Choice[]): Work<DocumentPath[]> {
    const stale: DocumentPath[] = [];
    const byFile = Map.groupBy(choices, ({ path }) => path);
    const candidates = yield* find();
    for (const [path, own] of byFile) {
      if (byFile.size > 1) yield;
      const difference = yield* this.#differenceNow(base, path, candidates.get(path));
      this.#parts.db.transaction(() => {
        for (const taken of own.map((choice) => takenBy(choice, difference)))
          if (taken) new Seen(this.#parts, taken.difference).add(taken.hunk, base.kind === "unseen");
          else stale.push(path);
      });
    }
    return stale;
  }

  *#planning(base: Base, find: Find, choices: Choice[]): Work<UndoPlan> {
    const all: Taken[] = [];
    const byFile = Map.groupBy(choices, ({ path }) => path);
    const candidates = yield* find();
    for (const [path, own] of byFile) {
      if (byFile.size > 1) yield;
      const difference = yield* this.#differenceOf(base, candidates.get(path));
      for (const taken of own.map((choice) => takenBy(choice, difference))) {
        if (!taken) throw changedSinceShown(path);
        all.push(taken);
      }
    }
    return yield* planningUndoOf(this.#parts.log, all, base.kind === "unseen");
  }

  *#fill(list: ChangeList, base: Base, find: Find, paths?: DocumentPath[]): Work {
    let [room, isFirst] = [CONTENT_BUDGET, true];
    for (const [path, candidate] of [...(yield* find())].sort(([a], [b]) => byNaturalOrder(a, b))) {
      if (list.files.length >= MOST_FILES) list.leftOut++;
      // Not after the last, so that the answer about one file waits for nothing else.
      if (!isFirst) yield;
      isFirst = false;
      const difference = list.leftOut > 0 ? undefined : yield* this.#differenceOf(base, candidate);
      if (!difference) continue;
      const isLarge = difference.older.length + difference.after.length > LARGE_TEXT;
      if (isLarge) yield;
      const file = this.#describe(difference, base.kind === "unseen" ? undefined : yield* this.#unseenOf(difference));
      if (room > 0 && (!file.folded || paths?.includes(path))) {
        if (isLarge) yield;
        const content = yield* difference.content();
        file.content = { ...content, pictures: file.isPicture ? this.#pictures(difference) : undefined };
        room -= isLarge ? CONTENT_BUDGET : JSON.stringify(file.content).length;
      }
      list.files.push(file);
      if (isLarge) yield;
    }
  }

  #lastReview() {
    return this.#parts.records.get<{ step: number; at: number }>(...LAST_REVIEW);
  }

  #selectionOf(base: Exclude<Base, { kind: "git" }>): Selection {
    if (base.kind === "unseen") return UNSEEN;
    if (base.kind === "review") return { where: "s.id > ?", values: [this.#lastReview()?.step ?? 0] };
    if (base.kind === "round" && base.conversation)
      return { where: `${OF_CONVERSATION} AND s.id > ?`, values: [base.conversation, base.step] };
    if (base.kind === "round") return { where: "s.id > ?", values: [base.step] };
    if (base.kind === "conversation") return { where: OF_CONVERSATION, values: [base.conversation] };
    // A turn that is under way still grows.
    const [run] = runsOf(this.#parts.db, base.conversation, base.first);
    const values = [base.conversation, base.first, run?.last ?? base.first];
    return { where: `${OF_CONVERSATION} AND r.id BETWEEN ? AND ?`, values };
  }

  /** History is read anew each time that the work begins. Git is asked once, ahead of it. */
  async #finding<Result>(base: Base, paths: DocumentPath[] | undefined, use: (find: Find) => Promise<Result>) {
    if (base.kind !== "git")
      return use(() => this.#gating(base, sinceHistory(this.#parts, this.#selectionOf(base), paths)));
    const candidates = await this.#checkout(base.root).candidates(paths);
    return use(() => this.#gating(base, candidates));
  }

  *#gating(base: Base, candidates: Candidates): Work<Candidates> {
    const { access } = this.#parts;
    const only = base.kind === "round" ? base.path : undefined;
    // History outlives a root, and a file may have been given a key file's name since.
    yield* mapping([...candidates.keys()], (path) => {
      if (path !== (only ?? path) || !unlessRefused(() => access.locate(path, { agent: false })))
        candidates.delete(path);
    });
    return candidates;
  }

  #checkout(folder: string): SinceGit {
    const { access, events, tree } = this.#parts;
    if (!access.roots().some((root) => root.folder === folder))
      throw new Refusal("OUTSIDE_ROOTS", `${folder} is neither this project nor one of its roots.`);
    let checkout = this.#checkouts.get(folder);
    if (checkout) return checkout;
    checkout = new SinceGit(this.#parts, folder);
    this.#checkouts.set(folder, checkout);
    for (const file of checkout.watched) {
      const stop = tree.watchFile(file, () => events.emit("changes.changed", {}));
      this.#parts.background.signal.addEventListener("abort", stop);
    }
    return checkout;
  }

  /** Undefined when there is nothing to show. */
  *#differenceOf(base: Base, candidate: ReturnType<Candidates["get"]>): Work<Difference | undefined> {
    const comparison = candidate && (yield* candidate());
    const difference = comparison && (yield* Difference.of(comparison));
    if (!difference || difference.isEmpty) return undefined;
    if (base.kind !== "unseen") return difference;
    const seen = new Seen(this.#parts, difference);
    if (seen.isAll) return undefined;
    const kept = new Set(difference.hunks.flatMap((hunk) => (seen.has(hunk) ? hunk.back : [])));
    if (kept.size === 0) return difference;
    return yield* Difference.of({ ...comparison, pieces: comparison.pieces.filter((piece) => !kept.has(piece)) });
  }

  /** Marks are set on what history has at that moment, so a file that is saved or marked in a pause is compared again. */
  *#differenceNow(
    base: Base,
    path: DocumentPath,
    candidate: ReturnType<Candidates["get"]>,
  ): Work<Difference | undefined> {
    let isMarked = false;
    const stop = this.#parts.events.on("history.unseen", (marked) => {
      isMarked ||= marked.path === path;
    });
    try {
      const difference = yield* this.#differenceOf(base, candidate);
      const isSaved = difference?.version && todayAt(this.#parts, path).snapshot?.version !== difference.version;
      return isSaved || isMarked ? finish(this.#differenceOf(base, candidate)) : difference;
    } finally {
      stop();
    }
  }

  /** The file's hunks that are not yet seen, if some that were kept are stored as places. */
  *#unseenOf({ of: { path, steps }, items, version }: Difference): Work<DifferenceHunk[] | undefined> {
    const { log, records } = this.#parts;
    if (!steps || items || keptParts(records, log.heads.at(path)?.id ?? 0).length === 0) return undefined;
    const unseen = yield* this.#differenceOf({ kind: "unseen" }, () => comparingDocument(this.#parts, UNSEEN, path));
    const isSameText = todayAt(this.#parts, path).snapshot?.version === version;
    return isSameText ? (unseen?.hunks ?? []) : undefined;
  }

  #describe(difference: Difference, unseen?: DifferenceHunk[]): ChangedFile {
    const { of, status, version, id, note } = difference;
    const { path, move } = of;
    const seen = new Seen(this.#parts, difference, unseen);
    const isReadOnly = this.#parts.access.rootOf(path)?.writable === false;
    return {
      path,
      status,
      from: move && !isInTrash(move.from) && !isInTrash(move.to) ? move.to : undefined,
      version,
      id,
      lines: splitLines(difference.after).length,
      hunks: difference.hunks.map((hunk) => ({
        id: hunk.id,
        line: hunk.line,
        added: hunk.added.length,
        removed: hunk.removed.length,
        isSeen: seen.has(hunk),
        isOverlapped: hunk.back.some(({ isOverlapped }) => isOverlapped) || undefined,
        item: hunk.item,
      })),
      isSeen: seen.isAll,
      isPicture: (mediaKindOf(path) === "image" && !(move && !of.reason && of.pieces.length === 0)) || undefined,
      folded: foldedBecause(path, of.today.snapshot?.text ?? difference.older),
      note,
      reason: of.reason ?? (isReadOnly ? "Its root is read-only." : undefined),
    };
  }

  #pictures({ of, older, status }: Difference): ChangedContent["pictures"] {
    const place = unlessRefused(() => this.#parts.access.locate(of.path, { agent: false }));
    const stats = place?.path === of.path ? statOf(place.real) : undefined;
    const isShown = place && stats?.isFile() && stats.size <= LARGEST_PICTURE;
    const urlOf = (bytes: Uint8Array | string | undefined) =>
      bytes?.length ? `data:${mime.getType(of.path)};base64,${Buffer.from(bytes).toString("base64")}` : undefined;
    return {
      before: status === "added" ? undefined : urlOf(of.earlierBytes?.() ?? (of.reason ? undefined : older)),
      after: urlOf(isShown ? orNothing(() => readFileSync(place.real)) : undefined),
    };
  }

  /** Once for all that happens before the daemon next waits. */
  #tell(path: DocumentPath): void {
    if (!this.#untold)
      setImmediate(() => {
        const paths = [...(this.#untold ?? [])];
        this.#untold = undefined;
        this.#parts.events.emit("changes.changed", { paths });
      });
    this.#untold ??= new Set();
    this.#untold.add(path);
  }
}
