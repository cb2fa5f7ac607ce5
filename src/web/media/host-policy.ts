import { isPlainHost, originsOf } from "../../model/hosts.ts";

/**
 * The hosts that this tab's Content Security Policy lets media load from. Undefined inside a chat, where the policy is
 * the client's.
 */
let permitted: Set<string> | undefined;

export const isHostPermitted = (host: string): boolean => permitted?.has(host) ?? true;

/**
 * Has the browser refuse media from all other hosts, whatever asks for it and also after a redirect (A5). Policies add
 * up, so one that has left a host out cannot be widened. It is no header, since anyone may fetch the app's page.
 */
export function permitOnly(accepted: string[]): void {
  const hosts = accepted.filter((host) => isPlainHost(host) && isHostPermitted(host));
  if (hosts.length === permitted?.size) return;
  permitted = new Set(hosts);
  narrowPolicy(document, hosts);
}

export function narrowPolicy(target: Document, hosts: string[]): void {
  const sources = ["'self' data: blob:", ...originsOf(hosts, "http")].join(" ");
  const policy = { httpEquiv: "Content-Security-Policy", content: `img-src ${sources}; media-src ${sources}` };
  target.head.append(Object.assign(target.createElement("meta"), policy));
}
