// Loaded into the daemon. A timer cannot fire during a turn of the event loop, so the main thread's CPU between two of
// its ticks is how long a request would have waited on an idle machine.
import { writeFileSync } from "node:fs";
import { isMainThread } from "node:worker_threads";

/** Since the last reset. */
export interface Reading {
  longestMs: number;
  totalMs: number;
  peakMegabytes: number;
}

/** A turn this short is the timer's own. */
const IDLE_MS = 0.3;

function cpuMs(): number {
  const { user, system } = process.threadCpuUsage();
  return (user + system) / 1000;
}

if (isMainThread && process.argv.includes("--detached")) {
  let [last, longestMs, totalMs] = [cpuMs(), 0, 0];
  const tick = () => {
    const turn = cpuMs() - last;
    last += turn;
    longestMs = Math.max(longestMs, turn);
    if (turn > IDLE_MS) totalMs += turn;
  };
  setInterval(tick, 2);
  process.on("message", (message) => {
    tick();
    process.send?.({ longestMs, totalMs, peakMegabytes: process.resourceUsage().maxRSS / 1024 } satisfies Reading);
    if (message !== "reset") return;
    [longestMs, totalMs] = [0, 0];
    // Linux starts the peak afresh.
    writeFileSync("/proc/self/clear_refs", "5");
  });
}
