import { Board } from "../../../model/board/board.ts";
import { cardKind, cardSummary } from "../../../model/board/card.ts";
import type { BoardData, Card, Edge } from "../../../model/board/types.ts";
import { cardName } from "../../../model/paint/card-shapes.ts";
import { outlineRows } from "../scene/outline.ts";

const escaped = (text: string) => text.replace(/[\\`*_[\]<>]/g, "\\$&");

function cardMarkdown(card: Card, depth: number, pageText?: string): string {
  const heading = (words: string) => `${"#".repeat(Math.min(6, depth + 1))} ${escaped(words.replaceAll("\n", " "))}`;
  if (card.type === "group") return heading(card.label || "Frame");
  if (card.type === "text") return [card.title && `**${escaped(card.title)}**`, card.text].filter(Boolean).join("\n\n");
  const target = ((card.file ?? card.url ?? "") + (card.subpath ?? "")).replace(/[<>\n]/g, encodeURIComponent);
  const link = `${cardKind(card) === "image" ? "!" : ""}[${escaped(cardName(card))}](<${target}>)`;
  if (pageText && cardKind(card) === "code") {
    const fence = "`".repeat(Math.max(3, ...Array.from(pageText.matchAll(/`+/g), ([run]) => run.length + 1)));
    return `${link}\n\n${fence}${/\.(\w+)$/.exec(card.file ?? "")?.[1] ?? ""}\n${pageText}\n${fence}`;
  }
  return pageText ? `${link}\n\n${pageText.trim()}` : link;
}

function edgeMarkdown(board: Board, edge: Edge): string[] {
  const [from, to] = [edge.fromNode, edge.toNode].map((id) => board.cards.get(id));
  if (!from || !to) return [];
  const [back, forth] = [edge.fromEnd === "arrow", edge.toEnd !== "none"];
  const arrow = back ? (forth ? "↔" : "←") : forth ? "→" : "—";
  const label = edge.label ? `: ${edge.label.replaceAll("\n", " ")}` : "";
  return [`- ${escaped(`${cardSummary(from)} ${arrow} ${cardSummary(to)}${label}`)}`];
}

/** Cards in reading order under their frames' labels, then the edges as a list. */
export function boardMarkdown(data: BoardData, textOf?: (card: Card) => string | undefined): string {
  const board = new Board(data);
  const cards = outlineRows(board).map(({ card, depth }) => cardMarkdown(card, depth, textOf?.(card)));
  const edges = data.edges.flatMap((edge) => edgeMarkdown(board, edge));
  return [...cards, ...(edges.length > 0 ? ["**Connections**", edges.join("\n")] : [])].filter(Boolean).join("\n\n");
}
