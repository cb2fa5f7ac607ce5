import type { AgentSession } from "@earendil-works/pi-coding-agent";
import { amount, fits, tokensIn } from "./context-size.ts";
import { wordsOf } from "./transcript.ts";

/** Pi keeps this much of any context unused, which leaves a small model one token to answer in. */
const PI_MARGIN = 4_096;

interface Options {
  /** The server may cut a prompt that is too long, instead of refusing it. */
  cutsSilently: boolean;
  onSignOfLife(): void;
}

/** Stands between Pi and the provider, for replies and summaries alike. */
export function guardRequests({ agent }: AgentSession, { cutsSilently, onSignOfLife }: Options): void {
  const send = agent.streamFunction;
  agent.streamFunction = async (model, context, options) => {
    const { contextWindow } = model;
    // Pi knows these words: it summarises earlier messages, and tries once more.
    if (cutsSilently && !fits(tokensIn(context.messages), contextWindow))
      throw new Error(`The chat exceeds the context window of ${amount(contextWindow)} tokens`);
    const margin = Math.min(PI_MARGIN, Math.floor(contextWindow / 32));
    const stream = await send({ ...model, contextWindow: contextWindow + PI_MARGIN - margin }, context, {
      ...options,
      onProviderStreamEvent(...event) {
        onSignOfLife();
        return options?.onProviderStreamEvent?.(...event);
      },
    });
    // Pi marks a request for a summary in no other way.
    if (options?.cacheRetention === "none") {
      // Pi would put an empty summary in the place of the whole chat.
      const summary = await stream.result();
      if (summary.stopReason === "stop" && wordsOf(summary).trim() === "") throw new Error("The summary was empty");
    }
    return stream;
  };
}
