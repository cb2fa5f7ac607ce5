import type { BoardChange } from "../../model/board/types.ts";
import { diffing, diffRoughly } from "../../model/change/diff.ts";
import type { TextChange } from "../../model/change/text.ts";
import type { DocumentPath } from "../../model/document.ts";
import { Refusal, unlessRefused } from "../../model/errors.ts";
import { type DocumentKind, kindOfPath } from "../../model/kinds.ts";
import type { Work } from "../../model/work.ts";
import { versionOf } from "../disk/disk.ts";
import { boardHandler } from "./board.ts";
import { drawingHandler } from "./drawing.ts";
import type { Editing, Handler } from "./kind.ts";
import { pdfHandler } from "./pdf.ts";
import { pictureHandler } from "./picture.ts";
import { Snapshot } from "./snapshot.ts";
import { pageHandler, textHandler } from "./text.ts";

/** The workspace's table of kinds. */
export const HANDLERS: Record<DocumentKind, Handler> = {
  page: pageHandler,
  board: boardHandler,
  drawing: drawingHandler,
  html: textHandler,
  pdf: pdfHandler,
  picture: pictureHandler,
  text: textHandler,
};

export const decode = (path: DocumentPath, bytes: Buffer, version = versionOf(bytes)): Snapshot =>
  new Snapshot(path, HANDLERS[kindOfPath(path)].decode(path, bytes), version);

/** What differs item by item, for a kind that has items. */
export const compareItems = (before: Snapshot, after: Snapshot): BoardChange | undefined =>
  HANDLERS[after.kind].editing?.compare?.(before, after);

/** How another program has changed a document. */
export function* changesOf(before: Snapshot, after: Snapshot): Work<{ text: TextChange; board?: BoardChange }> {
  if (HANDLERS[after.kind].editing?.by !== "items") return { text: yield* diffing(before.text, after.text) };
  for (const snapshot of [before, after]) {
    yield;
    unlessRefused(() => snapshot.boardFile);
  }
  yield;
  return { text: diffRoughly(before.text, after.text), board: compareItems(before, after) };
}

export function editingOf({ path, kind }: Pick<Snapshot, "path" | "kind">): Editing {
  const { editing } = HANDLERS[kind];
  if (!editing) throw new Refusal("READ_ONLY", `onlythis only reads ${path}.`);
  return editing;
}
