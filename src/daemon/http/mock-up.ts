import { isPlainHost, sharesPort } from "../../model/hosts.ts";
import type { Routes } from "./exchange.ts";

const SANDBOX = "allow-scripts allow-forms";

/**
 * The outer of a mock-up's two frames. It holds nothing until the app posts it a document, which goes in an inner frame
 * that inherits its policies. Only a parent's policy can stop a frame from navigating itself, and this one allows no
 * address at all.
 */
const OUTER_FRAME = `<!doctype html><html lang="en"><title>Mock-up</title>
<style>html,body,iframe{display:block;width:100%;height:100%;margin:0;border:0;overflow:hidden}</style>
<body><script>
addEventListener("message", ({ source, data }) => {
  if (source !== parent || parent === window || frames.length > 0) return;
  const frame = Object.assign(document.createElement("iframe"), { title: "Content", srcdoc: data });
  frame.sandbox = "${SANDBOX}";
  document.body.append(frame);
});
addEventListener("securitypolicyviolation", ({ blockedURI }) => parent.postMessage({ type: "left", url: blockedURI }, "*"));
</script>`;

function policiesFor(hosts: string[], self: string): Record<string, string> {
  const web = hosts.flatMap((host) => [`http://${host}`, `https://${host}`]);
  const sockets = hosts.flatMap((host) => [`ws://${host}`, `wss://${host}`]);
  const sources = ["data:", "blob:", ...web].join(" ");
  return {
    "content-security-policy": [
      `sandbox ${SANDBOX}`,
      // Until scripts are allowed, the inner document adds a policy that runs only ours.
      `default-src 'unsafe-inline' 'unsafe-eval' ${sources}`,
      `connect-src ${[sources, ...sockets].join(" ")}`,
      "frame-src 'none'",
      "worker-src 'none'",
      "object-src 'none'",
      "form-action 'none'",
      "base-uri 'none'",
      `frame-ancestors 'self' http://${self}`,
    ].join("; "),
    // For what that policy has no word for: WebRTC, and connections and look-ups that are made ahead of a request.
    "connection-allowlist": `(${web.map((origin) => `"${origin}"`).join(" ")});redirects=allow;webrtc=block`,
    "x-dns-prefetch-control": "off",
    "referrer-policy": "no-referrer",
  };
}

/** The app names the accepted hosts. Anyone else who does gains nothing, since only the app can frame this page (A5). */
export const mockUpRoutes = (): Routes => ({
  "GET /mock-up": ({ incoming, outgoing, url }) => {
    const self = incoming.headers.host ?? "";
    const isOurs = (host: string) => sharesPort(host, self) || sharesPort(host, `self:${incoming.socket.localPort}`);
    const hosts = url.searchParams.getAll("host").filter((host) => isPlainHost(host) && !isOurs(host));
    outgoing
      .writeHead(200, { "content-type": "text/html; charset=utf-8", ...policiesFor(hosts, self) })
      .end(OUTER_FRAME);
  },
});
