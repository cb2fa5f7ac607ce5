import { once } from "node:events";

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
