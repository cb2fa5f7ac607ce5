import { create } from "zustand";
import { tell, transport, whenOnline } from "../connection/transport.ts";

const useHosts = create(() => ({ accepted: new Set<string>() }));
let following = false;

function follow(): void {
  if (following) return;
  following = true;
  const setHosts = (hosts: string[]) => useHosts.setState({ accepted: new Set(hosts) });
  transport.on("hosts.changed", ({ hosts }) => setHosts(hosts));
  // Without an answer no host is accepted, which is the safe side.
  whenOnline(() => transport.request("hosts.list", {}).then(setHosts, () => setHosts([])));
}

/** The host that an http(s) URL would be fetched from. */
export function hostOf(url: string): string | undefined {
  const parsed = URL.parse(url);
  return parsed && /^https?:$/.test(parsed.protocol) ? parsed.host : undefined;
}

export function isHostAccepted(url: string): boolean {
  follow();
  const host = hostOf(url);
  return host !== undefined && useHosts.getState().accepted.has(host);
}

/** Calls `listener` whenever the accepted hosts change. */
export function watchHosts(listener: () => void): () => void {
  follow();
  return useHosts.subscribe(listener);
}

export const useHostAccepted = (url: string): boolean => useHosts(() => isHostAccepted(url));

export async function acceptHost(url: string): Promise<void> {
  const host = hostOf(url);
  if (host) await tell("hosts.set", { host, accepted: true });
}

/** The words of the button that accepts a URL's host. */
export const gateWords = (url: string) => ({
  label: `Load from ${hostOf(url) ?? "this address"}`,
  hint: `${url}\nLoading it tells that host the address. Later media from the host loads without asking.`,
});
