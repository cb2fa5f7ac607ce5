import { setImmediate } from "node:timers/promises";

const SLICE_MS = 5;

/** Long synchronous work that yields wherever it may be paused. */
export type Work = Generator<void, void>;

/** Gives whether there is more to do. */
export function runSlice(work: Work, ms = SLICE_MS): boolean {
  const until = performance.now() + ms;
  while (!work.next().done) if (performance.now() > until) return true;
  return false;
}

/** Runs the work a few milliseconds at a time, so that requests are answered in between. */
export async function runInSlices(work: Work, signal?: AbortSignal, slice: typeof runSlice = runSlice): Promise<void> {
  while (!signal?.aborted && slice(work)) await setImmediate();
  work.return();
}
