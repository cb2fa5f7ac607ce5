import { frontMatterEnd } from "../../markdown/front-matter.ts";
import { cardSummary, firstLine } from "../card.ts";
import type { Card } from "../types.ts";
import type { Block, Span } from "./block.ts";
import { blocksOf, type CardText, LONGEST_TEXT } from "./blocks.ts";

const TITLE_LENGTH = 100;
/** A first line is nearly always found within this much text. */
const OPENING = 2000;

const words = (text: string): Span => ({ text, style: {} });

const hasWords = (spans: Span[]) => spans.some(({ text, inset }) => inset || text.trim());

function firstWords(blocks: Iterable<Block>): Span[] {
  for (const block of blocks) {
    const spans = wordsOf(block);
    if (hasWords(spans)) return spans;
  }
  return [];
}

function wordsOf(block: Block): Span[] {
  if (block.kind === "rule") return [];
  if (block.kind === "quote") return firstWords(block.blocks);
  if (block.kind === "code") return [words(block.text)];
  if (block.kind === "table") {
    const row = block.rows.find((cells) => cells.some(hasWords)) ?? [];
    return row.flatMap((cell, at) => (at ? [words(" | "), ...cell] : cell));
  }
  if (block.kind !== "list") return block.spans;
  const { marker, blocks = [] } = block.items.find((item) => item.blocks.length > 0) ?? block.items[0] ?? {};
  return [...(typeof marker === "boolean" ? [words(marker ? "✓ " : "□ ")] : []), ...firstWords(blocks)];
}

/** Links, HTML, comments and maths may depend on what comes after an empty line. */
const REACHES_ON = /[[<%$]/;

/** A zoom reads hundreds of cards at once, and most of them need be read only up to their first empty line. */
function openingWords(content: CardText): Span[] {
  const upTo = (end: number) => firstWords(blocksOf({ ...content, text: content.text.slice(0, end) }));
  const start = frontMatterEnd(content.text);
  const [first = "", rest] = content.text.slice(start, start + OPENING).split("\n\n", 2);
  const spans = rest === undefined || REACHES_ON.test(first) ? [] : upTo(start + first.length);
  if (hasWords(spans)) return spans;
  const opening = upTo(start + OPENING);
  // A comment or a link that is cut short reads as its source, which the card does not show.
  const mayBeCut = opening.length === 0 || opening.some(({ text }) => REACHES_ON.test(text));
  return mayBeCut && content.text.length > start + OPENING ? upTo(LONGEST_TEXT) : opening;
}

/** The first line, in its own styles: what is struck through up close is so from afar too. */
export function titleOf(content: CardText): Span[] {
  const title: Span[] = [];
  let room = TITLE_LENGTH;
  for (const span of openingWords(content)) {
    const [line = "", next] = (title.length > 0 ? span.text : span.text.trimStart()).split("\n", 2);
    const shown = line.length > room ? `${line.slice(0, room).toWellFormed()}…` : line;
    title.push({ ...span, text: shown });
    room -= line.length;
    if (next !== undefined || room < 0) break;
  }
  return title;
}

/** What an inset is called in a title. */
export const wordsOfSpan = ({ text, inset }: Span): string =>
  inset ? firstLine((inset.kind === "embed" && inset.label) || inset.source) : text;

/** A card's name for a person: its title as it reads. Only a strike keeps its marks, since it changes the meaning. */
export function readableName(card: Card): string {
  if (card.type !== "text") return cardSummary(card);
  const title = titleOf({ ...card, text: card.text ?? "" });
  const words = title.map((span) => (span.style.struck ? `~~${wordsOfSpan(span)}~~` : wordsOfSpan(span)));
  return words.join("").replaceAll("~~~~", "").trim();
}
