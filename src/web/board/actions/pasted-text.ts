import { fencedCode } from "../../../model/markdown/fenced-code.ts";
import { blockParser } from "../../../model/markdown/structure.ts";
import { withLineFeeds } from "../../../model/text.ts";

const SAMPLE_LENGTH = 20_000;
const INDENTED_LINE = /\n(\t| {2})[ \t]*\S/;

/** Whether much of the text is indented where Markdown has no use for that, and would show every line flush left. */
function isCode(text: string): boolean {
  let flattened = 0;
  let indented = 0;
  for (let block = blockParser.parse(text).topNode.firstChild; block; block = block.nextSibling) {
    const { name, from, to } = block;
    if (name === "FencedCode") return false;
    if (name === "CodeBlock") indented += to - from;
    else if (["Paragraph", "HTMLBlock"].includes(name) && INDENTED_LINE.test(text.slice(from, to)))
      flattened += to - from;
  }
  return flattened > 0 && flattened + indented >= text.length / 4;
}

/** Pasted text as a card's Markdown: as it is, or in a code block if it is code. */
export function pastedMarkdown(pasted: string): string {
  const text = withLineFeeds(pasted);
  return isCode(text.slice(0, SAMPLE_LENGTH)) ? fencedCode(text.replace(/\n$/, "")) : text;
}
