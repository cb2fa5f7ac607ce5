import type { MarkdownIt, StateBlock, StateCore, Token } from "markdown-it";
import { frontMatterEnd } from "../../model/markdown/front-matter.ts";
import {
  COMMENT_BLOCK,
  calloutTitle,
  calloutTone,
  type Delimited,
  interrupts,
  MATHS_BLOCK,
  matchCallout,
  matchFootnoteDefinition,
  opensBlock,
  runsRightToLeft,
} from "../../model/markdown/syntax.ts";
import { cellTexts } from "../../model/markdown/table-row.ts";

const lineText = (state: StateBlock, line: number): string =>
  state.src.slice((state.bMarks[line] ?? 0) + (state.tShift[line] ?? 0), state.eMarks[line]);

function frontMatter(state: StateBlock, start: number): boolean {
  const end = start === 0 && state.level === 0 ? frontMatterEnd(state.src) : 0;
  if (end === 0) return false;
  const lines = state.src.slice(0, end).trimEnd().split("\n");
  const yaml = state.md.utils.escapeHtml(lines.slice(1, -1).join("\n"));
  state.push("ours", "", 0).content = `<pre class="md-front-matter">${yaml}</pre>\n`;
  state.line = lines.length;
  return true;
}

const isIndentedCode = (state: StateBlock, line: number): boolean => (state.sCount[line] ?? 0) - state.blkIndent >= 4;

/** `draw` gets the block's source, escaped, and whether a line closed it. */
const delimited =
  (block: Delimited, draw: (source: string, closed: boolean) => string) =>
  (state: StateBlock, start: number, end: number, silent: boolean): boolean => {
    const first = lineText(state, start);
    if (isIndentedCode(state, start) || !opensBlock(block, first)) return false;
    if (silent) return interrupts(block, first, () => state.getLines(state.line, start, 0, false));
    const goesOn = (line: number) =>
      state.isEmpty(line) ? block.spansBlankLines : (state.sCount[line] ?? 0) >= state.blkIndent;
    let next = start + 1;
    let closed = false;
    while (!closed && next < end && goesOn(next)) closed = block.closes(lineText(state, next++));
    const source = state.md.utils.escapeHtml(state.getLines(start, next, state.blkIndent, false).trim());
    state.push("ours", "", 0).content = draw(source, closed);
    state.line = next;
    return true;
  };

const asSource = (source: string): string => `<p class="md-note">${source.replaceAll("\n", "<br>")}</p>\n`;

const mathsBlock = delimited(MATHS_BLOCK, (source, closed) =>
  closed ? `<p><span data-maths="display">${source.slice(2, -2)}</span></p>\n` : asSource(source),
);

/** One that is left open shows, or the rest of the text would be gone. So do the words after its end. */
const commentBlock = delimited(COMMENT_BLOCK, (source, closed) => {
  const shown = closed ? source.slice(source.indexOf("%%", 2) + 2) : source;
  return shown && asSource(shown);
});

/** A footnote is shown where it is written, as it is in the editor. */
function footnote(state: StateBlock, start: number, _end: number, silent: boolean): boolean {
  const line = lineText(state, start);
  const found = matchFootnoteDefinition(line, 0);
  if (!found || isIndentedCode(state, start)) return false;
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
    const checkbox = new state.Token("ours", "", 0);
    const checked = mark === " " ? "" : " checked";
    checkbox.content = `<input type="checkbox" class="md-checkbox" aria-label="${label}" data-line="${inline.map[0]}"${checked}>`;
    inline.children = [checkbox];
  }
}

/** GitHub drops the cells that a row has beyond its header's, and with them their words. */
function surplusCells(state: StateCore): void {
  if (!state.tokens.some(({ type }) => type === "tbody_open")) return;
  const lines = state.src.split("\n");
  let missing: string[] = [];
  state.tokens = state.tokens.flatMap((token) => {
    if (token.type === "tr_open") missing = cellTexts(lines[token.map?.[0] ?? 0] ?? "");
    if (token.type === "th_open") missing = [];
    if (token.type === "td_open") missing.shift();
    if (token.type !== "tr_close" || !missing.some(Boolean)) return token;
    const cells = missing.flatMap((content) => [
      new state.Token("td_open", "td", 1),
      Object.assign(new state.Token("inline", "", 0), { content, children: [] }),
      new state.Token("td_close", "td", -1),
    ]);
    return [...cells, token];
  });
}

/** Each block says where it comes from, so that a click in the editor can put the caret there, and which way it runs. */
function blockAttributes({ tokens }: StateCore): void {
  const open: { token: Token; isRightToLeft?: boolean }[] = [];
  for (const token of tokens) {
    if (token.nesting === 1) open.push({ token });
    if (token.nesting === -1) open.pop();
    if (token.nesting === 1 && token.map) token.attrSet("data-line", String(token.map[0]));
    const alignment = /(?<=^text-align:).*/.exec(String(token.attrGet("style")))?.[0];
    if (alignment) token.attrs = [["align", alignment]];

    const direction = token.type === "inline" ? runsRightToLeft(token.content) : undefined;
    if (direction === undefined) continue;
    for (const [depth, block] of open.entries()) {
      if (block.isRightToLeft !== undefined) continue;
      const outer = open[depth - 1]?.isRightToLeft ?? false;
      // Rows keep their table's order of columns.
      block.isRightToLeft = /^(thead|tbody|tr)$/.test(block.token.tag) ? outer : direction;
      if (block.isRightToLeft !== outer) block.token.attrSet("dir", direction ? "rtl" : "ltr");
    }
  }
}

export function blockRules(md: MarkdownIt): void {
  const endsOthers = { alt: ["paragraph", "reference", "blockquote"] };
  md.block.ruler.before("table", "front_matter", frontMatter);
  md.block.ruler.before("table", "maths_block", mathsBlock, endsOthers);
  md.block.ruler.before("table", "comment_block", commentBlock, endsOthers);
  md.block.ruler.before("reference", "footnote", footnote, endsOthers);
  md.core.ruler.after("block", "callouts", callouts);
  md.core.ruler.after("callouts", "tasks", tasks);
  md.core.ruler.after("tasks", "surplus_cells", surplusCells);
  md.core.ruler.after("surplus_cells", "block_attributes", blockAttributes);
}
