import { serveStatic } from "@hono/node-server/serve-static";
import { fileName } from "../../model/document.ts";
import { Refusal } from "../../model/errors.ts";
import { pathInMediaUrl } from "../project/tokens.ts";
import type { Uses } from "../services.ts";
import type { App } from "./context.ts";

/** An SVG opened in a tab of its own gets no script, no origin and no network (A5). */
const FILE_POLICY = "sandbox; default-src 'none'; style-src 'unsafe-inline'; img-src data:; media-src 'self'";

const headerSafe = (name: string) =>
  encodeURIComponent(name.toWellFormed()).replace(/['()*]/g, (mark) => `%${mark.charCodeAt(0).toString(16)}`);

export function addMediaRoutes(app: App, { tokens, workspace }: Uses<"tokens" | "workspace">): void {
  app.get("/media", (c, next) => {
    const { path, real, mime } = workspace.media.fileToServe(pathInMediaUrl(tokens, c.req.url));
    // All else goes out as plain bytes, which no browser will show as a page or load as a script.
    const isMedia = /^(image|video|audio)\//.test(mime);
    const onFound = () => {
      c.header("content-type", isMedia ? mime : "application/octet-stream");
      c.header(
        "content-disposition",
        `${isMedia ? "inline" : "attachment"}; filename*=UTF-8''${headerSafe(fileName(path))}`,
      );
      c.header("content-security-policy", FILE_POLICY);
      c.header("accept-ranges", "bytes");
      c.header("cache-control", "private, max-age=3600");
    };
    return serveStatic({ path: real, onFound })(c, next);
  });

  app.post("/api/attachments", async (c) => {
    const { for: forDocument, name } = c.req.query();
    if (!forDocument || !name) throw new Refusal("INVALID", "An attachment needs `for` and `name` in its address.");
    return c.json(await workspace.media.saveAttachment(forDocument, c.env.incoming, name));
  });
}
