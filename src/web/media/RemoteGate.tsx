import type { ReactNode } from "react";
import { acceptHost, gateWords, useHostAccepted } from "./hosts.ts";
import "./media.css";

/** Shows its children only once the person has accepted the URL's host (A5). */
export function RemoteGate({ url, children }: { url: string; children?: ReactNode }) {
  if (useHostAccepted(url)) return children;
  const { label, hint } = gateWords(url);
  return (
    <button type="button" className="media-notice nodrag" title={hint} onClick={() => acceptHost(url)}>
      {label}
    </button>
  );
}
