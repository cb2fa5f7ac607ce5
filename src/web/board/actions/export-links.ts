import { mediaKindOf } from "../../../model/board/card.ts";
import { type DocumentPath, folderOf, isAbsolutePath } from "../../../model/document.ts";
import { matchWikilink, parseWikilink, wikilinkLabel } from "../../../model/markdown/syntax.ts";
import { linksIn, unescaped } from "../../../model/page/links.ts";
import type { Spelling } from "../../../model/wire/files.ts";
import { escaped } from "./markdown.ts";

/** The file that a target means, if there is one. */
export type Locate = (from: DocumentPath, target: string, as: Spelling) => Promise<DocumentPath | undefined>;

const encoded = (part: string) =>
  encodeURIComponent(part.toWellFormed()).replace(/[()']/g, (mark) => `%${mark.charCodeAt(0).toString(16)}`);

/** The URL of a file, for a document that lies beside `board`. */
export function urlBeside(board: DocumentPath, path: DocumentPath): string {
  const [start, end] = [folderOf(board).split("/").filter(Boolean), path.split("/").filter(Boolean)];
  if (isAbsolutePath(path) && !isAbsolutePath(board))
    return `file:///${end
      .map(encoded)
      .join("/")
      .replace(/^(\w)%3A/, "$1:")}`;
  let shared = 0;
  while (shared < start.length && start[shared] === end[shared]) shared++;
  return "../".repeat(start.length - shared) + end.slice(shared).map(encoded).join("/");
}

export const fragmentOf = (subpath = ""): string => subpath && `#${encoded(subpath.slice(1))}`;

/** Text from the document `from`, with each link to a file spelt so that any reader finds it from beside `board`. */
export async function relinked(text: string, from: DocumentPath, board: DocumentPath, locate: Locate): Promise<string> {
  let result = "";
  let done = 0;
  for (const link of linksIn(text)) {
    const path = link.as === "own" ? undefined : await locate(from, unescaped(link), link.as);
    if (path === undefined || link.at < done) continue;
    let [start, length, spelt] = [link.at, link.source.length, urlBeside(board, path)];
    if (link.as === "wikilink") {
      const open = text.lastIndexOf("[[", link.at);
      start = text[open - 1] === "!" ? open - 1 : open;
      const [whole = "", bang, inner = ""] = matchWikilink(text, start) ?? [];
      const parts = parseWikilink(inner);
      spelt = `${bang && mediaKindOf(path) ? "!" : ""}[${escaped(wikilinkLabel(parts))}](${spelt}${fragmentOf(parts.subpath)})`;
      length = whole.length;
    }
    result += text.slice(done, start) + spelt;
    done = start + length;
  }
  return result + text.slice(done);
}
