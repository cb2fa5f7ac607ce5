import { Board, framesAround } from "../../model/board/board.ts";
import { type BoardData, type Card, fieldsOf } from "../../model/board/types.ts";
import { type Drawing, drawingTexts } from "../../model/drawing/drawing.ts";
import { linksOfCard } from "../../model/page/links.ts";
import { type Passage, shortHeading } from "./passage.ts";

const isWords = (value: unknown) => typeof value === "string" && value !== "";

/** What the card itself says. A file card's content belongs to that file, and is found there. */
export function searchedText(card: Partial<Card>): string {
  const address = card.url?.startsWith("data:") ? undefined : card.url;
  return [card.title, card.label, card.text, card.file, fieldsOf(card).background, address].filter(isWords).join("\n");
}

/** The document's name finds the first of them. */
function named(name: string, items: Omit<Passage, "opens">[]): Passage[] {
  return items.filter(({ text }) => text.trim()).map((item, index) => ({ ...item, opens: index === 0 ? [name] : [] }));
}

export function boardPassages(name: string, { cards, edges }: BoardData): Passage[] {
  const frames = new Board({ cards: cards.filter((card) => card.type === "group" && card.label), edges: [] });
  const headingsOf = (card: Card) => framesAround(frames, card).map((frame) => shortHeading(frame.label ?? ""));
  return named(name, [
    ...cards.map((card) => ({
      spot: { card: card.id },
      text: searchedText(card),
      headings: headingsOf(card).reverse(),
      links: linksOfCard(card),
    })),
    ...edges.map((edge) => ({ spot: { edge: edge.id }, text: edge.label ?? "", headings: [] })),
  ]);
}

export function drawingPassages(name: string, drawing: Drawing): Passage[] {
  const texts = new Map(drawingTexts(drawing).map(({ id, text }) => [id, text]));
  return named(
    name,
    drawing.elements.map(({ id, frameId }) => {
      const frame = frameId && texts.get(frameId);
      return { spot: { card: id }, text: texts.get(id) ?? "", headings: frame ? [shortHeading(frame)] : [] };
    }),
  );
}
