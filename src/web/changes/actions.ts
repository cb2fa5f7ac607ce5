import { fileName } from "../../model/document.ts";
import type { Pointer } from "../../model/pointer.ts";
import type { ChangedFile, ChangedHunk, Choice } from "../../model/wire/changes.ts";
import { requestOnce, transport } from "../connection/transport.ts";
import { undoBy } from "../history/undo.ts";
import { openDocument, openPointer } from "../navigation.ts";
import { showFailure, toast } from "../ui/toast.ts";
import { count } from "../ui/wording.ts";
import { isOpen } from "./blocks.ts";
import { hunkSelection, pointedBy, selectedRows } from "./selection.ts";
import { byPath, type ChangesState, refresh, reshape, useChanges } from "./store.ts";

/** Where the keyboard can be: at a hunk, or at a file that shows none. */
export interface Stop {
  file: ChangedFile;
  hunk?: ChangedHunk;
}

export const stopsOf = ({ files = [], shapes }: ChangesState): Stop[] =>
  files.flatMap((file): Stop[] =>
    file.hunks.length > 0 && isOpen(file, shapes.get(file.path))
      ? file.hunks.map((hunk) => ({ file, hunk }))
      : [{ file }],
  );

/** When a hunk goes, the cursor is thereby at the next one. */
export function stopAtCursor(state: ChangesState): Stop | undefined {
  const { cursor, files = [] } = state;
  if (!cursor) return undefined;
  const next = files.findIndex(({ path }) => byPath(path, cursor.path) >= 0);
  const near = stopsOf({ ...state, files: next < 0 ? files.slice(-1) : files.slice(next, next + 2) });
  const own = near.find(({ hunk }) => hunk?.id === cursor.hunk && hunk);
  const isLater = ({ file, hunk }: Stop) =>
    next >= 0 && (file.path !== cursor.path || !hunk || hunk.line + Math.max(1, hunk.added) > cursor.line);
  return own ?? near.find(isLater) ?? near.at(-1);
}

export function moveCursorTo({ file, hunk }: Stop): void {
  useChanges.setState({ cursor: { path: file.path, line: hunk?.line ?? 0, hunk: hunk?.id } });
}

const choiceOf = ({ file: { path, id }, hunk }: Stop): Choice => ({ path, id, hunk: hunk?.id });

/** Gives whether all of it was still as the person saw it. */
export async function keep(stops: Stop[]): Promise<boolean> {
  try {
    const { stale } = await transport.request("changes.keep", {
      base: useChanges.getState().base,
      choices: stops.map(choiceOf),
    });
    // It folds for being seen, and so opens again when it changes.
    for (const { file, hunk } of stops)
      if (!hunk && useChanges.getState().shapes.has(file.path)) reshape(file.path, { isOpen: undefined });
    const what = stale.length === 1 ? `${fileName(stale[0] ?? "")} has` : `${count(stale.length, "file")} have`;
    if (stale.length > 0) toast(`${what} changed again meanwhile. Take another look.`);
    await refresh(stops.map(({ file }) => file.path));
    return stale.length === 0;
  } catch (error) {
    showFailure(error);
    return false;
  }
}

export async function undo(stops: Stop[]): Promise<void> {
  const request = { base: useChanges.getState().base, choices: stops.map(choiceOf) };
  await undoBy((restore) => requestOnce("changes.undo", { ...request, restore }));
  await refresh(stops.map(({ file }) => file.path));
}

/** A double click acts once: by its second click, the next hunk's or file's button has come under the mouse. */
export const clickTo =
  (act: typeof keep | typeof undo, stop: Stop) =>
  ({ detail }: { detail: number }) =>
    detail > 1 || act([stop]);

/** Keeps all that is listed, and makes this moment the last review. */
export async function finishReview(): Promise<void> {
  const { files, through } = useChanges.getState();
  if (!files || through === undefined) return;
  const isAllKept = await keep(files.filter(({ isSeen }) => !isSeen).map((file) => ({ file })));
  await transport.request("changes.finish", { through });
  if (isAllKept) toast("The review is done");
}

export function openFile({ file: { path, version, lines }, hunk }: Stop): void {
  const line = Math.min(hunk?.line ?? 0, lines);
  if (hunk?.item?.cards.length) openPointer({ kind: "cards", path, ids: hunk.item.cards });
  else if (!hunk || hunk.item || line === 0) openDocument(path);
  // With a neighbour, since a blank line alone is no passage.
  else
    openPointer({
      kind: "passage",
      path,
      version,
      from: { line },
      to: { line: Math.min(lines, line + Math.max(1, hunk.added - 1)) },
    });
}

/** The picked lines, or else the hunk at the cursor. */
export async function selectedPointers(): Promise<Pointer[]> {
  const state = useChanges.getState();
  const stop = stopAtCursor(state);
  const selection = state.selection ?? (stop?.hunk && hunkSelection(stop.file, stop.hunk));
  // A card that was only moved or coloured has no lines.
  const ids = stop?.hunk?.item?.cards;
  if (!selection && stop && ids?.length) return [{ kind: "cards", path: stop.file.path, ids }];
  if (!selection?.file.content) return [];
  return Promise.all(
    pointedBy(selection.file, selectedRows(selection)).map((pointed) =>
      pointed.kind === "words" ? transport.request("pointer.removed", pointed) : pointed,
    ),
  );
}
