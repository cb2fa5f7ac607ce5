import { fileName, isAbsolutePath, kindOfPath, type Root } from "../document.ts";
import { Refusal } from "../errors.ts";
import type { Pointer, Position } from "./pointer.ts";

const percent = (character: string) => `%${character.charCodeAt(0).toString(16).toUpperCase()}`;

/** Also encodes what would end a link inside a sentence or inside Markdown, so a printed link is found whole. */
const encode = (text: string) => encodeURIComponent(text.toWellFormed()).replace(/[!'()*]|[._~]$/g, percent);

const printPosition = ({ line, column }: Position) => `L${line}${column === undefined ? "" : `C${column}`}`;

function printTarget(pointer: Pointer): string {
  switch (pointer.kind) {
    case "page":
      return "";
    case "section":
      return `#heading=${pointer.heading.map(encode).join("/")}`;
    case "cards":
      return `#${pointer.ids.map(encode).join(",")}`;
    case "passage":
      return `${pointer.version ? `?v=${pointer.version}` : ""}#${printPosition(pointer.from)}-${printPosition(pointer.to)}`;
  }
}

const insideOf = (root: Root) => (root.folder.endsWith("/") ? root.folder : `${root.folder}/`);

export function printLink(pointer: Pointer, roots: readonly Root[]): string {
  const { path } = pointer;
  const [root] = roots
    .filter((each) => (isAbsolutePath(path) ? path.startsWith(insideOf(each)) : each.isProject))
    .sort((a, b) => b.folder.length - a.folder.length);
  if (!root) throw new Refusal("OUTSIDE_ROOTS", `${fileName(path)} is in no allowed root, so it has no link.`);
  const inside = isAbsolutePath(path) ? path.slice(insideOf(root).length) : path;
  return `onlythis://${[root.name, ...inside.split("/")].map(encode).join("/")}${printTarget(pointer)}`;
}

const SCHEME = /(?:onlythis|mindraw):\/\//i;
/** Up to white space, a quote, the next link, or punctuation of any script but ASCII's. */
const CANDIDATE =
  /(?:onlythis|mindraw):\/\/(?:(?!(?:onlythis|mindraw):\/\/|&(?:quot|lt|gt|nbsp);)(?:(?![<>"`|])[!-~]|[^\s\p{P}\p{C}\0-\x7f\uFF00-\uFF0F\uFF1C-\uFF1E\uFF5C\uFF5E]))+/giu;
/** Scripts in which the next word follows with no space. */
const UNSPACED =
  /(?<=[!-~])[\p{sc=Han}\p{sc=Hiragana}\p{sc=Katakana}\p{sc=Hangul}\p{sc=Thai}\p{Extended_Pictographic}]/gu;
const COMPLETE = /^\w+:\/\/[^/]+\/[^?#]*\.[a-z]\w*(\?[!-~]*\w|#[!-~]*[\w,.-])?$|[?&]elementId=[!-~]+$/i;

function trimToLink(candidate: string): string {
  let link = candidate.replaceAll("&amp;", "&").replace(/\\(?=[_*&#~-])/g, "");
  let depth = 0;
  for (const { 0: bracket, index } of link.matchAll(/[()[\]{}]/g)) {
    depth += "([{".includes(bracket) ? 1 : -1;
    if (depth >= 0) continue;
    link = link.slice(0, index);
    break;
  }
  if (depth > 0) link = link.replace(/[([{][^)\]}]*$/, "");
  for (const { index } of link.matchAll(UNSPACED)) {
    const nameGoesOn = !/[?#]/.test(link.slice(0, index)) && /\.(md|canvas|excalidraw)\b/i.test(link.slice(index));
    if (nameGoesOn || !COMPLETE.test(link.slice(0, index))) continue;
    link = link.slice(0, index);
    break;
  }
  link = link.replace(/'s$/, "");
  let end = link.length;
  while (end > 0 && ".,;:!?'*_~\\".includes(link[end - 1] ?? "")) end--;
  // Excalidraw's ids may end in an underscore, and its links do not encode it.
  if (/^mindraw/i.test(link)) while (link[end] === "_") end++;
  return link.slice(0, end);
}

export const hasLink = (text: string): boolean => SCHEME.test(text);

/** The links in ordinary text, each once. A bare scheme, as in talk about links, is not one. */
export function findLinks(text: string): string[] {
  const links = Array.from(text.matchAll(CANDIDATE), ([candidate]) => trimToLink(candidate));
  return [...new Set(links)].filter((link) => /:\/\/./.test(link));
}

const LINES = /^L([1-9]\d*)(?:C([1-9]\d*))?(?:-L([1-9]\d*)(?:C([1-9]\d*))?)?$/;

const position = (line: string, column?: string): Position =>
  column === undefined ? { line: Number(line) } : { line: Number(line), column: Number(column) };

export function parseLink(link: string, roots: readonly Root[]): Pointer {
  const invalid = (cause: string) => new Refusal("INVALID", cause, "Ask the person to copy the link again.");
  const decode = (text: string) => {
    try {
      return decodeURIComponent(text);
    } catch {
      throw invalid("The link has a broken % escape.");
    }
  };
  const [, name, inside, query, target] =
    /^onlythis:\/\/([^/?#]+)\/([^?#]+)(?:\?([^#]*))?(?:#(.*))?$/is.exec(link) ?? [];
  if (!name || !inside) throw invalid("A link is onlythis://<root>/<path>, and this one lacks a part.");
  const root = roots.find((each) => each.name.normalize() === decode(name).normalize());
  if (!root)
    throw new Refusal(
      "OUTSIDE_ROOTS",
      `The link is to a folder called “${decode(name)}”, which is neither this project nor an allowed root.`,
      "Ask the person to allow that folder in Settings, or work from it.",
    );
  const path = (root.isProject ? "" : insideOf(root)) + decode(inside);
  const hasCards = kindOfPath(path) === "board" || kindOfPath(path) === "drawing";
  const version = new URLSearchParams(query).get("v");
  if (!hasCards && (target === "" || (target === undefined && query !== undefined)))
    throw invalid("The link is cut short: its target is missing.");
  if (!target) return { kind: "page", path };
  if (!hasCards && target.startsWith("heading="))
    return { kind: "section", path, heading: target.slice("heading=".length).split("/").map(decode) };
  const [, line, column, lastLine, lastColumn] = (!hasCards && LINES.exec(target)) || [];
  if (!line) return { kind: "cards", path, ids: [...new Set(target.split(",").map(decode))] };
  const lines = { from: position(line, column), to: position(lastLine ?? line, lastColumn) };
  return version ? { kind: "passage", path, version, ...lines } : { kind: "passage", path, ...lines };
}
