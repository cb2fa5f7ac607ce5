import { Refusal } from "../errors.ts";
import { counted } from "../text.ts";
import { Board, framesAround, parentAmong, readingOrder } from "./board.ts";
import { cardKind, cardSummary, firstLine } from "./card.ts";
import type { Card, Edge } from "./types.ts";

/** Pairs of a card and a frame around it: enough for the largest board, fifty frames deep. */
const MOST_NESTINGS = 5_000_000;
const LINES_AT_ONCE = 200;

/**
 * A board for a model, a line for each item: frames, then cards under the innermost frame that holds them, then edges.
 * `placeToday` names what a file card shows, where that is no longer what it stores.
 */
export function outlineBoard(board: Board, placeToday?: (card: Card) => string | undefined): string {
  if (board.cards.size === 0) return "The board is empty.";
  const all = readingOrder(board.cards.values());
  const frames = all.filter((card) => card.type === "group");
  // Only frames are searched, so that cards which lie on top of each other cost nothing extra.
  const frameBoard = new Board({ cards: frames, edges: [] });
  let looks = 0;
  const parentOf = (card: Card) => {
    if (frames.length === 0) return undefined;
    const around = framesAround(frameBoard, card);
    looks += around.length;
    if (looks > MOST_NESTINGS) throw new Refusal("TOO_LARGE", "The board's frames are nested too deeply to outline.");
    return parentAmong(around, card);
  };
  const cardsOf = Map.groupBy(
    all.filter((card) => card.type !== "group"),
    parentOf,
  );

  const lines = [
    `${counted(all.length - frames.length, "card")}, ${counted(frames.length, "frame")}, ${counted(board.edges.size, "edge")}`,
  ];
  if (frames.length > 0) lines.push("Frames:");
  for (const frame of frames) {
    const parent = parentOf(frame);
    const count = counted(cardsOf.get(frame)?.length ?? 0, "card");
    lines.push(`- id=${frame.id} frame: ${cardSummary(frame)} (${count}${parent ? `, in ${parent.id}` : ""})`);
  }
  for (const frame of [...frames, undefined]) {
    const cards = cardsOf.get(frame);
    if (!cards) continue;
    lines.push(frame ? `Cards in ${frame.id}:` : frames.length > 0 ? "Cards in no frame:" : "Cards:");
    // A line is a tree of pieces until it is joined, and thousands of those cost the collector more than making them.
    for (let from = 0; from < cards.length; from += LINES_AT_ONCE) {
      const some = cards.slice(from, from + LINES_AT_ONCE);
      lines.push(some.map((card) => cardLine(card, placeToday?.(card))).join("\n"));
    }
  }
  if (board.edges.size > 0) lines.push("Edges:");
  for (const edge of board.edges.values()) lines.push(edgeLine(edge));
  return lines.join("\n");
}

function cardLine(card: Card, place?: string): string {
  const source =
    card.type === "file" ? (place ?? `${card.file}${card.subpath ?? ""}`) : card.type === "link" ? card.url : undefined;
  const words = source === undefined ? cardSummary(card) : card.title ? `${cardSummary(card)} (${source})` : source;
  return `- id=${card.id} ${cardKind(card)}: ${words.slice(0, 1000).replace(/[\r\n]+/g, " ")}`;
}

const edgeLine = (edge: Edge): string =>
  `- ${edge.fromNode} -> ${edge.toNode}${edge.label ? `: ${firstLine(edge.label)}` : ""} (edge ${edge.id})`;
