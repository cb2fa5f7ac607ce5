import type { PageSession } from "../../model/page/session.ts";
import { stopAll } from "../connection/transport.ts";

const PAUSE_MS = 250;
const LONGEST_WAIT_MS = 1500;
const RETRY_MS = 3000;

/** Saves after a pause in the typing, now and then during it, when the tab is left, and again after a failure. */
export function autosave(session: PageSession): () => void {
  let timer: ReturnType<typeof setTimeout> | undefined;
  let deadline: number | undefined;

  function save(): void {
    clearTimeout(timer);
    timer = deadline = undefined;
    if (session.state.unsaved) void session.save();
  }

  const stop = session.listen(({ origin }) => {
    if (origin) {
      deadline ??= performance.now() + LONGEST_WAIT_MS;
      clearTimeout(timer);
      timer = setTimeout(save, Math.min(PAUSE_MS, deadline - performance.now()));
    } else if (session.state.failure && timer === undefined) timer = setTimeout(save, RETRY_MS);
  });
  const listening = new AbortController();
  for (const name of ["blur", "pagehide", "visibilitychange"])
    window.addEventListener(name, save, { signal: listening.signal });

  return stopAll(
    stop,
    () => listening.abort(),
    () => clearTimeout(timer),
  );
}
