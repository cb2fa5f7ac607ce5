import { fileName } from "../../model/document.ts";
import { Refusal } from "../../model/errors.ts";
import { type PageRegion, pageNamedBy } from "../../model/pdf.ts";
import type { OnDisk } from "../../workspace/disk/disk.ts";
import { pdfs } from "../../workspace/pdf/pdfs.ts";
import { pathInMediaUrl } from "../project/tokens.ts";
import type { Uses } from "../services.ts";
import { type Exchange, queryOf, type Routes } from "./exchange.ts";
import { sendFile } from "./files.ts";

/** An SVG opened in a tab of its own gets no script, no origin and no network (A5). */
const FILE_POLICY = "sandbox; default-src 'none'; style-src 'unsafe-inline'; img-src data:; media-src 'self'";

const headerSafe = (name: string) =>
  encodeURIComponent(name.toWellFormed()).replace(/['()*]/g, (mark) => `%${mark.charCodeAt(0).toString(16)}`);

const CACHING = "private, max-age=3600";
/** A card is read at about its own size, on a screen with two pixels to one. */
const CARD_EDGE = 1400;

async function sendPage({ outgoing }: Exchange, file: OnDisk, region: PageRegion): Promise<void> {
  const png = await pdfs.pictureOf(file, region, CARD_EDGE);
  outgoing.writeHead(200, { "content-type": "image/png", "cache-control": CACHING }).end(png);
}

export function mediaRoutes({ tokens, workspace }: Uses<"tokens" | "workspace">): Routes {
  return {
    "GET /media": (exchange) => {
      const { path, real, mime, stamp } = workspace.media.fileToServe(pathInMediaUrl(tokens, exchange.url.href));
      const region = pageNamedBy({ file: path, subpath: `#${queryOf(exchange, "part")}` });
      if (region) return sendPage(exchange, { real, stamp }, region);
      // All else goes out as plain bytes, which no browser will show as a page or load as a script.
      const isMedia = /^(image|video|audio)\//.test(mime);
      return sendFile(
        exchange,
        { path: encodeURIComponent(real) },
        {
          "content-type": isMedia ? mime : "application/octet-stream",
          "content-disposition": `${isMedia ? "inline" : "attachment"}; filename*=UTF-8''${headerSafe(fileName(path))}`,
          "content-security-policy": FILE_POLICY,
          "cache-control": CACHING,
        },
      );
    },

    "POST /api/attachments": async (exchange) => {
      const [forDocument, name] = [queryOf(exchange, "for"), queryOf(exchange, "name")];
      if (!forDocument || !name) throw new Refusal("INVALID", "An attachment needs `for` and `name` in its address.");
      return workspace.media.saveAttachment(forDocument, exchange.incoming, name);
    },
  };
}
