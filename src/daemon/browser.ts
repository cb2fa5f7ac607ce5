import { once } from "node:events";
import type { DocumentPath } from "../model/document.ts";
import type { Host } from "../tools/dispatch.ts";
import type { Gate } from "./gate.ts";

/** The app's addresses, and the way to put one before the person. */
export class BrowserHost implements Host {
  private readonly gate: Gate;
  private readonly port: () => number;

  constructor(gate: Gate, port: () => number) {
    this.gate = gate;
    this.port = port;
  }

  plainUrl(path?: DocumentPath): string {
    return `http://127.0.0.1:${this.port()}/${path ? `?doc=${encodeURIComponent(path)}` : ""}`;
  }

  signInUrl(path?: DocumentPath): string {
    return `${this.plainUrl(path)}#ticket=${this.gate.issueTicket()}`;
  }

  async showInBrowser(path: DocumentPath | undefined, { mayCarryTicket }: { mayCarryTicket: boolean }) {
    const opened = await openBrowser(this.signInUrl(path));
    const signsIn = !opened && mayCarryTicket;
    return { opened, signsIn, url: signsIn ? this.signInUrl(path) : this.plainUrl(path) };
  }
}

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
