import type { ClientRequest } from "node:http";
import { Refusal } from "../../model/errors.ts";
import type { Question, Reply } from "../../model/wire/conversation.ts";
import { onLines } from "../body.ts";
import { open, Unreachable } from "./http.ts";

/**
 * One request that stays open, and carries a line of JSON each way for each tool call and hook. A request for each would
 * cost the two processes a millisecond, which is as much as most of them take.
 */
export class Line {
  /** Whether it takes new questions. */
  isOpen = true;
  readonly #request: ClientRequest;
  readonly #waiting = new Map<number, PromiseWithResolvers<unknown>>();
  #lines = 0;

  constructor(port: number, token: string) {
    this.#request = open(port, { path: "/api/conversation/line", token })
      .on("error", (error) => this.#close(error.message))
      .on("close", () => this.#close("it hung up"))
      .on("response", (response) => {
        if (response.statusCode !== 200) return this.#close(`it answered with status ${response.statusCode}`);
        onLines(response, (line) => this.#hear(JSON.parse(line)));
      });
  }

  /** `signal` has the daemon give the work up. */
  ask(json: string, signal: AbortSignal): Promise<unknown> {
    const answer = Promise.withResolvers();
    const line = this.#send(json);
    const cancel = () => {
      if (this.#waiting.has(line)) this.#send(JSON.stringify({ asks: "cancel", line } satisfies Question));
      answer.reject(signal.reason);
    };
    this.#waiting.set(line, answer);
    signal.addEventListener("abort", cancel);
    return answer.promise.finally(() => {
      this.#waiting.delete(line);
      signal.removeEventListener("abort", cancel);
    });
  }

  #send(json: string): number {
    this.#request.write(`${json}\n`);
    return ++this.#lines;
  }

  #hear({ to, answer, failure, isStopping }: Reply): void {
    const waiting = this.#waiting.get(to);
    if (isStopping) {
      // It stays connected, since a call that waits for the person is still to be told.
      this.isOpen = false;
      waiting?.reject(new Unreachable("it is stopping"));
    } else if (failure) waiting?.reject(Refusal.from(failure));
    else waiting?.resolve(answer);
  }

  #close(cause: string): void {
    this.isOpen = false;
    this.#request.destroy();
    for (const { reject } of this.#waiting.values()) reject(new Unreachable(cause));
    this.#waiting.clear();
  }
}
