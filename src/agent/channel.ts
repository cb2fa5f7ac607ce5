import { type Failure, Refusal, toFailure } from "../model/errors.ts";

/** One side's calls, each written as a function from its parameters to its result. */
export type Calls<T> = { [Name in keyof T]: (params: never) => unknown };

export type Answers<T extends Calls<T>> = {
  [Name in keyof T]: (params: Parameters<T[Name]>[0]) => ReturnType<T[Name]> | Promise<ReturnType<T[Name]>>;
};

type Packet = { id?: number; method: string; params: unknown } | { id: number; result?: unknown; error?: Failure };

/** Typed calls in both directions between a process and its child. Calls start in the order in which they were made. */
export class Channel<Remote extends Calls<Remote>, Local extends Calls<Local>> {
  readonly #send: (packet: Packet) => void;
  readonly #answers: Answers<Local>;
  readonly #waiting = new Map<number, PromiseWithResolvers<unknown>>();
  #lastId = 0;

  constructor(send: (packet: object) => void, answers: Answers<Local>) {
    this.#send = send;
    this.#answers = answers;
  }

  call<Name extends keyof Remote & string>(method: Name, params: Parameters<Remote[Name]>[0]) {
    const id = ++this.#lastId;
    const waiter = Promise.withResolvers<unknown>();
    this.#send({ id, method, params });
    this.#waiting.set(id, waiter);
    return waiter.promise as Promise<ReturnType<Remote[Name]>>;
  }

  /** A call whose outcome nobody waits for. */
  tell<Name extends keyof Remote & string>(method: Name, params: Parameters<Remote[Name]>[0]): void {
    this.#send({ method, params });
  }

  receive(message: unknown): void {
    if (typeof message !== "object" || message === null) return;
    const packet = message as Packet;
    if ("method" in packet) return void this.#answer(packet);
    const waiter = this.#waiting.get(packet.id);
    this.#waiting.delete(packet.id);
    if (packet.error) waiter?.reject(Refusal.from(packet.error));
    else waiter?.resolve(packet.result);
  }

  /** The other side is gone, so no answer will come. */
  failAll(error: Error): void {
    for (const waiter of this.#waiting.values()) waiter.reject(error);
    this.#waiting.clear();
  }

  async #answer({ id, method, params }: Extract<Packet, { method: string }>): Promise<void> {
    try {
      const result = await this.#answers[method as keyof Local](params as never);
      if (id !== undefined) this.#send({ id, result });
    } catch (error) {
      if (id !== undefined) this.#send({ id, error: toFailure(error) });
      else console.error(error);
    }
  }
}
