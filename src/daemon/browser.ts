import { once } from "node:events";
import type { DocumentPath } from "../model/document.ts";
import type { Host } from "../tools/dispatch.ts";
import type { Gate } from "./gate.ts";

/** The app's addresses, and the way to put one before the person. */
export function browserHost(gate: Gate, port: () => number, showInTab: (path: DocumentPath) => boolean) {
  const plainUrl = (path?: DocumentPath) =>
    `http://127.0.0.1:${port()}/${path ? `?doc=${encodeURIComponent(path)}` : ""}`;
  /** `worktree` is for the Changes view. */
  const signInUrl = (path?: DocumentPath, { worktree, isExposed }: { worktree?: string; isExposed?: boolean } = {}) =>
    `${plainUrl(path)}${worktree ? `&in=${encodeURIComponent(worktree)}` : ""}#ticket=${gate.issueTicket({ isExposed })}`;
  const openTab: Host["showInBrowser"] = async (path, { mayCarryTicket }) => {
    const opened = await openBrowser(signInUrl(path, { isExposed: true }));
    const signsIn = !opened && mayCarryTicket;
    return { opened, signsIn, url: signsIn ? signInUrl(path) : plainUrl(path) };
  };
  const showInBrowser: Host["showInBrowser"] = async (path, options) =>
    path && showInTab(path) ? { opened: true, url: plainUrl(path) } : openTab(path, options);
  return { plainUrl, signInUrl, openTab, showInBrowser };
}

export type BrowserHost = ReturnType<typeof browserHost>;

/** A launcher that finds no browser says so at once. One that still runs after this long has become the browser. */
const VERDICT_MS = 1500;

export const isUnderSsh = (): boolean => Boolean(process.env.SSH_CONNECTION || process.env.SSH_TTY);

function hasScreen(): boolean {
  const { BROWSER, DISPLAY, WAYLAND_DISPLAY, WSL_DISTRO_NAME } = process.env;
  if (isUnderSsh() || BROWSER === "none") return false;
  return process.platform !== "linux" || Boolean(BROWSER || DISPLAY || WAYLAND_DISPLAY || WSL_DISTRO_NAME);
}

/** Whether a browser took the URL. */
export async function openBrowser(url: string): Promise<boolean> {
  if (!hasScreen()) return false;
  const signal = AbortSignal.timeout(VERDICT_MS);
  try {
    const { default: open } = await import("open");
    const launcher = await open(url);
    launcher.ref();
    if (launcher.exitCode === null) await once(launcher, "exit", { signal }).finally(() => launcher.unref());
    return launcher.exitCode === 0;
  } catch {
    return signal.aborted;
  }
}
