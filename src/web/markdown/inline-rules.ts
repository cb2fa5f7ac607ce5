import type { MarkdownIt, StateInline } from "markdown-it";
import {
  matchFootnoteMark,
  matchHighlight,
  matchMaths,
  matchWikilink,
  parseWikilink,
  wikilinkLabel,
} from "../../model/markdown/syntax.ts";

/** What a rule found: how much source it takes, and the HTML for it, with all of the author's text escaped. */
type Found = { length: number; html: string } | undefined;

export function inlineRules(md: MarkdownIt): void {
  const { escapeHtml } = md.utils;

  function addRule(name: string, openers: string, find: (source: string, at: number) => Found): void {
    md.inline.ruler.before("link", name, (state: StateInline, silent: boolean) => {
      if (!openers.includes(state.src.charAt(state.pos))) return false;
      const found = find(state.src, state.pos);
      if (!found || state.pos + found.length > state.posMax) return false;
      if (!silent) state.push("html_inline", "", 0).content = found.html;
      state.pos += found.length;
      return true;
    });
  }

  addRule("wikilink", "![", (source, at) => {
    const [whole, bang, inner = ""] = matchWikilink(source, at) ?? [];
    if (!whole) return undefined;
    const link = parseWikilink(inner);
    const address = escapeHtml(link.target + (link.subpath ?? ""));
    const html = bang
      ? `<span data-embed="${address}" data-as="wikilink" data-label="${escapeHtml(link.alias ?? "")}"></span>`
      : `<a data-link="${address}" data-as="wikilink">${escapeHtml(wikilinkLabel(link))}</a>`;
    return { length: whole.length, html };
  });

  addRule("footnote_mark", "[", (source, at) => {
    const [whole, name = ""] = matchFootnoteMark(source, at) ?? [];
    if (!whole) return undefined;
    return { length: whole.length, html: `<sup class="md-footnote-mark">${escapeHtml(name)}</sup>` };
  });

  addRule("maths", "$", (source, at) => {
    const maths = matchMaths(source, at);
    if (!maths) return undefined;
    const html = `<span data-maths="${maths.display ? "display" : "inline"}">${escapeHtml(maths.tex)}</span>`;
    return { length: maths.length, html };
  });

  addRule("highlight", "=", (source, at) => {
    const whole = matchHighlight(source, at)?.[0];
    return whole ? { length: whole.length, html: `<mark>${md.renderInline(whole.slice(2, -2))}</mark>` } : undefined;
  });

  // The one tag that is honoured, since a table cell has no other way to break a line.
  addRule("line_break", "<", (source, at) => {
    const tag = /^<br ?\/?>/i.exec(source.slice(at, at + 6))?.[0];
    return tag ? { length: tag.length, html: "<br>" } : undefined;
  });
}
