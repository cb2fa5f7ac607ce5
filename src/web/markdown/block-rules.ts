import type { MarkdownIt, StateBlock, StateCore } from "markdown-it";
import { frontMatterEnd } from "../../model/page/outline.ts";
import {
  calloutTitle,
  calloutTone,
  closesMathsBlock,
  matchCallout,
  matchFootnoteDefinition,
  opensMathsBlock,
} from "../../model/page/syntax.ts";

const lineText = (state: StateBlock, line: number): string =>
  state.src.slice((state.bMarks[line] ?? 0) + (state.tShift[line] ?? 0), state.eMarks[line]);

function frontMatter(state: StateBlock, start: number): boolean {
  const end = start === 0 && state.level === 0 ? frontMatterEnd(state.src) : 0;
  if (end === 0) return false;
  const lines = state.src.slice(0, end).trimEnd().split("\n");
  const yaml = state.md.utils.escapeHtml(lines.slice(1, -1).join("\n"));
  state.push("html_block", "", 0).content = `<pre class="md-front-matter">${yaml}</pre>\n`;
  state.line = lines.length;
  return true;
}

function mathsBlock(state: StateBlock, start: number, end: number, silent: boolean): boolean {
  if (!opensMathsBlock(lineText(state, start))) return false;
  let last = start + 1;
  // Stopping at any `$$` keeps many unclosed openers from each reading to the end.
  while (last < end && !state.isEmpty(last) && !lineText(state, last).includes("$$")) last++;
  if (last >= end || !closesMathsBlock(lineText(state, last))) return false;
  if (silent) return true;
  const source = state.getLines(start, last + 1, state.blkIndent, false).trim();
  const tex = state.md.utils.escapeHtml(source.slice(2, -2));
  state.push("html_block", "", 0).content = `<p><span data-maths="display">${tex}</span></p>\n`;
  state.line = last + 1;
  return true;
}

/** A footnote is shown where it is written, as it is in the editor. */
function footnote(state: StateBlock, start: number, _end: number, silent: boolean): boolean {
  const line = lineText(state, start);
  const found = matchFootnoteDefinition(line, 0);
  if (!found) return false;
  if (silent) return true;
  state.push("paragraph_open", "p", 1).attrSet("class", "md-footnote");
  const inline = state.push("inline", "", 0);
  inline.content = `[^${found[1]}] ${line.slice(found[0].length)}`;
  inline.children = [];
  state.push("paragraph_close", "p", -1);
  state.line = start + 1;
  return true;
}

/** Runs before inline parsing, while a quote's first line is still plain text. */
function callouts(state: StateCore): void {
  const made = (type: string, tag: string, nesting: -1 | 0 | 1) => new state.Token(type, tag, nesting);
  const quoteTags: string[] = [];
  state.tokens = state.tokens.flatMap((token, index, tokens) => {
    if (token.type === "blockquote_close") token.tag = quoteTags.pop() ?? token.tag;
    if (token.type !== "blockquote_open") return [token];
    const first = tokens[index + 1]?.type === "paragraph_open" ? tokens[index + 2] : undefined;
    const [mark, kind = "", fold] = matchCallout(first?.content ?? "", 0) ?? [];
    if (mark) token.tag = fold ? "details" : "div";
    quoteTags.push(token.tag);
    if (!first || !mark) return [token];

    token.attrSet("class", `md-callout md-tone-${calloutTone(kind)}`);
    if (fold === "+") token.attrSet("open", "");
    const [titleText, ...body] = first.content.slice(mark.length).split("\n");
    first.content = body.join("\n");
    const titleTag = fold ? "summary" : "div";
    const open = made("callout_title_open", titleTag, 1);
    open.attrSet("class", "md-callout-title");
    const title = Object.assign(made("inline", "", 0), { content: titleText || calloutTitle(kind), children: [] });
    return [token, open, title, made("callout_title_close", titleTag, -1)];
  });
}

function tasks(state: StateCore): void {
  for (const [index, item] of state.tokens.entries()) {
    if (item.type !== "list_item_open" || state.tokens[index + 1]?.type !== "paragraph_open") continue;
    const inline = state.tokens[index + 2];
    const [box, mark] = /^\[([ xX])\](?:\s+|$)/.exec(inline?.content ?? "") ?? [];
    if (!inline?.map || !box) continue;
    inline.content = inline.content.slice(box.length);
    item.attrSet("class", "md-task");
    const label = state.md.utils.escapeHtml(inline.content);
    const checkbox = new state.Token("html_inline", "", 0);
    const checked = mark === " " ? "" : " checked";
    checkbox.content = `<input type="checkbox" class="md-checkbox" aria-label="${label}" data-line="${inline.map[0]}"${checked}>`;
    inline.children = [checkbox];
  }
}

export function blockRules(md: MarkdownIt): void {
  const interrupts = { alt: ["paragraph", "reference"] };
  md.block.ruler.before("table", "front_matter", frontMatter);
  md.block.ruler.before("table", "maths_block", mathsBlock, interrupts);
  md.block.ruler.before("reference", "footnote", footnote, interrupts);
  md.core.ruler.after("block", "callouts", callouts);
  md.core.ruler.after("callouts", "tasks", tasks);
}
