import type { LanguageDescription } from "@codemirror/language";
import type { Tree } from "@lezer/common";
import { classHighlighter, highlightTree } from "@lezer/highlight";
import { useEffect } from "preact/compat";
import { fileName } from "../../model/document.ts";
import type { Range } from "../../model/text.ts";
import type { ChangedContent, ChangedFile } from "../../model/wire/changes.ts";
import { languageOfFile } from "../markdown/languages.ts";
import { useRedraw } from "../ui/fields.ts";
import { printNumber } from "../ui/wording.ts";
import type { Side, Span } from "./blocks.ts";

/** A piece of a line that looks the same throughout. */
export interface Token {
  at: number;
  text: string;
  className: string;
}

/** Of a longer text only the lines in view are parsed, which may miss a comment or a string that began above. */
const LONGEST_PARSED = 60_000;
const LONGEST_LINE = 5000;

/** One side of a file, cut into lines and parsed when a line of it is first shown. */
class Text {
  readonly #text: string;
  readonly #words: Range[];
  readonly #starts = [0];
  #tree?: Tree;

  constructor(text: string, words: Range[]) {
    [this.#text, this.#words] = [text, words];
    for (let at = text.indexOf("\n"); at >= 0; at = text.indexOf("\n", at + 1)) this.#starts.push(at + 1);
    this.#starts.push(text.length + 1);
  }

  lines({ from, count }: Span, language?: LanguageDescription["support"]): Token[][] {
    if (count === 0) return [];
    const startOf = (line: number) => this.#starts[line - 1] ?? this.#text.length + 1;
    const range = { from: startOf(from), to: startOf(from + count) - 1 };
    const colours = language ? this.#colours(range, language) : [];
    const words = this.#words.filter((word) => word.to > range.from && word.from < range.to);
    let [colour, word] = [0, 0];
    return Array.from({ length: count }, (_, row) => {
      const [start, end] = [startOf(from + row), startOf(from + row + 1) - 1];
      const last = Math.min(end, start + LONGEST_LINE);
      const tokens: Token[] = [];
      for (let at = start; at < last; ) {
        while ((colours[colour]?.to ?? Infinity) <= at) colour++;
        while ((words[word]?.to ?? Infinity) <= at) word++;
        const [own, mark] = [colours[colour], words[word]];
        const edgeOf = (each?: Range) => (each ? (each.from > at ? each.from : each.to) : last);
        const to = Math.min(last, edgeOf(own), edgeOf(mark));
        const className = `${own && own.from <= at ? own.className : ""}${mark && mark.from <= at ? " changes-word" : ""}`;
        tokens.push({ at, text: this.#text.slice(at, to), className });
        at = to;
      }
      if (last < end)
        tokens.push({
          at: last,
          text: ` … ${printNumber(end - last)} more characters`,
          className: "text-faint",
        });
      return tokens;
    });
  }

  #colours({ from, to }: Range, { language }: NonNullable<LanguageDescription["support"]>) {
    if (to - from > LONGEST_PARSED) return [];
    const isWhole = this.#text.length <= LONGEST_PARSED;
    if (isWhole) this.#tree ??= language.parser.parse(this.#text);
    const offset = isWhole ? 0 : from;
    const colours: (Range & { className: string })[] = [];
    const add = (start: number, end: number, className: string) => {
      // Most names and all punctuation have no colour, and an element for each would double the work of layout.
      if (!/^tok-(variableName2?|punctuation|operator)$/.test(className))
        colours.push({ from: start + offset, to: end + offset, className });
    };
    const tree = this.#tree ?? language.parser.parse(this.#text.slice(from, to));
    highlightTree(tree, classHighlighter, add, from - offset, to - offset);
    return colours;
  }
}

const texts = new WeakMap<ChangedContent, Record<Side, Text>>();
const languages = new WeakMap<ChangedFile, LanguageDescription | null>();

function languageOf(file: ChangedFile): LanguageDescription | null {
  if (!languages.has(file)) languages.set(file, file.hunks[0]?.item ? null : languageOfFile(fileName(file.path)));
  return languages.get(file) ?? null;
}

/** Gives the way to colour a file's lines. They are plain until the language has loaded, and empty without content. */
export function useTokens(file: ChangedFile): (side: Side, span: Span) => Token[][] {
  const language = languageOf(file);
  const support = language?.support;
  const redraw = useRedraw();
  useEffect(() => {
    if (!support) language?.load().then(redraw, console.warn);
  }, [language, support, redraw]);
  const { content } = file;
  if (!content) return () => [];
  const sides = texts.get(content) ?? {
    before: new Text(content.before, content.words.before),
    after: new Text(content.after, content.words.after),
  };
  texts.set(content, sides);
  return (side, span) => sides[side].lines(span, support);
}
