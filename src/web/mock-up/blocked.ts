import { isPlainHost, sharesPort } from "../../model/hosts.ts";
import { tell } from "../connection/transport.ts";
import { followLink } from "../markdown/links.ts";
import { grantFile } from "../media/references.ts";
import { showFailure } from "../ui/toast.ts";
import type { Rendering, Stopped } from "./sandbox.ts";
import { isLocal } from "./urls.ts";

/** One thing that a mock-up was not let do, with the way to allow it if there is one. */
export interface Blocked {
  text: string;
  action?: { label: string; hint: string; run(): unknown };
}

const SCRIPTS_HINT =
  "They can read this file and the files that it is given, and reach the hosts that you accept. " +
  "Only a current Chrome or Edge keeps a hostile script from signalling to other hosts too.";

function scripts({ path, hasScripts, scriptFiles, allowed }: Rendering): Blocked[] {
  const lacking = scriptFiles.filter((file) => !allowed?.includes(file));
  if (!hasScripts || (allowed && lacking.length === 0)) return [];
  const names = lacking.join(", ");
  const text = allowed
    ? `It asks to read and run ${names}.`
    : `Its scripts are off.${names && ` They include ${names}.`}`;
  const run = () => tell("scripts.set", { path, files: scriptFiles });
  return [{ text, action: { label: "Allow scripts", hint: SCRIPTS_HINT, run } }];
}

function request(url: string, { hosts }: Rendering): Blocked[] {
  const { protocol = "", host = "", pathname = "" } = URL.parse(url, location.href) ?? {};
  if (!/^(http|ws)s?:$/.test(protocol) || hosts.includes(host)) return [];
  if (host === location.host || sharesPort(host, location.host))
    return [{ text: `It asked for ${pathname.slice(1, 80)} as it ran. A mock-up cannot fetch files.` }];
  const hint = "Every mock-up can then load from that host and send to it, and pages show its media.";
  const action = { label: `Allow ${host}`, hint, run: () => tell("hosts.set", { host, accepted: true }) };
  return [{ text: `It was kept from ${host}.`, action: isPlainHost(host) ? action : undefined }];
}

function link(url: string, { path }: Rendering): Blocked {
  const { protocol = "", host = "", href = "" } = URL.parse(url, location.href) ?? {};
  const isWeb = /^https?:$/.test(protocol) && !sharesPort(host, location.host);
  const hint = isWeb ? `Opens ${href.slice(0, 300)} in a tab of its own, outside the sandbox` : "Opens that file";
  const run = () => (isWeb ? window.open(href, "_blank", "noopener,noreferrer") : followLink(path, url, "web"));
  return {
    text: `A link to ${isWeb ? host : url.slice(0, 80)} was not followed.`,
    action: isWeb || isLocal(url) ? { label: "Open it", hint, run } : undefined,
  };
}

const FRAMES = { text: "Frames inside a mock-up are not shown." };
const FORM = { text: "A form was not sent." };

function attempt(stopped: Stopped, rendering: Rendering): Blocked[] {
  if (stopped.type === "said")
    return [
      {
        text: stopped.isQuestion
          ? `Its question “${stopped.text}” was cancelled.`
          : `It tried to show the message “${stopped.text}”.`,
      },
    ];
  const { url } = stopped;
  if (stopped.type === "stopped")
    return [stopped.what === "link" ? link(url, rendering) : stopped.what === "form" ? FORM : FRAMES];
  if (stopped.type === "left") {
    const host = URL.parse(url)?.host;
    return host && host !== location.host ? [{ text: `It tried to go to ${host}.` }] : [];
  }
  if (stopped.directive === "worker-src") return [{ text: "A mock-up cannot start a worker." }];
  if (stopped.directive === "form-action") return [FORM];
  if (/^(frame|object)-src$/.test(stopped.directive)) return [FRAMES];
  return URL.canParse(url) ? request(url, rendering) : [];
}

/** What can be allowed comes first. */
export function blockedIn(rendering: Rendering, stopped: Stopped[]): Blocked[] {
  const files = Array.from(rendering.files.withheld.values(), ({ url, why, toGrant }): Blocked => {
    const text = `${url.slice(0, 80)} was left out. ${why}`;
    if (!toGrant) return { text };
    const run = () => grantFile(toGrant).catch(showFailure);
    return { text, action: { label: "Show this file", hint: "Lets the app show this one file", run } };
  });
  const all: Blocked[] = [
    ...scripts(rendering),
    ...rendering.scriptUrls.flatMap((url) => request(url, rendering)),
    ...stopped.flatMap((each) => attempt(each, rendering)),
    ...files,
    ...(rendering.hasFrames ? [FRAMES] : []),
  ];
  const distinct = new Map(all.map((each) => [each.text, each]));
  return [...distinct.values()].sort((a, b) => Number(!a.action) - Number(!b.action));
}
