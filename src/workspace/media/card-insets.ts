import { mediaKindOf } from "../../model/board/card.ts";
import { fillInsets, fillPage, type InsetSources } from "../../model/board/content/fill.ts";
import type { Insets } from "../../model/board/content/insets.ts";
import type { Size } from "../../model/board/geometry.ts";
import { sizeForPage } from "../../model/board/size.ts";
import type { DocumentPath } from "../../model/document.ts";
import { unlessRefused } from "../../model/errors.ts";
import { partOf } from "../../model/page/subpath.ts";
import type { Access } from "../access/access.ts";
import type { Documents } from "../documents/documents.ts";
import { measureFile, measureImage } from "../pictures/measure.ts";
import { measureDiagram, measureFormula } from "../pictures/pictures.ts";
import type { Media } from "./media.ts";
import { DEFAULT_VAULT_SETTINGS, readVaultSettings, vaultFolderOf } from "./vault.ts";

interface Parts {
  access: Access;
  documents: Documents;
  media: Media;
}

/** A player, whose size only a browser knows. */
const PLAYERS = { video: { width: 640, height: 360 }, audio: { width: 300, height: 54 } };
/** After this, what is left takes the room of its source, so that an edit of hundreds of diagrams still answers. */
const MEASURING_MS = 10_000;

/** Measures what an agent's cards will show. A size tells of a file, so only those that it may read are looked at (A3, P8). */
export class CardMeasurer {
  readonly #parts: Parts;
  readonly #mayRead: (path: DocumentPath) => boolean;
  readonly #sources: InsetSources;

  constructor(parts: Parts, mayRead: (path: DocumentPath) => boolean) {
    this.#parts = parts;
    this.#mayRead = mayRead;
    const deadline = Date.now() + MEASURING_MS;
    this.#sources = {
      reflows(page) {
        const vault = vaultFolderOf(parts.access, page);
        return !vault || (unlessRefused(() => readVaultSettings(vault)) ?? DEFAULT_VAULT_SETTINGS).strictLineBreaks;
      },
      diagram: (source) => (Date.now() < deadline ? measureDiagram(source) : undefined),
      maths: (tex, isDisplay) => (Date.now() < deadline ? measureFormula(tex, isDisplay) : undefined),
      remote: async (url) =>
        url.startsWith("data:") ? measureImage(Buffer.from(url.slice(url.indexOf(",") + 1), "base64")) : undefined,
      locate: (from, target, as) => {
        const real = parts.media.target(from, target, as);
        const path = this.#readable(real);
        if (path === undefined) return undefined;
        const kind = mediaKindOf(path);
        return {
          path,
          media: async () => (kind === "video" || kind === "audio" ? PLAYERS[kind] : measureFile(real)),
          text: (subpath) => partOf(parts.documents.read(path).plain, subpath),
        };
      },
    };
  }

  insetsOf(board: DocumentPath, texts: string[]): Promise<Insets> {
    return fillInsets(texts, board, this.#sources);
  }

  async pageSize(real: string, subpath: string | undefined, width?: number): Promise<Size | undefined> {
    const path = this.#readable(real);
    const page = path === undefined ? undefined : unlessRefused(() => this.#parts.documents.find(path));
    const text = page?.kind === "page" ? partOf(page.plain, subpath) : undefined;
    if (!page || text === undefined) return undefined;
    return sizeForPage(await fillPage(text, page.path, this.#sources, [page.path + (subpath ?? "")]), width);
  }

  #readable(real: string): DocumentPath | undefined {
    const path = unlessRefused(() => this.#parts.access.locate(real, { agent: true }).path);
    return path !== undefined && this.#mayRead(path) ? path : undefined;
  }
}
