import { cardKind } from "../../model/board/card.ts";
import { contains } from "../../model/board/geometry.ts";
import type { Card } from "../../model/board/types.ts";
import type { Drawing, DrawingElement } from "../../model/drawing/drawing.ts";
import { elementBox } from "../../model/drawing/element.ts";
import { headingsOf } from "../../model/page/outline.ts";
import type { PassagePointer, Pointer } from "../../model/pointer.ts";
import { Recent } from "../../model/recent.ts";
import type { Auditor, Outgoing, Verdict } from "./kind.ts";

// A second opinion on what is about to be served. Each auditor works out from the pointer and the document alone what
// may go out, and must use none of the code that chose it: no target, range, index or member list.

const WORDS = /[\p{L}\p{N}]+/gu;

const wordsIn = (texts: string[]): string[] => texts.join(" ").match(WORDS) ?? [];

/** Pieces of text, each as often as it was put in. */
class Stock extends Map<string, number> {
  put(piece: string, count = 1): void {
    this.set(piece, (this.get(piece) ?? 0) + count);
  }

  take(piece: string): boolean {
    const count = this.get(piece);
    if (count) this.set(piece, count - 1);
    return !!count;
  }
}

/** Words are counted, so that the twin of a card inside is found too. `free` ones may come any number of times. */
function hasMoreWords(text: string, content: (string | undefined)[], free: string[]): boolean {
  // A line that stands on both sides, here perhaps after a card's id, need not be cut into words.
  const lines = new Stock();
  for (const piece of content) if (piece) for (const line of piece.split("\n")) lines.put(line);
  const rest = text.split("\n").map((line) => {
    const start = line.startsWith("[") ? line.indexOf(" ") + 1 : 0;
    return lines.take(line.slice(start)) ? line.slice(0, start) : line;
  });
  const words = new Stock();
  for (const [line, count] of lines) if (count > 0) for (const word of line.match(WORDS) ?? []) words.put(word, count);
  const isFree = new Set(wordsIn(free));
  return wordsIn(rest).some((word) => !isFree.has(word) && !words.take(word));
}

/** Whether there is more in the text than the target, and whether it has every word of the document as well. */
function verdictOn(text: string, isOutside: boolean, document: () => (string | undefined)[]): Verdict {
  return {
    outsideTextIncluded: isOutside,
    fallbackToDocumentRead: isOutside && !hasMoreWords(document().join(" "), [text], []),
  };
}

const lettersOf = (text: string) => wordsIn([text.normalize("NFC").toLowerCase()]).join("");

/** A link may leave out a heading's marks, comments and addresses, but it adds no letters. */
function couldName(name: string, heading: string): boolean {
  const letters = lettersOf(heading);
  let at = 0;
  return lettersOf(name)
    .split("")
    .every((letter) => {
      at = letters.indexOf(letter, at) + 1;
      return at > 0;
    });
}

/** It starts at a heading of this name, and passes no heading of the same level or a higher one. */
function isOneSection(plain: string, text: string, name = ""): boolean {
  const headings = headingsOf(plain);
  return headings.some(
    ({ from, bodyFrom, level, text: title }) =>
      plain.startsWith(text, from) &&
      couldName(name, title + plain.slice(from, bodyFrom)) &&
      !headings.some((other) => other.level <= level && other.from > from && other.from < from + text.length),
  );
}

const firstLines = new Recent<{ lines: string[]; asked: number }>(1);

function textAt(plain: string, { from, to }: PassagePointer): string {
  const known = firstLines.get(plain, () => ({ lines: [], asked: 0 }));
  if (known.asked < to.line) Object.assign(known, { lines: plain.split("\n", 2 * to.line), asked: 2 * to.line });
  const lines = known.lines.slice(from.line - 1, to.line);
  if (to.column !== undefined) lines.push(lines.pop()?.slice(0, to.column - 1) ?? "");
  return lines.join("\n").slice((from.column ?? 1) - 1);
}

export const auditText: Auditor = ({ plain }, pointer, { text }) => {
  const isInside =
    pointer.kind === "section"
      ? isOneSection(plain, text, pointer.heading.at(-1))
      : (pointer.kind === "passage" ? textAt(plain, pointer) : plain).includes(text);
  return verdictOn(text, !isInside, () => [plain]);
};

const idsOf = (pointer: Pointer) => new Set(pointer.kind === "cards" ? pointer.ids : []);

export const auditCards: Auditor = ({ boardFile: { board } }, pointer, { text, painted = [], files }) => {
  const named = idsOf(pointer);
  const all = () => [...board.cards.values()];
  const own = [...named].flatMap((id) => board.cards.get(id) ?? []);
  const frames = own.filter(({ type }) => type === "group");
  const isHeld = (card: Card) => named.has(card.id) || frames.some((frame) => contains(frame, card));
  const cards = frames.length > 0 ? all().filter(isHeld) : own;
  const ids = new Set(cards.map(({ id }) => id));
  const edges = [...board.edges.values()].filter(({ fromNode, toNode }) => ids.has(fromNode) && ids.has(toNode));
  const content = cards.flatMap(({ id, title, label, text, url, file, subpath = "" }) => {
    const given = files.get(id)?.content;
    const shown = given?.type === "text" ? given.text : given?.type === "none" ? given.why : undefined;
    const lines = given?.type === "text" ? given.lines : undefined;
    const part = lines ? ` L${lines.first} L${lines.last}` : subpath;
    return [title, label, text, url, (given?.path ?? file ?? "") + part, shown];
  });
  const items = new Set([...cards, ...edges].map(({ id }) => id));
  const showsWholePage = cards.some(({ id, subpath = "" }) => {
    const { content, page } = files.get(id) ?? {};
    return /^#[^^]/.test(subpath) && content?.type === "text" && content.text === page && !isOneSection(page, page);
  });
  if (showsWholePage) return { outsideTextIncluded: true, fallbackToDocumentRead: true };
  const showsOtherLines = cards.some((card) => {
    const { content, page } = files.get(card.id) ?? {};
    if (cardKind(card) !== "code" || !card.subpath || content?.type !== "text") return false;
    if (!content.lines) return true;
    const { first, last, version } = content.lines;
    // The card's own numbers hold in the version that they were counted in.
    const [, from, to = from] = card.subpath.endsWith(`&v=${version}`)
      ? (/^#L(\d+)\w*(?:-L?(\d+))?/.exec(card.subpath) ?? [])
      : [];
    const lines = page?.split("\n", Number(to ?? last)).slice(Number(from ?? first) - 1);
    return lines ? !lines.join("\n").includes(content.text) : content.text.split("\n").length > last - first + 1;
  });
  const isOutside =
    showsOtherLines ||
    painted.some(({ id }) => !items.has(id)) ||
    hasMoreWords(
      text,
      [...content, ...edges.map(({ label }) => label)],
      [...ids, ...new Set(cards.map(cardKind)), "Frame Edges in"],
    );
  return verdictOn(text, isOutside, () => all().map((card) => card.text));
};

const DRAWING_WORDS = "Frame id Connections elsewhere In none of these frames pen stroke strokes embed embeds";

export function auditElements({ elements }: Drawing, pointer: Pointer, { text, painted = [] }: Outgoing): Verdict {
  const named = idsOf(pointer);
  const byId = new Map(elements.map((element) => [element.id, element]));
  const marked = elements.filter(({ id, isMarker }) => isMarker && named.has(id)).map(elementBox);
  const isInside = (element: DrawingElement) => {
    const shape = byId.get(element.containerId ?? "") ?? element;
    if (marked.some((box) => contains(box, elementBox(shape)))) return true;
    const owners = new Set([element]);
    for (const { id, frameId, containerId } of owners) {
      if (named.has(id)) return true;
      for (const owner of [byId.get(frameId ?? ""), byId.get(containerId ?? "")]) if (owner) owners.add(owner);
    }
    return false;
  };
  const inside = elements.filter(isInside);
  const items = new Set<{ id: string }>(inside);
  const isOutside =
    painted.some((item) => !items.has(item)) ||
    hasMoreWords(
      text.replace(/^Without words: .*/gm, (counts) => counts.replace(/(?:^Without words:|,) \d+/g, "")),
      inside.flatMap((element) => [element.text, element.name, element.link]),
      [...inside.flatMap(({ id, type }) => [id, type, `${type}s`]), DRAWING_WORDS],
    );
  return verdictOn(text, isOutside, () => elements.map((element) => element.text));
}
