import { decodeHTMLStrict } from "entities/decode";
import type { Range } from "../text.ts";
import { COMMENT_OR_TAG, SHOWN_TAGS } from "./html-tags.ts";
import { matchMaths } from "./syntax.ts";

type Token = Range & { text: string };

const WORD = /[\p{L}\p{M}\p{N}]+/u;
const TOKEN = new RegExp(`${WORD.source}|\\S`, "gu");

const tokensIn = (text: string, at = 0): Token[] =>
  Array.from(text.matchAll(TOKEN), ({ 0: text, index }) => ({ text, from: at + index, to: at + index + text.length }));

/** Where source and screen may differ. Only code and escapes show as they are written. */
const MARKUP = new RegExp(
  [
    COMMENT_OR_TAG.source,
    "(?<fence>`{3,}|~{3,})[^`\\n]*\\n(?<code>[^]*?)(?:\\k<fence>|$)",
    "(?<ticks>`{1,9})(?<span>[^]{1,2000}?)\\k<ticks>",
    "\\\\(?<escaped>[!-/:-@[-`{-~])",
    "(?<entity>&#?\\w{1,32};)",
    "!\\[\\[?[^[\\]]*\\]\\]?|\\[\\[[^[\\]|]*\\||(?<=\\])\\([^()]*\\)|\\[![^[\\]]*\\]|\\[[x ]\\](?= )|%%[^]{0,2000}?%%|\\$",
  ].join("|"),
  "gid",
);

/** The words and signs of Markdown that a reader may see. */
function visibleTokens(source: string): Token[] {
  const tokens: Token[][] = [];
  let at = 0;
  for (const { 0: markup, 2: tag, index, groups, indices } of source.matchAll(MARKUP)) {
    const length = markup === "$" ? matchMaths(source, index)?.length : markup.length;
    if (index < at || !length || (tag && !SHOWN_TAGS.has(tag.toLowerCase()))) continue;
    tokens.push(tokensIn(source.slice(at, index), at));
    at = index + length;
    const { code, span, escaped } = indices?.groups ?? {};
    const kept = code ?? span ?? escaped;
    if (kept) tokens.push(tokensIn(source.slice(...kept), kept[0]));
    if (groups?.entity) tokens.push([{ text: decodeHTMLStrict(markup), from: index, to: at }]);
  }
  return [...tokens, tokensIn(source.slice(at), at)].flat();
}

/**
 * Where a place in rendered Markdown stands in its source, found by following its words and signs through that in order.
 * `shown` are the rendered texts up to the one that the place is in, at `offset`.
 */
export function placeInSource(source: string, shown: string[], offset: number): number {
  const tokens = visibleTokens(source);
  let next = 0;
  function find({ text }: Token): Token | undefined {
    const isWord = WORD.test(text);
    for (let index = next; index < tokens.length; index++) {
      const token = tokens[index] as Token;
      if (token.text === text) {
        next = index + 1;
        return token;
      }
      // Signs are too common to be told apart further on.
      if (!isWord && WORD.test(token.text)) break;
    }
    return undefined;
  }

  for (const text of shown.slice(0, -1)) tokensIn(text).forEach(find);
  for (const token of tokensIn(shown.at(-1) ?? "")) {
    if (token.from > offset) break;
    const found = find(token);
    if (found && offset <= token.to) return offset === token.to ? found.to : found.from + offset - token.from;
  }
  return tokens[next - 1]?.to ?? 0;
}
