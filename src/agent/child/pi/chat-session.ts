import { isContextOverflow } from "@earendil-works/pi-ai";
import type { AgentSession, AgentSessionEvent, ToolDefinition } from "@earendil-works/pi-coding-agent";
import { Refusal, toFailure } from "../../../model/errors.ts";
import { failedResult, textOf } from "../../../model/tool.ts";
import type { Diagnostics } from "../../../model/wire/drawer.ts";
import type { Channel } from "../../channel.ts";
import type {
  AgentCalls,
  CallsFromAgent,
  Content,
  RunEvent,
  RunOutcome,
  SessionSetup,
  ToolSpec,
} from "../../protocol.ts";
import { excessOf } from "./context-size.ts";
import { InlineThinking } from "./inline-thinking.ts";
import { createLockedSession, type SessionFolders } from "./locked-session.ts";
import { asServed, type Models, secretsOf, type UsableModel } from "./models.ts";
import { explainProviderError, withoutSecrets } from "./provider-errors.ts";
import { guardRequests } from "./requests.ts";
import { closeLastRun, isReply } from "./transcript.ts";

const ALIVE_MS = 1_000;
const FULL_WITHIN = 16;
const MAY_BE_CUT = "That filled the model's context, so the server may have left part of it out.";

interface Surroundings extends SessionFolders {
  parent: Channel<CallsFromAgent, AgentCalls>;
  models: Promise<Models>;
}

interface Run {
  id: string;
  signal: AbortSignal;
  /** The arguments of calls that Pi has begun but not yet handed to us, by call id. */
  unexecuted: Map<string, unknown>;
  report(event: RunEvent): void;
  reply: InlineThinking;
  outcome: RunOutcome;
  aliveAt: number;
}

/** One chat's Pi session, and the translation of its events for the daemon. */
export class ChatSession {
  readonly #surroundings: Surroundings;
  #open?: { session: AgentSession; key: string };
  #run?: Run;
  #previous: Promise<unknown> = Promise.resolve();
  #secrets: string[] = [];
  /** The last that was given, so that a chat does not repeat it with each message. */
  #caveat?: string;
  #lastRequest?: { url: string; payload: unknown };

  constructor(surroundings: Surroundings) {
    this.#surroundings = surroundings;
  }

  get lastRequest(): Diagnostics["request"] {
    if (!this.#lastRequest) return undefined;
    const { url, payload } = this.#lastRequest;
    return { url: this.#redact(url), body: this.#redact(JSON.stringify(payload, null, 2)) };
  }

  /** The daemon counts a stopped run as over at once, so the next may arrive while Pi is still winding it down. */
  run(id: string, signal: AbortSignal, setup: SessionSetup, message?: Content): Promise<RunOutcome> {
    const outcome = this.#previous.then(async () => {
      const report = (event: RunEvent) => this.#surroundings.parent.tell("event", { run: id, event });
      const reply = new InlineThinking((kind, text) => report({ type: "text", kind, text }));
      const run: Run = { id, signal, unexecuted: new Map(), report, reply, outcome: {}, aliveAt: 0 };
      this.#run = run;
      try {
        await this.#drive(run, setup, message);
        return run.outcome;
      } catch (error) {
        const said = this.#redact(toFailure(error).message);
        return { failure: error instanceof Refusal ? said : message ? explainProviderError(said) : notCompacted(said) };
      } finally {
        this.#run = undefined;
      }
    });
    this.#previous = outcome;
    return outcome;
  }

  async close(): Promise<void> {
    await this.#previous;
    this.#open?.session.dispose();
  }

  async #drive(run: Run, setup: SessionSetup, message?: Content): Promise<void> {
    const usable = await asServed(await (await this.#surroundings.models).find(setup.model), run.signal);
    const session = await this.#sessionFor(setup, usable);
    this.#secrets = await secretsOf(usable);
    if (run.signal.aborted) return;
    if (usable.caveat && usable.caveat !== this.#caveat) run.report({ type: "warning", text: usable.caveat });
    this.#caveat = usable.caveat;
    const excess =
      message && excessOf("With what it carries, this message", message, setup, usable.model.contextWindow);
    if (excess) {
      run.outcome = { failure: `${excess} Shorten it, attach less, or pick a larger model.`, isTooLarge: true };
      return;
    }
    closeLastRun(session);
    session.setAutoRetryEnabled(true);
    const abort = () => {
      session.clearQueue();
      session.abortCompaction();
      void session.abort();
    };
    run.signal.addEventListener("abort", abort);
    try {
      if (!message) return void (await session.compact());
      const { text, images } = split(message);
      await session.prompt(text, { images, expandPromptTemplates: false });
    } finally {
      run.signal.removeEventListener("abort", abort);
      session.clearQueue();
    }
  }

  async #sessionFor(setup: SessionSetup, usable: UsableModel): Promise<AgentSession> {
    const key = JSON.stringify([setup, usable.model]);
    if (this.#open?.key === key && this.#open.session.modelRuntime === usable.runtime) return this.#open.session;
    this.#open?.session.dispose();
    this.#open = undefined;
    const tools = setup.tools.map((tool) => this.#forwarded(setup, tool, usable.model.contextWindow));
    const session = await createLockedSession({ ...this.#surroundings, ...setup, ...usable, tools });
    session.subscribe((event) => this.#run && this.#translate(this.#run, event));
    guardRequests(session, { cutsSilently: usable.server !== undefined, onSignOfLife: () => this.#reportLife() });

    session.agent.onPayload = async (payload) => {
      // Pi cannot abort a prompt that it is still preparing, so a very early Stop is applied here.
      if (this.#run?.signal.aborted) void session.abort();
      // A token may have been renewed since the run began.
      this.#secrets = await secretsOf(usable);
      this.#lastRequest = { url: usable.model.baseUrl, payload };
      return undefined;
    };

    const finishTurn = session.agent.finishTurn;
    session.agent.finishTurn = async (turn, signal) => {
      const decision = await finishTurn?.(turn, signal);
      if (!this.#run) return decision ?? undefined;
      const { parent } = this.#surroundings;
      const run = this.#run.id;
      if (turn.message.errorMessage !== undefined) {
        session.setAutoRetryEnabled(await parent.call("mayRetry", { run }));
        return decision ?? undefined;
      }
      const { end, messages } = await parent.call("nextTurn", { run, wantsMore: turn.toolResults.length > 0 });
      for (const { text, images } of messages.map(split)) await session.steer(text, images);
      return end ? { action: "end" } : (decision ?? undefined);
    };

    this.#open = { session, key };
    return session;
  }

  /** The daemon runs every tool, and answers at once when the run is stopped. */
  #forwarded(setup: SessionSetup, { name, description, parameters }: ToolSpec, window: number): ToolDefinition {
    const { chat } = setup;
    return {
      name,
      label: name,
      description,
      parameters,
      // A read that follows a write in the same reply must see it.
      executionMode: "sequential",
      execute: async (callId, args) => {
        this.#run?.unexecuted.delete(callId);
        const outcome = await this.#surroundings.parent.call("tool", { chat, run: this.#run?.id ?? "", name, args });
        const excess = excessOf("The call was made, but its result", outcome.content, setup, window);
        const refusal = excess && failedResult({ code: "TOO_LARGE", message: `${excess} Ask for a smaller part.` });
        return { ...(refusal || outcome), details: undefined };
      },
    };
  }

  /** A tool call or a summary that is being written shows nothing, and must not be taken for silence. */
  #reportLife(): void {
    if (!this.#run || Date.now() - this.#run.aliveAt < ALIVE_MS) return;
    this.#run.aliveAt = Date.now();
    this.#run.report({ type: "alive" });
  }

  #translate(run: Run, event: AgentSessionEvent): void {
    const { report } = run;
    switch (event.type) {
      case "turn_start":
        report({ type: "status", status: "working" });
        break;
      case "auto_retry_start":
        report({ type: "discarded" });
        report({ type: "status", status: "retrying" });
        break;
      case "compaction_start":
        report({ type: "status", status: "compacting" });
        break;
      case "compaction_end":
        if (event.willRetry) report({ type: "discarded" });
        if (event.result) report({ type: "compacted", dollars: event.result.usage?.cost.total ?? 0 });
        // A compaction that was asked for throws instead.
        else if (event.errorMessage && event.reason !== "manual")
          report({ type: "warning", text: notCompacted(this.#redact(event.errorMessage)) });
        break;
      case "message_update": {
        // The event also holds the whole message so far, which would make a long answer quadratic on the wire.
        const update = event.assistantMessageEvent;
        this.#reportLife();
        if (update.type === "text_delta") run.reply.write(update.delta);
        if (update.type === "thinking_delta") report({ type: "text", kind: "thinking", text: update.delta });
        break;
      }
      case "message_end": {
        const { message } = event;
        if (message.role !== "assistant") break;
        run.reply.end();
        // Changed in place, because Pi writes this very object to the transcript next (A6).
        if (message.errorMessage) message.errorMessage = this.#redact(message.errorMessage);
        const failure = message.stopReason === "error" ? (message.errorMessage ?? "The request failed") : undefined;
        run.outcome = failure ? { failure: explainProviderError(failure), isTooLarge: isContextOverflow(message) } : {};
        const whole = message.stopReason === "length" ? "truncated" : "whole";
        const ending = failure ? "failed" : isReply(message) ? whole : "empty";
        report({ type: "replied", dollars: message.usage.cost.total, ending });
        // Numbers and code take more tokens than our estimate, and a server that cuts a prompt counts what it kept.
        const free =
          (this.#open?.session.model?.contextWindow ?? Infinity) - message.usage.input - message.usage.cacheRead;
        if (free >= 0 && free < FULL_WITHIN) report({ type: "warning", text: MAY_BE_CUT });
        break;
      }
      case "tool_execution_start":
        run.unexecuted.set(event.toolCallId, event.args);
        break;
      case "tool_execution_end": {
        if (!run.unexecuted.has(event.toolCallId)) break;
        const args = run.unexecuted.get(event.toolCallId);
        run.unexecuted.delete(event.toolCallId);
        // Pi ends its reason with the arguments, which travel here as data.
        const reason = textOf(event.result).replace(/\s+Received arguments:.*/s, "");
        report({ type: "rejected", name: event.toolName, args, reason });
        break;
      }
    }
  }

  #redact(text: string): string {
    return withoutSecrets(text, this.#secrets);
  }
}

function notCompacted(said: string): string {
  if (/^(Nothing to compact|Already compacted)/.test(said)) return "There is not enough to summarise yet.";
  // Pi puts a label in front for each layer that the failure passes.
  const cause = said.replace(/^([\w -]+ failed: )+/, "");
  return `Earlier messages could not be summarised, and are kept as they were. ${explainProviderError(cause)}`;
}

const split = (content: Content) => ({
  text: textOf({ content }),
  images: content.filter((block) => block.type === "image"),
});
