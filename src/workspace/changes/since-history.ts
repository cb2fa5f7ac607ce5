import { applyChange, type Hunk } from "../../model/change/text.ts";
import { type DocumentPath, placesOf } from "../../model/document.ts";
import { finish, type Work } from "../../model/work.ts";
import type { Access } from "../access/access.ts";
import { isInTrash } from "../disk/trash.ts";
import type { Documents } from "../documents/documents.ts";
import { keptParts } from "../history/kept-parts.ts";
import { type Chooser, chooseUnseen, tracing } from "../history/standing.ts";
import { revivalOf, routeOfDeleted, routesOf } from "../history/undo.ts";
import type { Edit } from "../log/act.ts";
import type { Head } from "../log/heads.ts";
import type { ChangeLog } from "../log/log.ts";
import { type AuthoredStep, boardChangeOf, type Step } from "../log/steps.ts";
import type { Database } from "../state/database.ts";
import type { Records } from "../state/records.ts";
import { type Candidates, type Comparison, reasonFor, todayAt } from "./comparison.ts";

export interface HistoryParts {
  access: Access;
  db: Database;
  documents: Documents;
  log: ChangeLog;
  records: Records;
}

/** Some of history's steps: a condition on `changes s` and its `receipts r`. */
export interface Selection {
  where: string;
  values: (string | number)[];
  /** Only their unseen hunks count. */
  isUnseen?: boolean;
}

export const UNSEEN: Selection = { where: "s.unseen IS NOT NULL AND r.undone_by IS NULL", values: [], isUnseen: true };

const stepsOf = (selection: Selection) =>
  `FROM changes s JOIN receipts r ON r.id = s.receipt WHERE s.pending IS NULL AND ${selection.where}`;

/** To edit a changed line is to see it. That says nothing of the other lines of a longer change. */
const isOneLine = ({ remove }: Hunk) => !/\S\s*\n\s*\S/.test(remove);

/** Permissions that somebody else has changed again stay. */
function earlierMode(steps: Step[], { version, mode }: Head): number | undefined {
  const changing = steps.filter((step) => step.mode_before !== null && step.mode_before !== step.mode_after);
  const earlier = changing[0]?.mode_before ?? undefined;
  const stands = [null, mode].includes(changing.at(-1)?.mode_after ?? null);
  return version === null || (stands && earlier !== mode) ? earlier : undefined;
}

/** The last step of the file that lost its place to this one, if that came after a given step. */
const REPLACED = `SELECT s.* FROM documents d JOIN changes s ON s.document = d.id
  WHERE d.path = ? AND d.version IS NULL AND d.id < ? AND s.after IS NULL AND s.id > ? AND s.pending IS NULL
  ORDER BY d.id DESC, s.id DESC LIMIT 1`;

/**
 * From the first selected step on. A program may save by writing a new file and moving it over the old one. The old
 * one's steps then come first, or the file would count as new and an undo would delete it.
 */
function stepsAt({ db, log }: HistoryParts, selection: Selection, head?: Head) {
  const sql = `SELECT s.id ${stepsOf(selection)} AND s.document = ? ORDER BY s.id`;
  const selected = new Set<number>();
  let all: AuthoredStep[] = [];
  let deletion: Step | undefined;
  for (let document = head?.id; document; document = deletion?.document ?? undefined) {
    const ids = db.all<{ id: number }>(sql, ...selection.values, document).map(({ id }) => id);
    if (deletion) ids.push(deletion.id);
    for (const id of ids) selected.add(id);
    if (ids[0] !== undefined) all = [...log.steps.recent(document, ids[0] - 1).reverse(), ...all];
    const [first] = all;
    deletion = first?.before === null ? db.get(REPLACED, head?.path ?? "", document, first.id) : undefined;
  }
  return { all, selected };
}

const chooserOf =
  (selection: Selection, selected: Set<number>): Chooser =>
  (step) => {
    if (!selected.has(step.id)) return undefined;
    return (selection.isUnseen ? chooseUnseen(step) : undefined) ?? (() => true);
  };

/** Adds the files of the base that lost its path to one that was moved in. They have no place of their own in a list. */
function* withReplaced(
  parts: HistoryParts,
  selection: Selection,
  comparing: Work<Comparison | undefined>,
  moves: Step[],
) {
  const file = yield* comparing;
  if (!file) return undefined;
  const { db, log } = parts;
  const { path } = file;
  let { move } = file;
  const [steps, replaced] = [[...(file.steps ?? [])], [] as Edit[]];
  for (const head of db.all<Head>(
    "SELECT * FROM documents WHERE path = ? AND version IS NULL ORDER BY id DESC",
    path,
  )) {
    const route = routeOfDeleted(log, head.id, path, moves);
    const isShown = file.existed && file.steps?.[0]?.document === head.id;
    if (isShown) move = route.origin === path ? undefined : { from: path, to: route.origin };
    steps.push(...route.steps.filter(({ id }) => !steps.some((step) => step.id === id)));
    if (steps.some(({ document }) => document === head.id)) continue;
    const { all, selected } = stepsAt(parts, selection, head);
    const own = all.filter(({ id }) => selected.has(id));
    const { pieces, existed, hasGap } = finish(tracing(all, chooserOf(selection, selected)));
    if (!existed || hasGap || own.at(-1)?.after !== null || own.some(({ obstacle }) => obstacle)) continue;
    const text = [{ at: 0, remove: "", insert: applyChange("", pieces) }];
    replaced.push(revivalOf(log, head.id, { path, text, mode: earlierMode(own, head) }, moves));
    steps.push(...own);
  }
  return { ...file, move, steps, replaced };
}

/** One document, with the selected steps taken out and all the others left in. */
export function* comparingDocument(parts: HistoryParts, selection: Selection, path: DocumentPath): Work<Comparison> {
  const { log } = parts;
  // First, since the look at the disk may come upon one more step.
  const today = todayAt(parts, path);
  const head = log.heads.at(path);
  const { all, selected } = stepsAt(parts, selection, head);
  if (!head || all.length === 0) return { path, today, pieces: [], existed: today.exists, steps: [] };

  const choose = chooserOf(selection, selected);
  const chosen = all.filter(({ id }) => selected.has(id));
  const kept = selection.isUnseen ? keptParts(parts.records, head.id) : [];
  const isKnown = !today.problem && head.version === (today.snapshot?.version ?? null);
  const { pieces, existed, hasGap } = yield* tracing(all, choose, {
    text: isKnown && today.snapshot?.kind !== "board" ? today.snapshot?.text : undefined,
    ...(selection.isUnseen && { forgets: isOneLine, kept }),
  });
  const obstacle =
    all.at(-1)?.obstacle ??
    (hasGap || !isKnown ? (chosen.find((step) => step.obstacle)?.obstacle ?? "no-copy") : undefined);
  const isAsBefore = chosen[0]?.before === head.version;
  const hasItems = today.snapshot?.kind === "board" && chosen.every(({ board }) => board !== null);
  return {
    path,
    today,
    existed,
    pieces: isKnown ? pieces : [],
    items: hasItems
      ? chosen.flatMap((step) => {
          const isChosen = choose(step);
          return boardChangeOf(step)?.filter((_, index) => isChosen?.(index)) ?? [];
        })
      : undefined,
    reason: isAsBefore ? undefined : (today.problem ?? (obstacle ? reasonFor(obstacle) : undefined)),
    earlierBytes: () => (all[0]?.before ? log.bytesOf(all[0].document ?? 0, all[0].before) : undefined),
    mode: earlierMode(chosen, head),
    hasKeptParts: kept.length > 0,
    steps: chosen,
  };
}

/** With `paths`, only what is at or under them, or has moved from there. */
export function sinceHistory(parts: HistoryParts, selection: Selection, paths?: DocumentPath[]): Candidates {
  const { db, log } = parts;
  const asked = paths && new Set(paths);
  const isAsked = (path: DocumentPath) => !asked || placesOf(path).some((place) => asked.has(place));
  const candidates: Candidates = new Map();
  const changed = `SELECT path FROM documents WHERE id IN (SELECT s.document ${stepsOf(selection)})`;
  for (const { path } of db.all<{ path: DocumentPath }>(changed, ...selection.values))
    if (!isInTrash(path) && isAsked(path)) candidates.set(path, () => comparingDocument(parts, selection, path));

  const moves = db.all<Step>(
    `SELECT s.* ${stepsOf(selection)} AND s.moved_from IS NOT NULL ORDER BY s.id`,
    ...selection.values,
  );
  for (const [from, { origin: to, steps: own }] of routesOf(moves)) {
    const back = { from, to };
    const now = log.steps.follow(back.from, own.at(-1)?.id ?? 0);
    if (now === undefined || now === back.to || !(isAsked(now) || isAsked(back.to))) continue;
    const path = isInTrash(now) ? back.to : now;
    if (isInTrash(path) || (isInTrash(now) && (now !== back.from || candidates.has(path)))) continue;
    const move = { from: now, to: back.to };
    const compare = function* (): Work<Comparison | undefined> {
      if (isInTrash(now)) return { path, move, today: { exists: false }, existed: true, pieces: [], steps: own };
      const file = yield* comparingDocument(parts, selection, path);
      const isOnlyMoved = file.steps?.length === 0 && file.pieces.length === 0;
      const steps = [...(file.steps ?? []), ...own];
      // A file that was made after the base has no place to go back to.
      const isMade = !file.existed || new Set(file.steps?.map(({ document }) => document)).size > 1;
      if (isMade || (isOnlyMoved && !file.today.exists)) return isOnlyMoved ? undefined : { ...file, steps };
      return { ...file, move, reason: isOnlyMoved ? undefined : file.reason, steps };
    };
    candidates.set(path, compare);
  }
  for (const path of new Set(moves.map(({ path }) => path))) {
    const compare = candidates.get(path);
    if (compare) candidates.set(path, () => withReplaced(parts, selection, compare(), moves));
  }
  return candidates;
}
