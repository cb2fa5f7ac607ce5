import { checked, Refusal, toFailure } from "../../model/errors.ts";
import { LIMITS } from "../../model/limits.ts";
import { type Question, question, type Reply } from "../../model/wire/conversation.ts";
import { onLines, parseObject } from "../body.ts";
import { describeFault } from "../lifecycle/log.ts";
import type { Uses } from "../services.ts";
import { type Exchange, hangUpOf } from "./exchange.ts";

/** `answerEarly` is for work that goes on after its caller has what it needs. */
type Answerer = (
  asked: Exclude<Question, { asks: "cancel" }>,
  signal: AbortSignal,
  answerEarly: (answer: unknown) => void,
) => Promise<unknown>;

/** The daemon's end of a `Line`. Each question is answered when it is done, whatever was asked before it. */
export function answerLines(daemon: Uses<"isServing" | "log">, exchange: Exchange, answer: Answerer): void {
  const { incoming, outgoing, url } = exchange;
  const unanswered = new Map<number, AbortController>();
  let lines = 0;

  function reply(said: Reply): void {
    if (!unanswered.has(said.to)) return;
    const json = JSON.stringify(said);
    unanswered.delete(said.to);
    // Left to itself, a response holds a write back until the work that follows it here is done.
    // Its own cork would send each chunk in four writes.
    incoming.socket.cork();
    outgoing.write(`${json}\n`);
    incoming.socket.uncork();
  }

  async function hear(line: string): Promise<void> {
    const to = ++lines;
    const work = new AbortController();
    unanswered.set(to, work);
    try {
      const asked = checked(url.pathname, question, parseObject(line));
      if (asked.asks === "cancel") {
        unanswered.get(asked.line)?.abort();
        reply({ to });
      } else if (!daemon.isServing()) reply({ to, isStopping: true });
      else reply({ to, answer: await answer(asked, work.signal, (early) => reply({ to, answer: early })) });
    } catch (error) {
      if (!unanswered.has(to) || !(error instanceof Refusal)) daemon.log(describeFault(error));
      reply({ to, failure: toFailure(error) });
    }
  }

  hangUpOf(exchange).addEventListener("abort", () => {
    for (const work of unanswered.values()) work.abort();
  });
  onLines(incoming, hear, LIMITS.requestBytes);
  outgoing.flushHeaders();
}
