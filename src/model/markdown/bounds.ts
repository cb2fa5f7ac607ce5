/** What keeps the Markdown library's stack and time in proportion to the text, whatever that is. */
import {
  type BlockParser,
  type Element,
  type InlineParser,
  type MarkdownConfig,
  MarkdownParser,
} from "@lezer/markdown";

/** Marks that nest deeper are plain text, as they are to the renderer. The library builds its tree by recursion. */
const DEEPEST = 100;

/** Each mark makes the library look at all the others, so a paragraph with more is read in pieces. */
const MOST_MARKS = 2000;

/** The library reads what may be a link's definition anew for each line that it goes on. */
const MOST_LINES_OF_DEFINITION = 100;

const tooDeep: BlockParser = {
  name: "TooDeep",
  before: "Blockquote",
  parse(cx, line) {
    if (cx.depth <= DEEPEST) return false;
    const element = cx.elt("Paragraph", cx.lineStart + line.pos, cx.lineStart + line.text.length);
    cx.nextLine();
    cx.addElement(element);
    return true;
  },
};

const noDefinition: BlockParser = {
  name: "NoDefinition",
  after: "LinkReference",
  leaf(_, { content, parsers }) {
    const definition = parsers.at(-1);
    if (!content.startsWith("[") || !definition) return null;
    let lines = 0;
    return {
      nextLine() {
        if (++lines === MOST_LINES_OF_DEFINITION) definition.nextLine = definition.finish = () => false;
        return false;
      },
      finish: () => false,
    };
  },
};

const SPACES = / +/y;

/** The library has looked for a line's end after the first space, and would look again after each of the others. */
const moreSpaces: InlineParser = {
  name: "MoreSpaces",
  after: "HardBreak",
  parse(cx, next, from) {
    if (next !== 32 || cx.char(from + 1) !== 32) return -1;
    SPACES.lastIndex = from - cx.offset;
    return from + (SPACES.exec(cx.text)?.[0].length ?? 1);
  },
};

export const bounds: MarkdownConfig = { parseBlock: [tooDeep, noDefinition], parseInline: [moreSpaces] };

/** The library's types leave an element's children out. */
function cutBelow(elements: (Element & { children?: Element[] })[], levels: number): Element[] {
  for (const element of elements)
    if (element.children) element.children = levels ? cutBelow(element.children, levels - 1) : [];
  return elements;
}

/** Where the piece that starts at `from` ends: at a line's end, if it has one. */
function endOfPiece(text: string, from: number): number {
  const marks = /[*_~[\]<`$]/g;
  marks.lastIndex = from;
  for (let count = 0; count < MOST_MARKS; count++) if (!marks.test(text)) return text.length;
  return from + (text.slice(from, marks.lastIndex).lastIndexOf("\n") + 1 || marks.lastIndex - from);
}

/** In place of the parser's own method. */
export function parseInline(this: MarkdownParser, text: string, offset: number): Element[] {
  const pieces: Element[][] = [];
  for (let from = 0, to = 0; from < text.length; from = to) {
    to = text.length > MOST_MARKS ? endOfPiece(text, from) : text.length;
    pieces.push(
      cutBelow(MarkdownParser.prototype.parseInline.call(this, text.slice(from, to), offset + from), DEEPEST),
    );
  }
  return pieces.length > 1 ? pieces.flat() : (pieces[0] ?? []);
}
