import type { ClientRequest } from "node:http";
import { type Failure, Refusal } from "../../model/errors.ts";
import { onLines } from "../body.ts";
import { open, Unreachable } from "./http.ts";

/**
 * One request that stays open, and carries a line of JSON each way for each question. A request for each would cost the
 * two processes a millisecond, which a hook cannot spare.
 */
export class Line {
  isOpen = true;
  readonly #request: ClientRequest;
  readonly #waiting = new Map<number, PromiseWithResolvers<unknown>>();
  #asked = 0;

  constructor(port: number, path: string, token: string) {
    this.#request = open(port, { path, token })
      .on("error", (error) => this.#close(error.message))
      .on("close", () => this.#close("it hung up"))
      .on("response", (response) => {
        if (response.statusCode !== 200) return this.#close(`it answered with status ${response.statusCode}`);
        onLines(response, (line) => this.#hear(line));
      });
  }

  ask(json: string): Promise<unknown> {
    const answer = Promise.withResolvers();
    this.#waiting.set(++this.#asked, answer);
    this.#request.write(`${json}\n`);
    return answer.promise;
  }

  #hear(line: string): void {
    const { to, answer, failure }: { to: number; answer?: unknown; failure?: Failure } = JSON.parse(line);
    if (failure) this.#waiting.get(to)?.reject(Refusal.from(failure));
    else this.#waiting.get(to)?.resolve(answer);
    this.#waiting.delete(to);
  }

  #close(cause: string): void {
    this.isOpen = false;
    this.#request.destroy();
    for (const { reject } of this.#waiting.values()) reject(new Unreachable(cause));
    this.#waiting.clear();
  }
}
