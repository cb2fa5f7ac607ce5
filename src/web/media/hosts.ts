import { useSyncExternalStore } from "react";
import { transport } from "../transport.ts";
import { showFailure } from "../ui/toast.ts";

let accepted = new Set<string>();
let following = false;
const listeners = new Set<() => void>();

function setHosts(hosts: string[]): void {
  accepted = new Set(hosts);
  for (const listener of [...listeners]) listener();
}

function follow(): void {
  if (following) return;
  following = true;
  // Without an answer no host is accepted, which is the safe side.
  const load = () => transport.request("hosts.list", {}).then(setHosts, () => setHosts([]));
  transport.on("hosts.changed", ({ hosts }) => setHosts(hosts));
  transport.onStatus((status) => status === "online" && load());
  load();
}

/** The host that an http(s) URL would be fetched from. */
export function hostOf(url: string): string | undefined {
  const parsed = URL.canParse(url) ? new URL(url) : undefined;
  return parsed && /^https?:$/.test(parsed.protocol) ? parsed.host : undefined;
}

export function isHostAccepted(url: string): boolean {
  follow();
  const host = hostOf(url);
  return host !== undefined && accepted.has(host);
}

/** Calls `listener` whenever the accepted hosts change. */
export function watchHosts(listener: () => void): () => void {
  follow();
  listeners.add(listener);
  return () => listeners.delete(listener);
}

export const useHostAccepted = (url: string): boolean => useSyncExternalStore(watchHosts, () => isHostAccepted(url));

export async function acceptHost(url: string): Promise<void> {
  const host = hostOf(url);
  if (host) await transport.request("hosts.set", { host, accepted: true }).catch(showFailure);
}

/** The words of the button that accepts a URL's host. */
export const gateWords = (url: string) => ({
  label: `Load from ${hostOf(url) ?? "this address"}`,
  hint: `${url}\nLoading it tells that host the address. Later media from the host loads without asking.`,
});
