import { setDefaultAutoSelectFamilyAttemptTimeout } from "node:net";
import { EnvHttpProxyAgent, install, setGlobalDispatcher } from "undici";

/** Node gives each address of a host 250 ms, which is less than a round trip on a slow link. */
const ATTEMPT_MS = 2_000;

/** Pi's command line does this for itself, but its library does not. A model on this machine is never proxied. */
export function setUpNetwork(env: NodeJS.ProcessEnv): void {
  setDefaultAutoSelectFamilyAttemptTimeout(ATTEMPT_MS);
  if (!(env.HTTP_PROXY || env.http_proxy || env.HTTPS_PROXY || env.https_proxy)) return;
  const direct = env.no_proxy ?? env.NO_PROXY ?? "";
  if (direct === "*") return;
  setGlobalDispatcher(new EnvHttpProxyAgent({ noProxy: `${direct},localhost,127.0.0.1,[::1]` }));
  // Node's own fetch is another version of undici, which may not understand this dispatcher.
  install();
}
