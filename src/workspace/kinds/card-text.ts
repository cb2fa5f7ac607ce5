import { type Board, membersOf, readingOrder } from "../../model/board/board.ts";
import { cardKind } from "../../model/board/card.ts";
import { printLines } from "../../model/board/code.ts";
import { areaOf } from "../../model/board/geometry.ts";
import type { Card, Edge } from "../../model/board/types.ts";
import { Refusal } from "../../model/errors.ts";
import type { Pointer } from "../../model/pointer.ts";
import type { CardContent } from "./kind.ts";

/** The cards that a pointer names, and those with the members of its frames. */
export interface HeldCards {
  board: Board;
  named: Card[];
  cards: Card[];
}

export function idsNamedBy(pointer: Pointer): string[] {
  if (pointer.kind === "cards" && pointer.ids.length > 0) return pointer.ids;
  const cause = `The link names no frame or card of ${pointer.path}, so nothing was read.`;
  throw new Refusal("FRAME_SCOPE_UNAVAILABLE", cause, "Ask the person to copy the link of a frame.");
}

const oneLine = (text: string | undefined) => text?.replace(/\s*[\r\n]\s*/g, " ").trim() ?? "";

export const quoted = (label: string | undefined): string => (oneLine(label) ? ` “${oneLine(label)}”` : "");

/** Those with both ends among the cards, and those with only one. A frame read alone is not one of its own members. */
export function edgesAmong({ board, named, cards }: HeldCards): { inside: Edge[]; crossing: number } {
  const frame = named.length === 1 && named[0]?.type === "group" ? named[0] : undefined;
  const members = new Set(cards.filter((card) => card !== frame).map(({ id }) => id));
  const touching = [...new Set(cards.flatMap(({ id }) => board.edgesOf(id)))];
  const inside = touching.filter((edge) => members.has(edge.fromNode) && members.has(edge.toNode));
  return { inside, crossing: touching.length - inside.length };
}

/** Each card once, in reading order, with a frame's own cards straight after it. */
export function inReadingOrder({ board, cards }: HeldCards): { card: Card; parent: Card | undefined }[] {
  // Two frames with the same box hold each other; the first in the file counts as the outer one.
  const frames = cards.filter(({ type }) => type === "group");
  const rank = new Map(frames.map((frame, index) => [frame, index]));
  const isOuter = (frame: Card, card: Card) =>
    card.type !== "group" || areaOf(frame) > areaOf(card) || (rank.get(frame) ?? 0) < (rank.get(card) ?? 0);
  const parents = new Map<Card, Card>();
  // The innermost has the last word.
  for (const frame of frames.toSorted((a, b) => areaOf(a) - areaOf(b)).reverse())
    for (const card of membersOf(board, frame)) if (isOuter(frame, card)) parents.set(card, frame);
  const children = Map.groupBy(cards, (card) => parents.get(card));
  const ordered: { card: Card; parent: Card | undefined }[] = [];
  const childrenOf = (parent: Card | undefined) =>
    readingOrder(children.get(parent) ?? []).map((card) => ({ card, parent }));
  const stack = childrenOf(undefined).reverse();
  for (let next = stack.pop(); next; next = stack.pop()) {
    ordered.push(next);
    if (children.has(next.card)) for (const child of childrenOf(next.card).reverse()) stack.push(child);
  }
  return ordered;
}

/** A code card's lines may have moved since it was made. */
export const subpathToday = (card: Card, content?: CardContent): string | undefined =>
  content?.type === "text" && content.lines ? printLines({ ...content.lines, version: undefined }) : card.subpath;

/** `within` names the nested frame that holds the card, if any. */
export function cardText(card: Card, within: Card | undefined, content?: CardContent): string {
  const id = `[${card.id}${within ? ` in ${within.id}` : ""}]`;
  if (card.type === "group") return `${id} Frame${quoted(card.label)}`;
  if (card.type === "text") return `${id}${card.title ? `${quoted(card.title)}\n` : " "}${(card.text ?? "").trimEnd()}`;
  const source = card.type === "link" ? card.url : `${content?.path ?? card.file}${subpathToday(card, content) ?? ""}`;
  const head = `${id} ${cardKind(card)}${quoted(card.title)}: ${oneLine(source)}`;
  if (content?.type === "text") return `${head}\n${content.text.trimEnd()}`;
  return content?.type === "none" && content.why ? `${head} (${content.why})` : head;
}

export function edgeText({ fromNode, toNode, fromEnd, toEnd, label }: Edge): string {
  const arrow = `${fromEnd === "arrow" ? "<" : ""}-${toEnd === "none" ? "-" : ">"}`;
  return `${fromNode} ${arrow} ${toNode}${label ? `: ${oneLine(label)}` : ""}`;
}
