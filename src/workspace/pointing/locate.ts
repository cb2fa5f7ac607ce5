import type { Board } from "../../model/board/board.ts";
import { membersOf } from "../../model/board/frames.ts";
import type { Card } from "../../model/board/types.ts";
import { type Drawing, type DrawingElement, drawingScope, parseDrawing } from "../../model/drawing/drawing.ts";
import { Refusal, unlessRefused } from "../../model/errors.ts";
import { findSection } from "../../model/page/outline.ts";
import type { CardsPointer, PassagePointer, Pointer } from "../../model/pointer.ts";
import { passageOf } from "../../model/pointer.ts";
import type { Range } from "../../model/text.ts";
import type { Snapshot } from "../documents/snapshot.ts";
import type { Workspace } from "../workspace.ts";

/** What a pointer holds today. `pointer` is brought up to that version. */
export type Target = { snapshot: Snapshot; pointer: Pointer } & (
  | { type: "text"; range: Range }
  | { type: "cards"; board: Board; named: Card[]; cards: Card[] }
  | { type: "drawing"; drawing: Drawing; elements: DrawingElement[]; allFrames: boolean; leftOut: number }
);

const NEW_LINK = "Ask the person for a new link.";

const drawings = new WeakMap<Snapshot, Drawing>();

export function drawingOf(snapshot: Snapshot): Drawing {
  const drawing = drawings.get(snapshot) ?? parseDrawing(snapshot.text);
  drawings.set(snapshot, drawing);
  return drawing;
}

/** The cards with these ids, and the members of those that are frames (P3). */
export function cardsHeld(board: Board, ids: readonly string[]): Card[] {
  const named = ids.flatMap((id) => board.cards.get(id) ?? []);
  return [...new Set([...named, ...named.flatMap((card) => (card.type === "group" ? membersOf(board, card) : []))])];
}

function locateCards(snapshot: Snapshot, pointer: CardsPointer): Target {
  if (snapshot.kind === "drawing") {
    const drawing = drawingOf(snapshot);
    return { type: "drawing", snapshot, pointer, drawing, ...drawingScope(drawing, pointer.ids) };
  }
  const { board } = snapshot.boardFile;
  const named = pointer.ids.map((id) => {
    const card = board.cards.get(id);
    if (card) return card;
    throw new Refusal(
      "FRAME_SCOPE_UNAVAILABLE",
      `${pointer.path} has no frame or card "${id.slice(0, 80)}".`,
      NEW_LINK,
    );
  });
  return { type: "cards", snapshot, pointer, board, named, cards: cardsHeld(board, pointer.ids) };
}

function locatePassage({ history }: Workspace, snapshot: Snapshot, pointer: PassagePointer): Target {
  const range = history.passages.rangeIn(snapshot, pointer);
  return { type: "text", snapshot, range, pointer: passageOf(snapshot.path, snapshot.version, snapshot.plain, range) };
}

/** Finds a pointer's target, or fails: it never widens to the document (P2). The caller decides who may see it. */
export function locate(workspace: Workspace, given: Pointer): Target {
  const pointer = { ...given, path: workspace.access.locate(given.path, { agent: false }).path };
  const snapshot = workspace.documents.find(pointer.path);
  if (!snapshot) {
    const code =
      pointer.kind === "whole" ? "NOT_FOUND" : pointer.kind === "cards" ? "FRAME_SCOPE_UNAVAILABLE" : "POINTER_GONE";
    throw new Refusal(code, `${pointer.path} does not exist.`, NEW_LINK);
  }
  return locateIn(workspace, snapshot, pointer);
}

/** In one version of its document, which need not be the latest. */
export function locateIn(workspace: Workspace, snapshot: Snapshot, pointer: Pointer): Target {
  if (snapshot.kind === "board" || snapshot.kind === "drawing") {
    if (pointer.kind === "cards" && pointer.ids.length > 0) return locateCards(snapshot, pointer);
    const cause = `The link names no frame or card of ${pointer.path}, so nothing was read.`;
    throw new Refusal("FRAME_SCOPE_UNAVAILABLE", cause, "Ask the person to copy the link of a frame.");
  }
  switch (pointer.kind) {
    case "whole":
      return { type: "text", snapshot, pointer, range: { from: 0, to: snapshot.plain.length } };
    case "passage":
      return locatePassage(workspace, snapshot, pointer);
    case "section": {
      const { from, to } = findSection(snapshot.plain, pointer.heading);
      return { type: "text", snapshot, pointer, range: { from, to } };
    }
    case "cards":
      throw new Refusal("POINTER_GONE", `In ${pointer.path}, a link's target is #heading=… or #L1-L2.`, NEW_LINK);
  }
}

/** The same pointer in today's version, so that it no longer depends on history. */
export const repinned = (workspace: Workspace, pointer: Pointer): Pointer =>
  (pointer.kind === "passage" && unlessRefused(() => locate(workspace, pointer).pointer)) || pointer;
