import MarkdownIt from "markdown-it";
import cjkFriendly from "markdown-it-cjk-friendly";
import { matchPointerLink } from "../../model/markdown/syntax.ts";
import { blockRules } from "./block-rules.ts";
import { inlineRules } from "./inline-rules.ts";

// Blocks of HTML are found, so that they end where the editor ends them, but their tags stay text.
const md = new MarkdownIt({ html: true, linkify: true, breaks: true })
  .disable("html_inline")
  .use(cjkFriendly)
  .use(inlineRules)
  .use(blockRules);
const { escapeHtml } = md.utils;

// Or `plan.md` and `main.rs` would be taken for web sites.
md.linkify.set({ fuzzyLink: false });
for (const scheme of ["onlythis:", "mindraw:"])
  md.linkify.add(scheme, {
    validate: (text: string, at: number) =>
      (matchPointerLink(text, at - scheme.length)?.[0] ?? scheme).length - scheme.length,
  });

md.renderer.rules.html_block = (tokens, index, _options, env) =>
  `<p>${md.renderInline(tokens[index]?.content.trim() ?? "", env)}</p>\n`;

md.renderer.rules.link_open = (tokens, index) => {
  const address = escapeHtml(String(tokens[index]?.attrGet("href") ?? ""));
  return `<a data-link="${address}" data-as="url">`;
};

md.renderer.rules.image = (tokens, index, options, env, renderer) => {
  const address = escapeHtml(String(tokens[index]?.attrGet("src") ?? ""));
  const label = escapeHtml(renderer.renderInlineAsText(tokens[index]?.children ?? [], options, env));
  return `<span data-embed="${address}" data-as="url" data-label="${label}"></span>`;
};

md.renderer.rules.fence = (tokens, index) => {
  const language = escapeHtml(/\S*/.exec(tokens[index]?.info.trim() ?? "")?.[0] ?? "");
  return `<pre><code data-language="${language}">${escapeHtml(tokens[index]?.content ?? "")}</code></pre>\n`;
};

md.renderer.rules.table_open = () => `<div class="md-table" tabindex="0"><table>`;
md.renderer.rules.table_close = () => "</table></div>\n";

// A table's rows say where they come from, so that a click in the editor can put the caret there.
md.renderer.rules.tr_open = (tokens, index) => `<tr data-line="${tokens[index]?.map?.[0] ?? 0}">`;

/**
 * Markdown as inert HTML: it has no `href` and no `src`, so it can run nothing and fetch nothing (A5). Links, media,
 * maths and code are left as marked places, which `renderMarkdown` fills.
 */
export const markdownToHtml = (text: string): string => md.render(text);
