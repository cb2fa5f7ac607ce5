import { EnvHttpProxyAgent, install, setGlobalDispatcher } from "undici";

/** Pi's command line does this for itself, but its library does not. A model on this machine is never proxied. */
export function honourProxySettings(env = process.env): void {
  if (!(env.HTTP_PROXY || env.http_proxy || env.HTTPS_PROXY || env.https_proxy)) return;
  const direct = env.no_proxy ?? env.NO_PROXY ?? "";
  if (direct === "*") return;
  setGlobalDispatcher(new EnvHttpProxyAgent({ noProxy: `${direct},localhost,127.0.0.1,[::1]` }));
  // Node's own fetch is another version of undici, which may not understand this dispatcher.
  install();
}
