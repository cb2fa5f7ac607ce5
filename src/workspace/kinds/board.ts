import { backgroundOf } from "../../model/board/background.ts";
import { Board, membersOf } from "../../model/board/board.ts";
import { firstLine } from "../../model/board/card.ts";
import { diffBoards, tallyItems } from "../../model/board/change.ts";
import { passageOfLines } from "../../model/board/code.ts";
import { readableName } from "../../model/board/content/title.ts";
import { BoardFile } from "../../model/board/file.ts";
import { contains, overlaps } from "../../model/board/geometry.ts";
import { outlineBoard } from "../../model/board/outline.ts";
import { type Card, numberIn, POSITION } from "../../model/board/types.ts";
import { crossingsMadeBy, undoKeepingMembers } from "../../model/board/undo.ts";
import { diffText } from "../../model/change/diff.ts";
import { applyChange } from "../../model/change/text.ts";
import type { DocumentPath } from "../../model/document.ts";
import { Refusal, unlessRefused } from "../../model/errors.ts";
import { documentName } from "../../model/kinds.ts";
import { NEW_LINK, type Pointer } from "../../model/pointer.ts";
import { counted } from "../../model/text.ts";
import { boardPassages, searchedText } from "../passages/card-passages.ts";
import { auditCards } from "./audit.ts";
import {
  cardText,
  edgesAmong,
  edgeText,
  type HeldCards,
  idsNamedBy,
  inReadingOrder,
  quoted,
  subpathToday,
} from "./card-text.ts";
import { Extent } from "./extent.ts";
import type { Editing, Handler, ReadContext, Reading } from "./kind.ts";
import { decodeUtf8, Snapshot } from "./snapshot.ts";

/** The cards with these ids, and the members of those that are frames (P3). */
export function cardsHeld(board: Board, ids: readonly string[]): Card[] {
  const named = ids.flatMap((id) => board.cards.get(id) ?? []);
  return [...new Set([...named, ...named.flatMap((card) => (card.type === "group" ? membersOf(board, card) : []))])];
}

/** Only the cards inside, and the edges among them. */
export function visiblePart(board: Board, extent: Extent): Board {
  if (extent.isAll) return board;
  const cards = [...board.cards.values()].filter(({ id }) => extent.hasId(id));
  const edges = [...board.edges.values()].filter((edge) => extent.hasId(edge.fromNode) && extent.hasId(edge.toNode));
  return new Board({ cards, edges });
}

export const pointerToExtent = (path: DocumentPath, extent: Extent): Pointer =>
  extent.isAll ? { kind: "whole", path } : { kind: "cards", path, ids: [...extent.ids] };

/** For a card that cannot be used. Where its place is not known either, any frame may hold it. */
function mayLieIn(frame: Card, raw: Record<string, unknown>): boolean {
  const [x, y, width, height] = [raw.x, raw.y, raw.width, raw.height].map(numberIn);
  if (!POSITION.holds(x) || !POSITION.holds(y)) return true;
  const size = (length: unknown) => (POSITION.holds(length) && length > 0 ? length : 1);
  return overlaps(frame, { x, y, width: size(width), height: size(height) });
}

function readCards({ path, boardFile }: Snapshot, target: HeldCards, context: ReadContext): Reading {
  const { board, named } = target;
  const frames = named.filter((card) => card.type === "group");
  const onlyFrame = named.length === 1 ? frames[0] : undefined;
  const ordered = inReadingOrder(target);
  const cards = ordered.map(({ card }) => card);
  const texts = new Map<string, string>();
  const images = new Map<string, string>();
  const given = new Set<string>();
  const losses = new Map<string, string>();
  const painted = new Map(cards.map((card) => [card, card]));
  const seen: Pointer[] = [{ kind: "cards", path, ids: cards.map(({ id }) => id) }];
  const parts = ordered.flatMap(({ card, parent }): Reading["parts"] => {
    if (card === onlyFrame) return [];
    const within = parent === onlyFrame ? undefined : parent;
    if (card.type !== "file") return [cardText(card, within)];
    const content = context.contentOf(card);
    const text = cardText(card, within, content);
    if (content.type === "none" && content.isLost) losses.set(card.id, `Not shown: ${content.why}`);
    if (content.type === "text") texts.set(card.id, content.text);
    if (content.type === "text" && content.path && !card.subpath) seen.push({ kind: "whole", path: content.path });
    if (content.type === "text" && content.path && content.lines)
      seen.push(passageOfLines(content.path, content.lines));
    painted.set(card, { ...card, subpath: subpathToday(card, content) });
    if (content.type === "part") given.add(card.id);
    if (content.type === "part") return [text, ...content.target.read(context).parts];
    if (content.type !== "image") return [text];
    images.set(card.id, content.real);
    return [text, { picture: () => context.pictures.scaleImage(content.real) }];
  });
  for (const image of context.image ? cards.flatMap((card) => backgroundOf(card) ?? []) : []) {
    const content = context.contentOf(image);
    if (content.type === "image") images.set(image.id, content.real);
  }
  const { inside: edges, crossing } = edgesAmong(target);
  if (edges.length > 0) parts.push(["Edges:", ...edges.map(edgeText)].join("\n"));
  if (context.image)
    parts.push({
      picture: () => context.pictures.paintCards({ cards: [...painted.values()], edges, texts, images, losses }),
    });

  const served = new Set(cards.map(({ id }) => id));
  const unusable = boardFile.unusable.card.filter((card) => frames.some((frame) => mayLieIn(frame, card))).length;
  const isServed = (id: unknown) => served.has(String(id));
  const near = new Set(
    frames.flatMap((frame) => board.cardsIn(frame).filter((card) => overlaps(frame, card) && !contains(card, frame))),
  );
  const straddling = [...near].filter((card) => !served.has(card.id)).length;
  const members = cards.filter((card) => card.type !== "group");
  return {
    parts,
    seen,
    scope: frames.length === named.length ? "frame-only" : "cards-only",
    label: onlyFrame
      ? `Frame${quoted(onlyFrame.label)}`
      : counted(named.length, frames.length === named.length ? "frame" : "card"),
    excerpt: firstLine(members.slice(0, 5).map(readableName).join(" · ")),
    served: {
      cards: members.length,
      frames: cards.length - members.length - (onlyFrame ? 1 : 0),
      edges: edges.length,
      images: images.size,
    },
    leftOut: {
      cards: board.cards.size - cards.length - straddling + boardFile.unusable.card.length - unusable,
      straddlingCards: straddling,
      crossingEdges: crossing,
      unusableCards: unusable,
      unusableEdges: boardFile.unusable.edge.filter(({ fromNode, toNode }) => [fromNode, toNode].some(isServed)).length,
      fileContents: cards.filter(
        ({ id, type }) => type === "file" && ![texts, images, given].some((each) => each.has(id)),
      ).length,
    },
  };
}

const editing: Editing = {
  by: "items",
  empty: '{\n\t"nodes":[],\n\t"edges":[]\n}',
  compare: (before, after) => unlessRefused(() => diffBoards(before.boardFile.board, after.boardFile.board)),
  tally: ({ board }) => board && tallyItems(board),
  *undoing({ back, board, left, today }) {
    const file = board && unlessRefused(() => today.boardFile);
    if (!board || !file) {
      const older = applyChange(left, back);
      const overlap = {
        older: "(The whole board as it was before that change.)",
        current: "(The board has changed since.)",
      };
      return { change: diffText(today.text, older), result: new Snapshot(today.path, older, ""), overlaps: [overlap] };
    }
    const undo = undoKeepingMembers(file.board, board, () => crossingsMadeBy(BoardFile.parse(left).board, board));
    const splice = yield* file.preparing(undo.change);
    splice.commit();
    const result = new Snapshot(today.path, applyChange(today.text, splice.text), "");
    result.inheritBoard(today);
    return { change: splice.text, result, overlaps: undo.overlaps };
  },
};

export const boardHandler: Handler = {
  decode: decodeUtf8,

  find(snapshot, pointer) {
    const ids = idsNamedBy(pointer);
    const { board } = snapshot.boardFile;
    const named = ids.map((id) => {
      const card = board.cards.get(id);
      if (card) return card;
      const isMalformed = snapshot.boardFile.unusable.card.some((each) => each.id === id);
      const cause = `${pointer.path} has ${isMalformed ? "only a malformed" : "no"} frame or card "${id.slice(0, 80)}".`;
      throw new Refusal("FRAME_SCOPE_UNAVAILABLE", cause, NEW_LINK);
    });
    const cards = cardsHeld(board, ids);
    const read = (context: ReadContext) => readCards(snapshot, { board, named, cards }, context);
    return { snapshot, pointer, cards, extent: Extent.ofItems(cards), read };
  },

  audit: auditCards,

  readWhole: ({ path, boardFile }, extent, { placeOf }) => ({
    text: outlineBoard(visiblePart(boardFile.board, extent), placeOf),
    seen: pointerToExtent(path, extent),
  }),

  passages: ({ path, boardFile }, extent) =>
    boardPassages(documentName(path), visiblePart(boardFile.board, extent).toData()),

  passageAt({ path, boardFile: { board } }, spot) {
    const card = "card" in spot && board.cards.get(spot.card);
    if (card) return { text: searchedText(card), pointer: { kind: "cards", path, ids: [card.id] } };
    const edge = "edge" in spot && board.edges.get(spot.edge);
    if (!edge) return undefined;
    return {
      text: edge.label ?? "",
      pointer: { kind: "cards", path, ids: [...new Set([edge.fromNode, edge.toNode])] },
    };
  },

  editing,
};
