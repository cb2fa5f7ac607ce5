import type { KeyboardEvent } from "react";
import { folderOf } from "../../../model/document.ts";
import { focusDocument } from "../../layout/store.ts";
import { openDocument } from "../../navigation.ts";
import { showFailure } from "../../ui/toast.ts";
import { isMovable } from "./commands.ts";
import { trashEntry } from "./files.ts";
import type { Row } from "./rows.ts";
import { setFolderOpen, startRenaming, useTree } from "./store.ts";

const PAGE_ROWS = 20;
const TYPING_PAUSE_MS = 700;
const typed = { text: "", at: 0 };

export function openRow({ path, isFolder }: Row, beside: boolean): void {
  useTree.setState({ cursor: path });
  if (isFolder) setFolderOpen(path, !useTree.getState().open.has(path));
  else openDocument(path, { beside });
}

/** The next row whose name starts with the letters just typed. */
function findTyped(rows: Row[], at: number, { key, timeStamp }: KeyboardEvent): number {
  typed.text = (timeStamp - typed.at < TYPING_PAUSE_MS ? typed.text : "") + key.toLowerCase();
  typed.at = timeStamp;
  const matches = (row: Row) => row.label.toLowerCase().startsWith(typed.text);
  const start = typed.text.length > 1 ? at : at + 1;
  const below = rows.findIndex((row, place) => place >= start && matches(row));
  return below >= 0 ? below : rows.findIndex(matches);
}

/** The keys of the ARIA tree pattern, with F2 and Delete. `at` is the cursor's row, or -1. */
export function handleTreeKey(event: KeyboardEvent, rows: Row[], at: number): void {
  const row = rows[at];
  const isOpen = !!row && useTree.getState().open.has(row.path);
  const withMod = event.ctrlKey || event.metaKey;
  const moveTo = (place: number) => {
    const target = rows[Math.max(0, Math.min(rows.length - 1, place))];
    if (target) useTree.setState({ cursor: target.path });
  };
  const moveToFound = (place: number) => place >= 0 && moveTo(place);
  const trash = () => {
    if (!row || !isMovable(row)) return;
    const next = rows.find((other, place) => place > at && other.depth <= row.depth) ?? rows[at - 1];
    trashEntry(row.path).then(() => useTree.setState({ cursor: next?.path }), showFailure);
  };
  const keys: Record<string, () => unknown> = {
    ArrowDown: () => moveTo(at + 1),
    ArrowUp: () => moveTo(at - 1),
    PageDown: () => moveTo(at + PAGE_ROWS),
    PageUp: () => moveTo(at - PAGE_ROWS),
    Home: () => moveTo(0),
    End: () => moveTo(rows.length - 1),
    ArrowRight: () => row?.isFolder && (isOpen ? moveTo(at + 1) : setFolderOpen(row.path, true)),
    ArrowLeft() {
      if (row && isOpen) setFolderOpen(row.path, false);
      else if (row) moveToFound(rows.findIndex(({ path }) => path === folderOf(row.path)));
    },
    Enter() {
      if (row) openRow(row, withMod);
      if (row && !row.isFolder) focusDocument();
    },
    F2: () => row && isMovable(row) && startRenaming(row.path),
    Delete: trash,
    ...(withMod && { Backspace: trash }),
  };
  const isLetter = event.key.length === 1 && !withMod;
  const action = keys[event.key] ?? (isLetter && (() => moveToFound(findTyped(rows, at, event))));
  if (!action || event.altKey) return;
  event.preventDefault();
  action();
}
