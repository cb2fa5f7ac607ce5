import { lstatSync, mkdirSync } from "node:fs";
import { extname } from "node:path";
import { diffText } from "../model/change/diff.ts";
import { afterMove, type DocumentPath, fileName, folderOf, isAtOrUnder } from "../model/document.ts";
import { Refusal, systemReason, unlessRefused } from "../model/errors.ts";
import { documentName, isNative, withEnding } from "../model/kinds.ts";
import type { TrashEntry } from "../model/wire/files.ts";
import type { Access } from "./access/access.ts";
import { refuseTwin } from "./disk/look-alikes.ts";
import { ifReachable, isInOtherCase } from "./disk/paths.ts";
import { TRASH, type Trash } from "./disk/trash.ts";
import type { Documents } from "./documents/documents.ts";
import { FEW_FILES } from "./documents/long-write.ts";
import { MendedLinks } from "./documents/mended-links.ts";
import { retryIfOvertaken } from "./documents/planning.ts";
import { HANDLERS } from "./kinds/handlers.ts";
import { type Act, type Edit, MOVING, type Move, personAct } from "./log/act.ts";
import type { ChangeLog } from "./log/log.ts";
import { keepsFiles, type LinkUpdates } from "./search/link-updates.ts";
import type { Search } from "./search/search.ts";
import { inSlices, type Work } from "./slices.ts";
import type { Tree } from "./tree/tree.ts";

interface Parts {
  access: Access;
  documents: Documents;
  log: ChangeLog;
  resumedMoves: { finish(): Promise<void> | undefined };
  search: Search;
  trash: Trash;
  tree: Tree;
}

// What the person does to files and folders in the tree. Each is a change, so each can be undone.

/** The entry itself: renaming or deleting a symlink must not reach for the file that it leads to. */
function entryOf({ access }: Parts, given: string): { path: DocumentPath; isFolder: boolean | undefined } {
  const name = fileName(given);
  if (["", ".", ".."].includes(name)) throw new Refusal("INVALID", "That is not a name for a file or folder.");
  const target = access.locate(given, { agent: false, write: true });
  const parent = access.locate(folderOf(given) || (given.startsWith("/") ? "/" : ""), { agent: false, write: true });
  const literal = parent.path === "" ? name : `${parent.path}/${name}`;
  const stats = lstatSync(access.realOf(literal), { throwIfNoEntry: false });
  const path =
    stats?.isSymbolicLink() || name.toLowerCase() === fileName(target.path).toLowerCase() ? literal : target.path;
  if (access.roots().some((root) => isAtOrUnder(access.pathOf(root.folder), path)))
    throw new Refusal("INVALID", `${given} is an allowed root, or holds one.`, "Remove it in Settings first.");
  return { path, isFolder: (stats ?? lstatSync(target.real, { throwIfNoEntry: false }))?.isDirectory() };
}

/** An entry to move or delete. A name in another letter case is not its name, whatever the disk makes of it. */
function existingEntry(parts: Parts, given: string): { path: DocumentPath; isFolder: boolean } {
  const { path, isFolder } = entryOf(parts, given);
  if (isFolder === undefined || isInOtherCase(parts.access.realOf(given)))
    throw new Refusal("NOT_FOUND", `${given} does not exist.`);
  return { path, isFolder };
}

const earlierPath = (parts: Parts, callId: string) =>
  parts.documents.savedBy(callId) && parts.log.steps.lastOfCall(callId)?.path;

export function createEntry(
  parts: Parts,
  given: string,
  kind: "page" | "board" | "text" | "folder",
  callId: string,
): DocumentPath {
  const earlier = earlierPath(parts, callId);
  if (earlier) return earlier;
  const { path, isFolder } = entryOf(parts, kind === "folder" ? given : withEnding(given, kind));
  if (isFolder !== undefined) throw new Refusal("CONFLICT", `${path} already exists.`, "Choose another name.");
  if (kind === "folder") {
    refuseTwin(parts.access, parts.access.realOf(path));
    try {
      mkdirSync(parts.access.realOf(path), { recursive: true });
    } catch (error) {
      throw new Refusal("SAVE_FAILED", `${path} could not be made (${systemReason(error)}).`);
    }
    parts.tree.refresh(path);
  } else if (!parts.documents.find(path)) {
    const text = diffText("", HANDLERS[kind].editing?.empty ?? "");
    parts.documents.write(personAct("create", callId), [{ path, text }]);
  }
  return path;
}

/** History follows a file through a move only if it has seen the file as it is now. */
export function catchUp({ documents, log, tree }: Pick<Parts, "documents" | "log" | "tree">, path: DocumentPath): void {
  if (isNative(path) || tree.has(path) || log.heads.at(path)) documents.catchUp(path);
}

const notMoved = (from: DocumentPath, reason?: string) =>
  new Refusal(
    "SAVE_FAILED",
    `The links to ${from} were mended, but it could not be moved${reason ? ` (${reason})` : ""}.`,
    "Undo that in History, and try again.",
  );

const pathsIn = (planned: (Edit | Move)[]) => planned.flatMap((each) => ("path" in each ? each.path : []));

/**
 * For a move that mends many pages. A page that is saved meanwhile is mended last, and it gives those of them that could
 * not be. It gives undefined, with nothing changed, if a file has come or gone since the step at which the updates were
 * planned.
 */
function* movingWithMany(
  parts: Parts,
  act: Act,
  move: Move,
  updates: LinkUpdates,
  since: number,
): Work<DocumentPath[] | undefined> {
  const { documents, log, tree } = parts;
  const catchUpBoth = () => {
    for (const path of [move.from, move.to]) catchUp(parts, path);
  };
  catchUpBoth();
  const write = documents.beginLongWrite(act);
  let isReady = false;
  try {
    yield* write.staging(updates.ahead, [move]);
    isReady = log.steps.since(since).every(keepsFiles);
  } finally {
    if (!isReady) yield* write.withdrawing();
  }
  if (!isReady) return undefined;
  const unmended: DocumentPath[] = [];
  const mended = new MendedLinks(
    log,
    since,
    updates.ahead.map(({ text = [] }) => text),
  );
  const mending = (path: DocumentPath) => {
    const edits = unlessRefused(() => updates.of(path));
    if (edits?.every((edit) => !mended.mayBeMendedTwiceBy(edit))) return edits;
    unmended.push(path);
    return [];
  };
  const stragglers = () => {
    catchUpBoth();
    const planned = new Set(updates.ahead.map(({ path }) => path));
    const left = pathsIn(write.left.splice(0));
    const saved = log.steps.since(since).flatMap(({ path }) => (planned.has(path) || !tree.has(path) ? [] : path));
    // Another program may have renamed a page, before or after it was mended.
    const paths = new Set([...left, ...left.flatMap((path) => log.steps.follow(path, since) ?? []), ...saved]);
    return [...paths].filter((path) => !write.hasChanged(path)).flatMap(mending);
  };
  yield* write.landing(() => {}, stragglers);
  if (write.receipt) log.receipts.announce(write.receipt);
  const reason = write.moveFailure ? systemReason(write.moveFailure) : "it, or its new place, changed meanwhile";
  if (write.left.some((each) => "from" in each)) throw notMoved(move.from, reason);
  return [...unmended, ...pathsIn(write.left)].map((path) => afterMove(path, move.from, move.to));
}

/** After these the move is made in one piece, so that files that keep coming cannot keep it out. */
const TRIES_WITH_PAUSES = 2;

export async function moveEntry(parts: Parts, givenFrom: string, givenTo: string, callId: string) {
  const { documents, log, search } = parts;
  const known = () => {
    if (!documents.savedBy(callId)) return undefined;
    const { steps, moved } = log.steps.moveOfCall(callId);
    if (moved === null) throw notMoved(givenFrom);
    return { path: moved, relinked: steps - 1 };
  };
  const resuming = parts.resumedMoves.finish();
  if (resuming) await resuming;
  // A retry may come while the first call is still mending links.
  const earlier = documents.isInTurn ? await documents.inTurn(known) : known();
  if (earlier) return earlier;
  const from = existingEntry(parts, givenFrom).path;
  const to = entryOf(parts, givenTo).path;
  if (from === to) return { path: to, relinked: 0 };
  if (isAtOrUnder(to, from)) throw new Refusal("INVALID", "A folder cannot move into itself.");
  refuseTwin(parts.access, parts.access.realOf(to), from);
  const [act, move] = [personAct(MOVING, callId), { from, to }];
  for (let tries = 0; ; tries++) {
    const since = log.steps.settledId();
    const updates = await search.planLinkUpdates(from, to);
    const writeFew = () => {
      for (const path of [from, to]) catchUp(parts, path);
      const edits = updates.paths(log.steps.since(since)).flatMap(updates.of);
      documents.write(act, edits, [move]);
      return { path: to, relinked: edits.length };
    };
    if (updates.ahead.length <= FEW_FILES || tries === TRIES_WITH_PAUSES)
      return documents.moving([move], () => known() ?? retryIfOvertaken(writeFew));
    const writeMany = async () => {
      const unmended = known() ? [] : await inSlices(movingWithMany(parts, act, move, updates, since));
      const answer = unmended && known();
      return answer && unmended.length > 0 ? { ...answer, unmended } : answer;
    };
    const moved = await documents.inTurn(() => documents.copyingAhead([move], writeMany));
    if (moved) return moved;
  }
}

export async function trashEntry(parts: Parts, given: string, callId: string): Promise<TrashEntry> {
  const { documents, trash } = parts;
  const known = () => {
    const earlier = earlierPath(parts, callId);
    return earlier ? trash.list().find((entry) => trash.pathOf(entry) === earlier) : undefined;
  };
  const write = () => {
    const { path, isFolder } = existingEntry(parts, given);
    catchUp(parts, path);
    const entry = trash.prepare(path, isFolder);
    documents.write(personAct("delete", callId), [], [{ from: path, to: trash.pathOf(entry) }]);
    return entry;
  };
  // A retry may come while the first call is still copying.
  return known() ?? documents.moving([{ from: existingEntry(parts, given).path, to: TRASH }], () => known() ?? write());
}

function freePathFor({ access }: Parts, { path, isFolder }: TrashEntry): DocumentPath {
  const ending = isFolder ? "" : fileName(path).slice(documentName(path).length) || extname(path);
  const stem = path.slice(0, path.length - ending.length);
  let free = path;
  for (let count = 1; ifReachable(() => lstatSync(access.realOf(free))); count++)
    free = `${stem} (restored${count > 1 ? ` ${count}` : ""})${ending}`;
  return free;
}

export async function restoreEntry(parts: Parts, id: string, callId: string): Promise<DocumentPath> {
  const { documents, trash } = parts;
  const move = () => {
    const entry = trash.find(id);
    return { from: trash.pathOf(entry), to: freePathFor(parts, entry) };
  };
  const write = () => {
    const made = move();
    documents.write(personAct("restore", callId), [], [made]);
    return made.to;
  };
  return earlierPath(parts, callId) ?? documents.moving([move()], () => earlierPath(parts, callId) ?? write());
}
