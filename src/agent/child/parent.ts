import { Worker } from "node:worker_threads";
import { type Answers, type Calls, Channel } from "../channel.ts";

/** Connects a child to the daemon, and ends it when the daemon goes away. */
export function connectToParent<Remote extends Calls<Remote>, Local extends Calls<Local>>(
  answers: Answers<Local>,
  beforeExit?: () => Promise<void>,
): Channel<Remote, Local> {
  // A send fails only when the daemon is gone, and `disconnect` deals with that.
  const channel = new Channel<Remote, Local>((packet) => process.send?.(packet, undefined, {}, () => {}), answers);
  const exitNow = process.exit;
  const exit = () => Promise.resolve(beforeExit?.()).finally(() => exitNow(0));
  process.on("message", (message) => channel.receive(message));
  process.on("disconnect", exit);
  if (!process.connected) void exit();
  return channel;
}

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
