import { setImmediate } from "node:timers/promises";
import type { Work } from "../model/work.ts";

const SLICE_MS = 5;

export type { Work };

/** Work on a shorter text takes a few milliseconds, and is not worth a pause. */
export const LARGE_TEXT = 100_000;

/** Gives whether there is more to do. */
export function runSlice(work: Work<unknown>, ms = SLICE_MS): boolean {
  const until = performance.now() + ms;
  while (!work.next().done) if (performance.now() > until) return true;
  return false;
}

/** For work with a result. What fits in one slice is done before this returns. */
export async function inSlices<Result>(work: Work<Result>): Promise<Result> {
  let result: Result | undefined;
  await runInSlices(
    (function* () {
      result = yield* work;
    })(),
  );
  return result as Result;
}

/** A call that handles only a few things is not paused, and so keeps its place among the caller's others. */
export const FEW = 8;

export function* mapping<Item, Result>(items: Item[], each: (item: Item, index: number) => Result): Work<Result[]> {
  const results: Result[] = [];
  for (const item of items) {
    if (items.length > FEW) yield;
    results.push(each(item, results.length));
  }
  return results;
}

/** An immediate that a request sets runs before the next request is read, so a first pause takes two. */
async function pause(isFirst: boolean): Promise<void> {
  await setImmediate();
  if (isFirst) await setImmediate();
}

/** For a loop over these items that awaits things of its own. Each round awaits what this gives. */
export function pacing(items: unknown[]): () => Promise<void> {
  let [since, pauses] = [performance.now(), 0];
  return async () => {
    if (items.length <= FEW || performance.now() - since < SLICE_MS) return;
    await pause(pauses++ === 0);
    since = performance.now();
  };
}

/** Runs the work a few milliseconds at a time, so that requests are answered in between. */
export async function runInSlices(
  work: Work<unknown>,
  signal?: AbortSignal,
  slice: typeof runSlice = runSlice,
): Promise<void> {
  for (let pauses = 0; !signal?.aborted && slice(work); pauses++) await pause(pauses === 0);
  work.return(undefined);
}
