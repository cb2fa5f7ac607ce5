import { isPlainHost, originsOf } from "../../model/hosts.ts";
import type { Routes } from "./exchange.ts";

/**
 * An empty page that may load media from the named hosts, and nothing else. The app's own policy cannot be widened, so
 * it loads that of a host that it has just accepted in here. Only the app can frame it (A5).
 */
export const pictureFrameRoutes = (): Routes => ({
  "GET /picture-frame": ({ incoming, outgoing, url }) => {
    const sources = originsOf(url.searchParams.getAll("host").filter(isPlainHost), "http").join(" ") || "'none'";
    const policy = `default-src 'none'; img-src ${sources}; media-src ${sources}; frame-ancestors 'self' http://${incoming.headers.host ?? ""}`;
    outgoing
      .writeHead(200, { "content-type": "text/html; charset=utf-8", "content-security-policy": policy })
      .end('<!doctype html><html lang="en"><title>Pictures</title>');
  },
});
