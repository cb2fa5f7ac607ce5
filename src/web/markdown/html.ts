import MarkdownIt, { type Token } from "markdown-it";
import cjkFriendly from "markdown-it-cjk-friendly";
import type { Definitions } from "../../model/markdown/definitions.ts";
import { COMMENT_OR_TAG, SHOWN_TAGS } from "../../model/markdown/html-tags.ts";
import { blockRules } from "./block-rules.ts";
import { inlineRules } from "./inline-rules.ts";

const md = new MarkdownIt({ html: true }).use(cjkFriendly).use(inlineRules).use(blockRules);
const { escapeHtml } = md.utils;

/** Marks a tag that the author wrote. No text can forge it outside a tag, since quotes there are escaped. */
export const AUTHORED = 'data-authored=""';

const PIECES = new RegExp(`${COMMENT_OR_TAG.source}|<(?:[a-z/!?][^<>]*>?)?|"`, "gi");

/** Comments go, tags that are shown are marked for the sanitiser, and all other tags become text. */
const authored = (html: string): string =>
  html.replace(PIECES, (piece, slash?: string, name = "") => {
    if (piece.startsWith("<!--") && piece.endsWith("-->")) return "";
    if (piece === '"') return "&quot;";
    if (!SHOWN_TAGS.has(name.toLowerCase())) return `<span class="md-note">${escapeHtml(piece)}</span>`;
    if (slash) return `</${name}>`;
    // The commonest tag, in table cells, needs no sanitiser.
    if (name === "br") return "<br>";
    // However a browser reads the quotes, no second, unmarked tag can hide among them.
    return `<${name} ${AUTHORED}${piece.slice(name.length + 1).replaceAll("<", "&lt;")}`;
  });

md.renderer.rules.html_inline = (tokens, index) => authored(tokens[index]?.content ?? "");
md.renderer.rules.html_block = md.renderer.rules.html_inline;
md.renderer.rules.ours = (tokens, index) => tokens[index]?.content ?? "";

// Whether it breaks the line depends on where the text is shown, which the style sheet knows.
md.renderer.rules.softbreak = () => '<br class="md-soft-break">\n';

const titleOf = (token?: Token): string =>
  token?.attrGet("title") ? ` title="${escapeHtml(String(token.attrGet("title")))}"` : "";

md.renderer.rules.link_open = (tokens, index) => {
  const address = escapeHtml(String(tokens[index]?.attrGet("href") ?? ""));
  return `<a data-link="${address}" data-as="url"${titleOf(tokens[index])}>`;
};

md.renderer.rules.image = (tokens, index, options, env, renderer) => {
  const address = escapeHtml(String(tokens[index]?.attrGet("src") ?? ""));
  const label = escapeHtml(renderer.renderInlineAsText(tokens[index]?.children ?? [], options, env));
  return `<span data-embed="${address}" data-as="url" data-label="${label}"${titleOf(tokens[index])}></span>`;
};

md.renderer.rules.fence = (tokens, index) => {
  const { info = "", content = "", map } = tokens[index] ?? {};
  const language = escapeHtml(/\S*/.exec(md.utils.unescapeAll(info).trim())?.[0] ?? "");
  if (language === "math") return `<p><span data-maths="display">${escapeHtml(content)}</span></p>\n`;
  return `<pre data-line="${map?.[0]}"><code data-language="${language}">${escapeHtml(content)}</code></pre>\n`;
};

md.renderer.rules.table_open = (tokens, index, options, _env, renderer) =>
  `<div class="md-table" tabindex="0">${renderer.renderToken(tokens, index, options)}`;
md.renderer.rules.table_close = () => "</table></div>\n";

export interface HtmlOptions {
  /** Those of the page that the text is a part of. */
  definitions?: Definitions;
  /** The text is a part of a line. */
  isInline?: boolean;
}

/**
 * Markdown as HTML. What we write has no `href` and no `src`, so it can run nothing and fetch nothing (A5): links, media,
 * maths and code are left as marked places, which `renderMarkdown` fills. If it holds `AUTHORED`, it must be sanitised.
 */
export function markdownToHtml(text: string, { definitions = new Map(), isInline }: HtmlOptions = {}): string {
  const references = Object.fromEntries(
    [...(text.includes("]") ? definitions : [])].map(([name, url]) => [
      md.utils.normalizeReference(name),
      { href: md.utils.unescapeAll(url), title: "" },
    ]),
  );
  return isInline ? md.renderInline(text, { references }) : md.render(text, { references });
}
