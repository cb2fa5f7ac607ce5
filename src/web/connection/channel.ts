import { Refusal } from "../../model/errors.ts";
import { LIMITS } from "../../model/limits.ts";
import { browserSignal, type Signal } from "../../model/signal.ts";
import type { EventName, Events, Method, Params, Result, ServerMessage } from "../../model/wire/index.ts";
import type { ConnectionStatus } from "./transport.ts";

/** One open connection. */
export interface Line {
  send(text: string): void;
}

export interface LineEvents {
  opened(line: Line): void;
  received(text: string): void;
  /** Also for a line that never opened. */
  closed(why: "offline" | "signed-out"): void;
}

interface Waiting {
  method: Method;
  text: string;
  isEdit: boolean;
  resolve(result: unknown): void;
  reject(error: Refusal): void;
}

/** Requests that carry no `callId`, yet which the person would be sorry to lose. */
const EDITS: ReadonlySet<Method> = new Set([
  "conflict.keep",
  "queue.note",
  "queue.remove",
  "remark.close",
  "remark.reopen",
  "fence.set",
]);

const FIRST_RETRY_MS = 100;
const SLOWEST_RETRY_MS = 2000;

/** Requests and events over a line that may drop: whatever has no answer yet is sent again, in order. */
export class Channel {
  readonly #dial: (events: LineEvents) => void;
  readonly #onUnsent: (unsent: boolean) => void;
  readonly #waiting = new Map<number, Waiting>();
  readonly #listeners = new Map<EventName, Signal<[never]>>();
  readonly #statusChanged = browserSignal<[ConnectionStatus]>();
  readonly onStatus = this.#statusChanged.on;
  #status: ConnectionStatus = "connecting";
  #line: Line | undefined;
  #isDialling = false;
  #lastId = 0;
  #edits = 0;
  #retryMs = FIRST_RETRY_MS;
  #retry: ReturnType<typeof setTimeout> | undefined;

  constructor(dial: (events: LineEvents) => void, onUnsent: (unsent: boolean) => void) {
    this.#dial = dial;
    this.#onUnsent = onUnsent;
  }

  /** Dials now, unless a line is open or opening. */
  connect = (): void => {
    if (this.#line || this.#isDialling) return;
    clearTimeout(this.#retry);
    this.#isDialling = true;
    this.#dial({
      opened: (line) => {
        this.#isDialling = false;
        this.#line = line;
        this.#retryMs = FIRST_RETRY_MS;
        for (const [id, { method, text }] of this.#waiting) {
          // Subscriptions ended with the old line. Sent again, this would end one that is made on the new line.
          if (method === "document.close") this.#receive({ id });
          else line.send(text);
        }
        this.#setStatus("online");
      },
      received: (text) => this.#receive(JSON.parse(text)),
      closed: (why) => {
        this.#isDialling = false;
        this.#line = undefined;
        if (why === "offline") {
          this.#retry = setTimeout(this.connect, this.#retryMs);
          this.#retryMs = Math.min(this.#retryMs * 2, SLOWEST_RETRY_MS);
        }
        this.#setStatus(why);
      },
    });
  };

  request = <M extends Method>(method: M, params: Params<M>): Promise<Result<M>> =>
    new Promise((resolve, reject) => {
      const id = ++this.#lastId;
      const text = JSON.stringify({ id, method, params });
      // The daemon may hang up on such a message, and sending it again would then hold back all that follow it.
      if (text.length * 3 > LIMITS.requestBytes && new Blob([text]).size > LIMITS.requestBytes) {
        const limit = `${LIMITS.requestBytes / 2 ** 20} MB`;
        throw new Refusal("TOO_LARGE", `This edit is over the limit of ${limit}.`, "Make it in smaller parts.");
      }
      const isEdit = "callId" in params || EDITS.has(method);
      this.#waiting.set(id, { method, text, isEdit, resolve: resolve as Waiting["resolve"], reject });
      if (isEdit && this.#edits++ === 0) this.#onUnsent(true);
      this.#line?.send(text);
    });

  on = <E extends EventName>(event: E, listener: (data: Events[E]) => void): (() => void) => {
    const signal = this.#listeners.get(event) ?? browserSignal();
    this.#listeners.set(event, signal);
    return signal.on(listener);
  };

  status = (): ConnectionStatus => this.#status;

  #setStatus(status: ConnectionStatus): void {
    if (status === this.#status) return;
    this.#status = status;
    this.#statusChanged.emit(status);
  }

  #receive(message: ServerMessage): void {
    if ("event" in message) {
      this.#listeners.get(message.event)?.emit(message.data as never);
      return;
    }
    const waiting = this.#waiting.get(message.id);
    if (!waiting) return;
    this.#waiting.delete(message.id);
    if (waiting.isEdit && --this.#edits === 0) this.#onUnsent(false);
    if ("error" in message) waiting.reject(Refusal.from(message.error));
    else waiting.resolve(message.result);
  }
}
