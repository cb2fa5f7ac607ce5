import { create } from "zustand";
import { IS_EMBEDDED, transport, whenOnline } from "../connection/transport.ts";
import { showFailure } from "../ui/toast.ts";
import { isHostPermitted, permitOnly } from "./host-policy.ts";

/** Undefined until the daemon has answered. */
const useHosts = create<{ accepted?: Set<string> }>(() => ({}));
let following = false;

function setHosts(hosts: string[]): void {
  if (!IS_EMBEDDED) permitOnly(hosts);
  useHosts.setState({ accepted: new Set(hosts) });
}

export function followHosts(): void {
  if (following) return;
  following = true;
  transport.on("hosts.changed", ({ hosts }) => setHosts(hosts));
  // Without an answer no host is accepted, which is the safe side.
  whenOnline(() => transport.request("hosts.list", {}).then(setHosts, () => setHosts([])));
}

/** No content may be shown before this. */
export const useHostsEnforced = (): boolean => useHosts(({ accepted }) => accepted !== undefined);

/** The host that an http(s) URL would be fetched from. */
export function hostOf(url: string): string | undefined {
  const parsed = URL.parse(url);
  return parsed && /^https?:$/.test(parsed.protocol) ? parsed.host : undefined;
}

export const acceptedHosts = (): string[] => [...(useHosts.getState().accepted ?? [])];

/** Its host was accepted after this tab had set its policy, so only another document can fetch it. */
export function isNewlyAccepted(url: string): boolean {
  const host = hostOf(url) ?? "";
  return !isHostPermitted(host) && acceptedHosts().includes(host);
}

export const isAnimation = (url: string): boolean => /\.(gif|apng)$/i.test(URL.parse(url)?.pathname ?? "");

export function isHostAccepted(url: string): boolean {
  followHosts();
  const host = hostOf(url);
  return host !== undefined && useHosts.getState().accepted?.has(host) === true;
}

/** Calls `listener` whenever the accepted hosts change. */
export function watchHosts(listener: () => void): () => void {
  followHosts();
  return useHosts.subscribe(listener);
}

export const useHostAccepted = (url: string): boolean => useHosts(() => isHostAccepted(url));

export async function acceptHostName(host: string): Promise<void> {
  await transport.request("hosts.set", { host, accepted: true });
}

export const acceptHost = (url: string): Promise<void> => acceptHostName(hostOf(url) ?? url).catch(showFailure);

/** The words of the button that accepts a URL's host. */
export const gateWords = (url: string) => ({
  label: `Load from ${hostOf(url) ?? "this address"}`,
  hint: `${url}\nLoading it tells that host the address. Later media from the host loads without asking.`,
});
