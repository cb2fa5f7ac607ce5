import { Board } from "../../../model/board/board.ts";
import { cardKind, cardName, cardSummary, firstLine } from "../../../model/board/card.ts";
import type { Span } from "../../../model/board/content/block.ts";
import { titleOf } from "../../../model/board/content/title.ts";
import type { BoardData, Card, Edge } from "../../../model/board/types.ts";
import { fencedCode } from "../../../model/markdown/fenced-code.ts";
import { outlineRows } from "../scene/outline.ts";

export const escaped = (text: string): string => text.replace(/[\\`*_[\]<>~$]|==|%%/g, "\\$&");

/** What is known of a card beyond its own keys. */
export interface Exported {
  /** In place of a text card's own, or that of the page or code which a card shows. */
  text?: string;
  url?: string;
  loss?: string;
}

function cardMarkdown(card: Card, depth: number, exported?: Exported): string {
  const { text = card.text, url, loss } = exported ?? {};
  const heading = (words: string) => `${"#".repeat(Math.min(6, depth + 1))} ${escaped(words.replaceAll("\n", " "))}`;
  if (card.type === "group") return heading(card.label || "Frame");
  if (card.type === "text") {
    // In an export, plain text must not come to be read as Markdown.
    const body = card.plain && exported && text ? fencedCode(text) : text;
    return [card.title && `**${escaped(card.title)}**`, body].filter(Boolean).join("\n\n");
  }
  if (loss) return `${escaped(cardName(card))} (${escaped(loss)})`;
  const target = url ?? ((card.file ?? card.url ?? "") + (card.subpath ?? "")).replace(/[<>\n]/g, encodeURIComponent);
  const link = `${cardKind(card) === "image" ? "!" : ""}[${escaped(cardName(card))}](<${target}>)`;
  if (!text) return link;
  return `${link}\n\n${cardKind(card) === "code" ? fencedCode(text, /\.(\w+)$/.exec(card.file ?? "")?.[1]) : text.trim()}`;
}

function spanMarkdown({ text, inset, style }: Span): string {
  const words = inset ? firstLine((inset.kind === "embed" && inset.label) || inset.source) : text;
  const markdown = inset?.kind === "maths" ? `$${words}$` : escaped(words);
  return style.struck ? `~~${markdown}~~` : markdown;
}

/** A card's first line as it reads. Of its styles only a strike is kept, since that changes the meaning. */
function nameOf(card: Card): string {
  const title = card.type === "text" && titleOf({ ...card, text: card.text ?? "" });
  const name = title ? title.map(spanMarkdown).join("").replaceAll("~~~~", "").trim() : escaped(cardSummary(card));
  // It must not start a list or a heading of its own.
  return name.replace(/^(\d+(?=[.)] )|(?=[-+#]+ ))/, "$1\\");
}

function edgeMarkdown(board: Board, edge: Edge): string[] {
  const [from, to] = [edge.fromNode, edge.toNode].map((id) => board.cards.get(id));
  if (!from || !to) return [];
  const [back, forth] = [edge.fromEnd === "arrow", edge.toEnd !== "none"];
  const arrow = back ? (forth ? "↔" : "←") : forth ? "→" : "—";
  const label = edge.label ? `: ${edge.label.replaceAll("\n", " ")}` : "";
  return [`- ${nameOf(from)} ${arrow} ${nameOf(to)}${escaped(label)}`];
}

/** Cards in reading order under their frames' labels, then the edges as a list. */
export function boardMarkdown(data: BoardData, exportedOf?: (card: Card) => Exported | undefined): string {
  const board = new Board(data);
  const cards = outlineRows(board).map(({ card, depth }) => cardMarkdown(card, depth, exportedOf?.(card)));
  const edges = data.edges.flatMap((edge) => edgeMarkdown(board, edge));
  return [...cards, ...(edges.length > 0 ? ["**Connections**", edges.join("\n")] : [])].filter(Boolean).join("\n\n");
}
