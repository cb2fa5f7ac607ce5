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
