import { onTestFinished, vi } from "vitest";

export const rowsOf = (count) => Array.from({ length: count }, (_, index) => `Row ${index} is open.\n`).join("");
export const closing = (count) =>
  Array.from({ length: count }, (_, index) => ({ old: `Row ${index} is open`, new: `Row ${index} is done` }));

/** Makes work in slices pause wherever it may, however quick it is, and runs `meanwhile` in each pause until it gives true. */
export function inPauses(meanwhile) {
  let time = performance.now();
  const clock = vi.spyOn(performance, "now").mockImplementation(() => (time += 1000));
  // It must not go back, or the watcher would wait minutes for a batch that it began meanwhile.
  const runOn = (since = process.uptime()) => clock.mockImplementation(() => time + 1000 * (process.uptime() - since));
  const pause = (nth) => {
    if (meanwhile(nth)) runOn();
    else next = setImmediate(pause, nth + 1);
  };
  let next = setImmediate(pause, 1);
  onTestFinished(() => {
    clock.mockRestore();
    clearImmediate(next);
  });
}

export const inPause = (wanted, meanwhile) =>
  inPauses((nth) => {
    if (nth === wanted) meanwhile();
    return nth === wanted;
  });
export const inFirstPause = (meanwhile) => inPause(1, meanwhile);
