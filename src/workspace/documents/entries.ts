import { lstatSync, mkdirSync } from "node:fs";
import { type DocumentPath, fileName, folderOf, isAtOrUnder } from "../../model/document.ts";
import { Refusal, systemReason, unlessRefused } from "../../model/errors.ts";
import { isEditable, kindOfPath } from "../../model/kinds.ts";
import type { TrashEntry } from "../../model/wire/files.ts";
import type { Workspace } from "../workspace.ts";
import { personAct } from "./act.ts";
import { retryIfOvertaken } from "./documents.ts";

// What the person does to files and folders in the tree. Each is a change, so each can be undone.

const EMPTY_BOARD = '{\n\t"nodes":[],\n\t"edges":[]\n}';

/** The entry itself: renaming or deleting a symlink must not reach for the file that it leads to. */
function entryOf({ access }: Workspace, given: string): { path: DocumentPath; isFolder: boolean | undefined } {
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

const earlierPath = (workspace: Workspace, callId: string) =>
  workspace.documents.savedBy(callId) && workspace.history.steps.ofCall(callId).at(-1)?.path;

export function createEntry(
  workspace: Workspace,
  given: string,
  kind: "page" | "board" | "folder",
  callId: string,
): DocumentPath {
  const earlier = earlierPath(workspace, callId);
  if (earlier) return earlier;
  const ending = kind === "folder" || kindOfPath(given) === kind ? "" : kind === "page" ? ".md" : ".canvas";
  const { path, isFolder } = entryOf(workspace, given + ending);
  if (isFolder !== undefined) throw new Refusal("CONFLICT", `${path} already exists.`, "Choose another name.");
  if (kind === "folder") {
    try {
      mkdirSync(workspace.access.realOf(path), { recursive: true });
    } catch (error) {
      throw new Refusal("SAVE_FAILED", `${path} could not be made (${systemReason(error)}).`);
    }
    workspace.tree.refresh(path);
  } else if (!workspace.documents.find(path)) {
    const text = kind === "board" ? [{ at: 0, remove: "", insert: EMPTY_BOARD }] : [];
    workspace.documents.write(personAct("create", callId), [{ path, text }]);
  }
  return path;
}

/** History follows a document through a move only if it has seen the document as it is now. */
function catchUp({ documents }: Workspace, path: DocumentPath): void {
  if (isEditable(path)) unlessRefused(() => documents.find(path));
}

export async function moveEntry(workspace: Workspace, givenFrom: string, givenTo: string, callId: string) {
  const earlier = earlierPath(workspace, callId);
  if (earlier) return { path: earlier, mended: workspace.history.steps.ofCall(callId).length - 1 };
  const from = entryOf(workspace, givenFrom).path;
  const to = entryOf(workspace, givenTo).path;
  if (from === to) return { path: to, mended: 0 };
  if (isAtOrUnder(to, from)) throw new Refusal("INVALID", "A folder cannot move into itself.");
  const planMends = await workspace.search.mendsFor(from, to);
  return retryIfOvertaken(() => {
    catchUp(workspace, from);
    const edits = planMends();
    workspace.documents.write(personAct("move", callId), edits, [{ from, to }]);
    return { path: to, mended: edits.length };
  });
}

export function trashEntry(workspace: Workspace, given: string, callId: string): TrashEntry {
  const { documents, trash } = workspace;
  const earlier = earlierPath(workspace, callId);
  const known = earlier && trash.list().find((entry) => trash.pathOf(entry) === earlier);
  if (known) return known;
  const { path, isFolder } = entryOf(workspace, given);
  if (isFolder === undefined) throw new Refusal("NOT_FOUND", `${given} does not exist.`);
  catchUp(workspace, path);
  const entry = trash.prepare(path, isFolder);
  documents.write(personAct("delete", callId), [], [{ from: path, to: trash.pathOf(entry) }]);
  return entry;
}

export function restoreEntry(workspace: Workspace, id: string, callId: string): DocumentPath {
  const { documents, trash } = workspace;
  const earlier = earlierPath(workspace, callId);
  if (earlier) return earlier;
  const entry = trash.find(id);
  documents.write(personAct("restore", callId), [], [{ from: trash.pathOf(entry), to: entry.path }]);
  return entry.path;
}
