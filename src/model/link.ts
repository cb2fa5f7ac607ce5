import { type DocumentPath, fileName, isAbsolutePath, type Root } from "./document.ts";
import { Refusal } from "./errors.ts";
import { type DocumentKind, KINDS, kindOfPath } from "./kinds.ts";
import { NEW_LINK, type Pointer, type Position } from "./pointer.ts";
import { parseRegion, printRegion } from "./region.ts";

const percent = (character: string) => `%${character.charCodeAt(0).toString(16).toUpperCase()}`;

/** Also encodes what would end a link inside a sentence or inside Markdown, so a printed link is found whole. */
const encode = (text: string) => encodeURIComponent(text.toWellFormed()).replace(/[!'()*]|[._~]$/g, percent);

const printPosition = ({ line, column }: Position) => `L${line}${column === undefined ? "" : `C${column}`}`;

const printVersion = (version?: string) => (version ? `?v=${version}` : "");

function versionIn(query?: string): { version?: string } {
  const version = new URLSearchParams(query).get("v");
  return version ? { version } : {};
}

const LINES = /^L([1-9]\d*)(?:C([1-9]\d*))?(?:-L([1-9]\d*)(?:C([1-9]\d*))?)?$/;

const position = (line: string, column?: string): Position =>
  column === undefined ? { line: Number(line) } : { line: Number(line), column: Number(column) };

const invalid = (cause: string) => new Refusal("INVALID", cause, "Ask the person to copy the link again.");

function decode(text: string): string {
  try {
    return decodeURIComponent(text);
  } catch {
    throw invalid("The link has a broken % escape.");
  }
}

/** A link taken apart. What its fragment means depends on the kind of document at its path. */
interface Address {
  path: DocumentPath;
  query?: string;
  fragment?: string;
}

interface Syntax<P extends Pointer> {
  example?: string;
  /** What follows the path. */
  print(pointer: P): string;
  /** Undefined when the fragment is not written this way. */
  parse(path: DocumentPath, fragment: string, query?: string): P | undefined;
}

const SYNTAX: { [K in Pointer["kind"]]: Syntax<Extract<Pointer, { kind: K }>> } = {
  whole: { print: () => "", parse: () => undefined },
  section: {
    example: "#heading=…",
    print: ({ heading }) => `#heading=${heading.map(encode).join("/")}`,
    parse: (path, fragment) =>
      fragment.startsWith("heading=")
        ? { kind: "section", path, heading: fragment.slice("heading=".length).split("/").map(decode) }
        : undefined,
  },
  passage: {
    example: "#L1-L2",
    print: ({ version, from, to }) => `${printVersion(version)}#${printPosition(from)}-${printPosition(to)}`,
    parse(path, fragment, query) {
      const [, line, column, lastLine, lastColumn] = LINES.exec(fragment) ?? [];
      if (!line) return undefined;
      const lines = { from: position(line, column), to: position(lastLine ?? line, lastColumn) };
      return { kind: "passage", path, ...versionIn(query), ...lines };
    },
  },
  cards: {
    example: "#<id>",
    print: ({ ids }) => `#${ids.map(encode).join(",")}`,
    parse: (path, fragment) => ({ kind: "cards", path, ids: [...new Set(fragment.split(",").map(decode))] }),
  },
  region: {
    example: "#xywh=x,y,w,h (in a PDF, #page=3 or #page=3&xywh=…)",
    print: (pointer) => `${printVersion(pointer.version)}#${printRegion(pointer)}`,
    parse(path, fragment, query) {
      const region = parseRegion(fragment);
      return region && { kind: "region", path, ...versionIn(query), ...region };
    },
  },
  removed: {
    print: ({ id }) => `#removed=${encode(id)}`,
    parse: (path, fragment) =>
      fragment.startsWith("removed=")
        ? { kind: "removed", path, id: decode(fragment.slice("removed=".length)) }
        : undefined,
  },
};

const printPart = (pointer: Pointer) => (SYNTAX[pointer.kind] as Syntax<Pointer>).print(pointer);

/** For a part that this kind of document does not have. */
export function noSuchPart(path: DocumentPath, kind: DocumentKind): Refusal {
  const examples = KINDS[kind].parts.flatMap((part) => SYNTAX[part].example ?? []).join(" or ");
  return new Refusal("POINTER_GONE", `In ${path}, a link's target is ${examples}.`, NEW_LINK);
}

const insideOf = (root: Root) => (root.folder.endsWith("/") ? root.folder : `${root.folder}/`);

export function printLink(pointer: Pointer, roots: readonly Root[]): string {
  const { path } = pointer;
  const [root] = roots
    .filter((each) => (isAbsolutePath(path) ? path.startsWith(insideOf(each)) : each.isProject))
    .sort((a, b) => b.folder.length - a.folder.length);
  if (!root) throw new Refusal("OUTSIDE_ROOTS", `${fileName(path)} is in no allowed root, so it has no link.`);
  const inside = isAbsolutePath(path) ? path.slice(insideOf(root).length) : path;
  return `onlythis://${[root.name, ...inside.split("/")].map(encode).join("/")}${printPart(pointer)}`;
}

const SCHEME = /(?:onlythis|mindraw):\/\//i;
/** Up to white space, a quote, the next link, or punctuation of any script but ASCII's. */
const CANDIDATE =
  /(?:onlythis|mindraw):\/\/(?:(?!(?:onlythis|mindraw):\/\/|&(?:quot|lt|gt|nbsp);)(?:(?![<>"`|])[!-~]|[^\s\p{P}\p{C}\0-\x7f\uFF00-\uFF0F\uFF1C-\uFF1E\uFF5C\uFF5E]))+/giu;
/** Scripts in which the next word follows with no space. */
const UNSPACED =
  /(?<=[!-~])[\p{sc=Han}\p{sc=Hiragana}\p{sc=Katakana}\p{sc=Hangul}\p{sc=Thai}\p{Extended_Pictographic}]/gu;
/** No path with a heading is longer, and each place where a link might end costs a reading of the whole. */
const LONGEST_NAMING = 2000;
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
  if (depth > 0) link = link.replace(/(?<=^|[)\]}])([^()[\]{}]*)[([{][^)\]}]*$/, "$1");
  for (const { index } of link.slice(0, LONGEST_NAMING).matchAll(UNSPACED)) {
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

export function parseAddress(link: string, roots: readonly Root[]): Address {
  const [, name, inside, query, fragment] =
    /^onlythis:\/\/([^/?#]+)\/([^?#]+)(?:\?([^#]*))?(?:#(.*))?$/is.exec(link) ?? [];
  if (!name || !inside) throw invalid("A link is onlythis://<root>/<path>, and this one lacks a part.");
  const root = roots.find((each) => each.name.normalize() === decode(name).normalize());
  if (!root)
    throw new Refusal(
      "OUTSIDE_ROOTS",
      `The link is to a folder called “${decode(name)}”, which is neither this project nor an allowed root.`,
      "Ask the person to allow that folder in Settings, or work from it.",
    );
  return { path: (root.isProject ? "" : insideOf(root)) + decode(inside), query, fragment };
}

export function pointerAt({ path, query, fragment }: Address, kind = kindOfPath(path)): Pointer {
  const { parts } = KINDS[kind];
  if (fragment) {
    const [pointer] = (["removed", ...parts] as const).flatMap(
      (part) => SYNTAX[part].parse(path, fragment, query) ?? [],
    );
    if (!pointer) throw noSuchPart(path, kind);
    return pointer;
  }
  // A link that has lost its end must not come to name the whole (P2).
  if (parts.includes("whole") && (fragment ?? query) !== undefined)
    throw invalid("The link is cut short: its target is missing.");
  return { kind: "whole", path };
}

export const parseLink = (link: string, roots: readonly Root[]): Pointer => pointerAt(parseAddress(link, roots));
