import { backgroundOf } from "../../../model/board/background.ts";
import { cardKind, mediaKindOf } from "../../../model/board/card.ts";
import { printLines } from "../../../model/board/code.ts";
import { fillInsets, fillPage, type InsetSources } from "../../../model/board/content/fill.ts";
import type { Insets, Picture } from "../../../model/board/content/insets.ts";
import type { Card } from "../../../model/board/types.ts";
import { type DocumentPath, fileName } from "../../../model/document.ts";
import { drawDiagram } from "../../../model/markdown/diagram.ts";
import { PALETTES, type Theme } from "../../../model/paint/palette.ts";
import type { CardCode } from "../../../model/wire/files.ts";
import { readPageText } from "../../connection/pages.ts";
import { resolveTarget, transport } from "../../connection/transport.ts";
import { isHostAccepted } from "../../media/hosts.ts";
import { pictureAt } from "../render/picture-size.ts";
import { mathsPicture } from "./maths-picture.ts";

/** All that a card shows at this moment. A picture's `source` is its URL. */
export interface Content {
  /** A code card has today's place of its lines. */
  card: Card;
  /** Where its file is. */
  path?: DocumentPath;
  /** That of a page card or a code card. */
  text?: string;
  code?: CardCode;
  insets?: Insets;
  reflows?: boolean;
  picture?: Picture;
  loss?: string;
}

/** Nothing is loaded from a host until the person has accepted it (A5). */
const remotePicture = (url: string) => (url.startsWith("data:") || isHostAccepted(url) ? pictureAt(url) : undefined);

/** As `markdown.css` shows one. */
const DARK_DIAGRAM = "filter:invert(0.88) hue-rotate(180deg)";

function sourcesIn(theme: Theme): InsetSources {
  const files: InsetSources = {
    reflows: async (path) => (await transport.request("vault.settings", { path }))?.strictLineBreaks ?? true,
    remote: remotePicture,
    async locate(from, target, as) {
      const reference = await resolveTarget(from, target, as);
      if (reference?.state === "missing") return { notice: `${fileName(reference.path)} is missing` };
      if (reference?.state !== "ready") return undefined;
      const { path, url } = reference;
      const media = () => (mediaKindOf(path) === "image" ? pictureAt(url) : undefined);
      return { path, media, text: (subpath) => readPageText(path, subpath) };
    },
  };
  // The build for chats has neither library.
  if (import.meta.env.MODE === "embed") return files;
  return {
    ...files,
    maths: (tex, isDisplay) => mathsPicture(tex, isDisplay, PALETTES[theme].ink),
    async diagram(source) {
      const { svg, width, height } = await drawDiagram(source);
      const themed = theme === "dark" ? svg.replace(' style="', ` style="${DARK_DIAGRAM};`) : svg;
      return { width, height, source: `data:image/svg+xml,${encodeURIComponent(themed)}`, isThemed: true };
    },
  };
}

function codeContent(card: Card, code: CardCode): Content {
  if (code.loss) return { card, loss: code.loss };
  const subpath = code.lines && printLines({ ...code.lines, version: undefined });
  const text = code.more > 0 ? `${code.text}\n…` : code.text;
  return { card: { ...card, file: card.subpath ? code.path : card.file, subpath }, path: code.path, text, code };
}

/** Without a theme, nothing is drawn: the content has no insets and no picture. */
export async function contentOf(board: DocumentPath, card: Card, theme?: Theme): Promise<Content> {
  const { id, file = "", subpath } = card;
  const kind = cardKind(card);
  const background = theme && backgroundOf(card);
  if (background) return { card, picture: (await contentOf(board, background, theme)).picture };
  if (kind === "markdown")
    return { card, insets: theme && (await fillInsets([card.text ?? ""], board, sourcesIn(theme))) };
  if (card.type === "link" && kind === "image")
    return { card, picture: theme && (await remotePicture(card.url ?? "")) };
  if (card.type !== "file") return { card };
  const code = kind === "code" ? await transport.request("card.code", { board, id, file, subpath }) : null;
  if (code) return codeContent(card, code);

  const reference = await resolveTarget(board, file, "card");
  if (reference?.state === "missing") return { card, path: reference.path, loss: `Not found: ${file}` };
  if (reference?.state !== "ready") return { card };
  const { path, url } = reference;
  if (kind !== "page") return { card, path, picture: theme && kind === "image" ? await pictureAt(url) : undefined };
  const text = await readPageText(path, subpath).catch(() => undefined);
  if (text === undefined) return { card, path, loss: subpath && `${path} has no “${subpath.slice(1)}”.` };
  return { card, path, text, ...(theme && (await fillPage(text, path, sourcesIn(theme), [path + (subpath ?? "")]))) };
}
