import type { SyntaxNode } from "@lezer/common";
import { inlineTreeOf } from "../markdown/structure.ts";

/** A heading's text, with what `replace` gives in place of each inline node that it gives something for. */
function rewritten(text: string, replace: (node: SyntaxNode, source: string) => string | undefined): string {
  let result = "";
  let from = 0;
  inlineTreeOf(text).iterate({
    enter({ node }) {
      const replacement = replace(node, text.slice(node.from, node.to));
      if (replacement === undefined) return true;
      result += text.slice(from, node.from) + replacement;
      from = node.to;
      return false;
    },
  });
  return (result + text.slice(from)).trim();
}

export const withoutComments = (text: string): string =>
  /<!--|%%/.test(text) ? rewritten(text, ({ name }) => (name === "Comment" ? "" : undefined)) : text;

const UNSEEN = /^(?:(?:Emphasis|Strikethrough|Code|Link)Mark|LinkTitle|LinkLabel|Image|HTMLTag)$/;

/** The words that a reader sees: no marks, tags, pictures or addresses of links. Entities go too, unless `decode` reads them. */
export function shownWords(text: string, decode: (entity: string) => string = () => ""): string {
  if (!/[[<*_`~\\&]/.test(text)) return text;
  return rewritten(text, (node, source) => {
    if (node.name === "Escape") return source.slice(1);
    if (node.name === "Entity") return decode(source);
    return UNSEEN.test(node.name) || (node.name === "URL" && node.parent?.name === "Link") ? "" : undefined;
  });
}

export const exactly = (text: string): string => text.normalize("NFC").trim();

/** As people type a heading into a wikilink: in any case, without its marks. */
export const loosely = (text: string): string =>
  exactly(text)
    .toLowerCase()
    .replace(/[*_`~[\]:#^|\\\s-]+/g, " ")
    .trim();

export const lettersOf = (text: string): string =>
  exactly(text)
    .toLowerCase()
    .replace(/[^\p{L}\p{N}]/gu, "");
