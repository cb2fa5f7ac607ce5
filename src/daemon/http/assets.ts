import { serveStatic } from "@hono/node-server/serve-static";
import { webFolder } from "../installation.ts";
import type { App } from "./context.ts";

/**
 * Only our own files run as script (A5). Remote images and media are open here because the person accepts hosts while
 * the page is loaded, and a policy cannot change then: the app itself loads nothing from a host not accepted.
 */
const pagePolicy = (host: string) =>
  [
    "default-src 'none'",
    "script-src 'self'",
    "style-src 'self' 'unsafe-inline'",
    "font-src 'self' data:",
    "img-src 'self' data: blob: http: https:",
    "media-src 'self' data: blob: http: https:",
    `connect-src 'self' ws://${host}`,
    "base-uri 'none'",
    "form-action 'none'",
    "frame-ancestors 'none'",
  ].join("; ");

export function addAssetRoutes(app: App): void {
  app.get("*", (c, next) => {
    const onFound = () => {
      c.header("content-security-policy", pagePolicy(c.req.header("host") ?? ""));
      // Each asset has its content's hash in its name.
      c.header("cache-control", c.req.path.startsWith("/assets/") ? "max-age=31536000, immutable" : "no-cache");
    };
    return serveStatic({ root: webFolder, onFound })(c, next);
  });
}
