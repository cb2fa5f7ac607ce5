import { batchLength } from "../../model/wire/view.ts";

/** Messages for a reader that can only poll. Each is kept until a later poll shows that it arrived. */
export class Mailbox {
  /** Characters not yet known to have arrived. */
  backlog = 0;
  private messages: string[] = [];
  private delivered = 0;
  /** Ends the wait of a poll. */
  wake = () => {};

  put(message: string): void {
    this.messages.push(message);
    this.backlog += message.length;
    this.wake();
  }

  /** The messages after the first `seen`, as many as one answer may hold. With none, it waits up to `waitMs` for one. */
  async take(seen: number, waitMs: number): Promise<string[]> {
    for (const arrived of this.messages.splice(0, seen - this.delivered)) {
      this.backlog -= arrived.length;
      this.delivered++;
    }
    if (this.messages.length === 0) {
      const { promise, resolve } = Promise.withResolvers<void>();
      const timer = setTimeout(resolve, waitMs);
      this.wake = resolve;
      await promise.finally(() => clearTimeout(timer));
    }
    return this.messages.slice(0, batchLength(this.messages));
  }
}
