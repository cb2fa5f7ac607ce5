import { frontMatterEnd } from "../../markdown/front-matter.ts";
import { cardSummary, firstLine } from "../card.ts";
import type { Card } from "../types.ts";
import type { Block, Span } from "./block.ts";
import { blocksOf, type CardText } from "./blocks.ts";

const TITLE_LENGTH = 100;
/** A first line is found within this much text. */
const OPENING = 2000;

const words = (text: string): Span => ({ text, style: {} });

function firstWords(blocks: Iterable<Block>): Span[] {
  for (const block of blocks) {
    const spans = wordsOf(block);
    if (spans.length > 0) return spans;
  }
  return [];
}

function wordsOf(block: Block): Span[] {
  if (block.kind === "rule") return [];
  if (block.kind === "quote") return firstWords(block.blocks);
  if (block.kind === "code") return [words(block.text)];
  if (block.kind === "table") return (block.rows[0] ?? []).flatMap((cell, at) => (at ? [words(" | "), ...cell] : cell));
  if (block.kind !== "list") return block.spans;
  const { marker, blocks = [] } = block.items[0] ?? {};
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
  return spans.some(({ text }) => text.trim()) ? spans : upTo(start + OPENING);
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
  const title = card.type === "text" ? titleOf({ ...card, text: card.text ?? "" }) : [];
  const words = title.map((span) => (span.style.struck ? `~~${wordsOfSpan(span)}~~` : wordsOfSpan(span)));
  return words.join("").replaceAll("~~~~", "").trim() || cardSummary(card);
}
