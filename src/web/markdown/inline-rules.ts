import type { Env, MarkdownIt, StateInline } from "markdown-it";
import { matchAddress, withScheme } from "../../model/markdown/addresses.ts";
import {
  matchBlockId,
  matchComment,
  matchEmojiCode,
  matchFootnoteMark,
  matchHighlight,
  matchInlineNote,
  matchMaths,
  matchTag,
  matchWikilink,
  parseWikilink,
  wikilinkLabel,
} from "../../model/markdown/syntax.ts";

/** What a rule found: how much source it takes, and the HTML for it, with all of the author's text escaped. */
type Found = { length: number; html: string } | undefined;

export function inlineRules(md: MarkdownIt): void {
  const { escapeHtml } = md.utils;

  function addRule(name: string, openers: string, find: (source: string, at: number, env: Env) => Found): void {
    md.inline.ruler.before("link", name, (state: StateInline, silent: boolean) => {
      if (!openers.includes(state.src.charAt(state.pos))) return false;
      const found = find(state.src, state.pos, state.env);
      if (!found || state.pos + found.length > state.posMax) return false;
      if (!silent) state.push("ours", "", 0).content = found.html;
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

  addRule("highlight", "=", (source, at, env) => {
    const whole = matchHighlight(source, at)?.[0];
    return whole
      ? { length: whole.length, html: `<mark>${md.renderInline(whole.slice(2, -2), env)}</mark>` }
      : undefined;
  });

  addRule("inline_note", "^", (source, at, env) => {
    const [whole, words = ""] = matchInlineNote(source, at) ?? [];
    if (!whole) return undefined;
    return { length: whole.length, html: `<span class="md-footnote">[${md.renderInline(words, env)}]</span>` };
  });

  addRule("tag", "#", (source, at) => {
    const tag = matchTag(source, at)?.[0];
    return tag ? { length: tag.length, html: `<span class="md-tag">${escapeHtml(tag)}</span>` } : undefined;
  });

  addRule("emoji", ":", (source, at) => {
    const code = matchEmojiCode(source, at)?.[0];
    return code ? { length: code.length, html: `<span data-emoji="">${code}</span>` } : undefined;
  });

  const hidden = (found: RegExpExecArray | null): Found => (found ? { length: found[0].length, html: "" } : undefined);
  addRule("comment", "%", (source, at) => hidden(matchComment(source, at)));
  addRule("block_id", "^", (source, at) => hidden(matchBlockId(source, at)));

  md.inline.ruler.before("text", "address", address);
  md.inline.ruler.at("text", word);
}

const WORD = /[a-zA-Z\d]+|[^!-~\n]+/y;

/** The library's rule takes all up to the next mark, and would pass over the start of an address. */
function word(state: StateInline, silent: boolean): boolean {
  WORD.lastIndex = state.pos;
  if (!WORD.test(state.src)) return false;
  const end = Math.min(WORD.lastIndex, state.posMax);
  if (!silent) state.pending += state.src.slice(state.pos, end);
  state.pos = end;
  return true;
}

function address(state: StateInline, silent: boolean): boolean {
  const mayStart = !silent && state.linkLevel <= 0 && /[a-z\d]/i.test(state.src.charAt(state.pos));
  const written = mayStart && matchAddress(state.src, state.pos);
  if (!written || state.pos + written.length > state.posMax) return false;
  state.push("link_open", "a", 1).attrSet("href", withScheme(written));
  state.push("text", "", 0).content = written;
  state.push("link_close", "a", -1);
  state.pos += written.length;
  return true;
}
