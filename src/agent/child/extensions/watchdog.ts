import { Worker } from "node:worker_threads";

// Windows keeps the id of a parent that has died, so the parent is asked after as well.
const WATCH = `
  setInterval(() => {
    try {
      if (process.ppid === ${process.ppid} && process.kill(${process.ppid}, 0)) return;
    } catch {}
    process.kill(process.pid, "SIGKILL");
  }, 1000);
`;

/** An extension that spins never hears the daemon go, and a daemon that was killed cannot end it. Another thread can. */
export function dieWithParent(): void {
  new Worker(WATCH, { eval: true }).unref();
}
