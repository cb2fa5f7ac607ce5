import { fileName } from "../document.ts";
import { documentName, KINDS, kindOfPath } from "../kinds.ts";
import { frontMatterEnd } from "../markdown/front-matter.ts";
import { subpathNames } from "../markdown/syntax.ts";
import { pageNamedBy } from "../pdf.ts";
import type { Card } from "./types.ts";

export type MediaKind = "image" | "video" | "audio";
export type CardKind = "text" | "markdown" | "page" | "code" | MediaKind | "file" | "link" | "frame";

const ENDINGS: [MediaKind, RegExp][] = [
  ["image", /\.(png|apng|jpe?g|jfif|gif|webp|avif|bmp|ico|svg)$/i],
  ["video", /\.(mp4|m4v|webm|mov|ogv|mkv)$/i],
  ["audio", /\.(mp3|wav|m4a|aac|flac|ogg|oga|opus|weba)$/i],
];

export const mediaKindOf = (path: string): MediaKind | undefined =>
  ENDINGS.find(([, ending]) => ending.test(path))?.[0];

const BINARY =
  /\.(zip|gz|tgz|xz|bz2|7z|rar|tar|jar|docx?|xlsx?|pptx?|od[tsp]|epub|woff2?|[ot]tf|wasm|sqlite|db|bin|exe|dll|so|dylib|dmg|iso|heic|tiff?|psd)$/i;

/** A file of a source kind, unless its name says that it is not text. */
export const isSource = (path: string): boolean =>
  KINDS[kindOfPath(path)].source === true && !mediaKindOf(path) && !BINARY.test(path);

/** A `file` or a `link` card may be media: look at its `type` to know whether the source is a path or a URL. */
export function cardKind(card: Pick<Card, "type" | "plain" | "media" | "url" | "file">): CardKind {
  if (card.type === "group") return "frame";
  if (card.type === "text") return card.plain ? "text" : "markdown";
  if (card.type === "link") return card.media ?? mediaKindOf(card.url?.split(/[?#]/, 1)[0] ?? "") ?? "link";
  const file = card.file ?? "";
  const kind = KINDS[kindOfPath(file)].card;
  return kind === "file" ? (mediaKindOf(file) ?? card.media ?? (isSource(file) ? "code" : kind)) : kind;
}

/** The card of a whole HTML file shows it rendered. To agents, and with lines, it is a code card like any other. */
export const isMockUpCard = ({ file, subpath }: Pick<Card, "file" | "subpath">): boolean =>
  !subpath && kindOfPath(file ?? "") === "html";

/** What a card is called when it does not show text of its own. */
export function cardName(card: Pick<Card, "type" | "title" | "file" | "subpath" | "url">): string {
  if (card.title) return card.title;
  if (card.file === undefined) return card.url?.replace(/^https?:\/\/(www\.)?|\/$/g, "").slice(0, 200) ?? "";
  const region = pageNamedBy(card);
  if (region) return `${fileName(card.file)} › ${region.box ? "part of page" : "page"} ${region.page}`;
  if (cardKind(card) !== "page") return fileName(card.file);
  return [documentName(card.file), ...subpathNames(card.subpath ?? "")].join(" › ");
}

/** The same, but for a link its host alone. */
export const shortName = (card: Card): string => card.title || URL.parse(card.url ?? "")?.host || cardName(card);

const SUMMARY_LENGTH = 120;

/** The first line that has words, cut to the length of a title. */
export function firstLine(text: string): string {
  const start = Math.max(0, text.search(/\S/));
  const most = text.slice(start, start + SUMMARY_LENGTH + 1);
  const end = most.search(/[\r\n]/);
  const line = (end < 0 ? most : most.slice(0, end)).trimEnd();
  return line.length > SUMMARY_LENGTH ? `${line.slice(0, SUMMARY_LENGTH).replace(/[\ud800-\udbff]$/, "")}…` : line;
}

/** One line that names the card: its title, or else the start of its content. */
export function cardSummary(card: Card): string {
  if (card.type === "group") return firstLine(card.label ?? "");
  if (card.title?.trim()) return firstLine(card.title);
  if (card.type === "file") return firstLine(fileName(card.file ?? "") + (card.subpath?.replace(/&v=\w+$/, "") ?? ""));
  if (card.type === "link") return firstLine(card.url ?? "");
  if (card.plain) return firstLine(card.text ?? "");
  const text = card.text ?? "";
  const body = text.slice(frontMatterEnd(text)).replace(/^(```|~~~).*\n/, "");
  return firstLine(body).replace(/^#{1,6}\s+/, "");
}

/** Asking for random numbers costs the same for one as for many, and a quarter as much as sizing a card. */
const ids = (function* (): Generator<string, never> {
  for (;;) for (const id of crypto.getRandomValues(new BigUint64Array(64))) yield id.toString(16).padStart(16, "0");
})();

/** Sixteen hex digits, as Obsidian writes them. */
export const newId = (): string => ids.next().value;
