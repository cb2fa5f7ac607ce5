import { isPlainHost, originsOf, sharesPort } from "../../model/hosts.ts";
import type { Routes } from "./exchange.ts";

const SANDBOX = "allow-scripts allow-forms";

/**
 * The outer of a mock-up's two frames. It holds nothing until the app posts it a document, which goes in an inner frame
 * that inherits its policies. Only a parent's policy can stop a frame from navigating itself, and this one allows no
 * address at all. The inner one is also told its policy, since WebKit has failed to pass it on.
 */
const outerFrame = (policy: string) => `<!doctype html><html lang="en"><title>Mock-up</title>
<style>html,body,iframe{display:block;width:100%;height:100%;margin:0;border:0;overflow:hidden}</style>
<body><script>
addEventListener("message", ({ source, data }) => {
  if (source !== parent || parent === window || frames.length > 0) return;
  const srcdoc = \`<!doctype html><meta http-equiv="Content-Security-Policy" content="${policy}">\` + data;
  const frame = Object.assign(document.createElement("iframe"), { title: "Content", srcdoc });
  frame.sandbox = "${SANDBOX}";
  document.body.append(frame);
});
addEventListener("securitypolicyviolation", ({ blockedURI }) => parent.postMessage({ type: "left", url: blockedURI }, "*"));
</script>`;

function policyFor(hosts: string[]): string {
  const sources = ["data:", "blob:", ...originsOf(hosts, "http")].join(" ");
  return [
    // Until scripts are allowed, the inner document adds a policy that runs only ours.
    `default-src 'unsafe-inline' 'unsafe-eval' ${sources}`,
    `connect-src ${[sources, ...originsOf(hosts, "ws")].join(" ")}`,
    ...["frame-src", "worker-src", "object-src", "form-action", "base-uri"].map((name) => `${name} 'none'`),
  ].join("; ");
}

/** The app names the accepted hosts. Anyone else who does gains nothing, since only the app can frame this page (A5). */
export const mockUpRoutes = (): Routes => ({
  "GET /mock-up": ({ incoming, outgoing, url }) => {
    const self = incoming.headers.host ?? "";
    const isOurs = (host: string) => sharesPort(host, self) || sharesPort(host, `self:${incoming.socket.localPort}`);
    const hosts = url.searchParams.getAll("host").filter((host) => isPlainHost(host) && !isOurs(host));
    const policy = policyFor(hosts);
    const allowlist = originsOf(hosts, "http").map((origin) => `"${origin}"`);
    const headers = {
      "content-type": "text/html; charset=utf-8",
      "content-security-policy": `sandbox ${SANDBOX}; ${policy}; frame-ancestors 'self' http://${self}`,
      // For what that policy has no word for: WebRTC, and connections and look-ups that are made ahead of a request.
      "connection-allowlist": `(${allowlist.join(" ")});redirects=allow;webrtc=block`,
      "x-dns-prefetch-control": "off",
      "referrer-policy": "no-referrer",
    };
    outgoing.writeHead(200, headers).end(outerFrame(policy));
  },
});
