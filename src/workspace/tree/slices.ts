import { setImmediate } from "node:timers/promises";

const SLICE_MS = 5;

/** Long synchronous work that yields wherever it may be paused. */
export type Steps = Generator<void, void>;

/** Runs the steps a few milliseconds at a time, so that requests are answered in between. */
export async function runInSlices(steps: Steps, signal: AbortSignal): Promise<void> {
  while (!signal.aborted) {
    const until = performance.now() + SLICE_MS;
    while (performance.now() < until) if (steps.next().done) return;
    await setImmediate();
  }
  steps.return();
}
