import { type AssistantMessage, isContextOverflow } from "@earendil-works/pi-ai";
import type { AgentSession } from "@earendil-works/pi-coding-agent";

const CUT_SHORT = "[I was stopped before I had finished. I will not go on with this request unless I am asked again.]";
const LEFT_OUT = "TOO_LARGE: This result did not fit in the model's context. Ask for a smaller part.";

const NO_TOKENS = { input: 0, output: 0, cacheRead: 0, cacheWrite: 0 };

export const wordsOf = ({ content }: AssistantMessage): string =>
  content.flatMap((block) => (block.type === "text" ? block.text : [])).join("");

/** Whether the model took up what it was sent. */
export function isReply(message: AssistantMessage): boolean {
  if (message.stopReason === "error") return false;
  const counts = message.stopReason === "aborted" ? "thinking" : "toolCall";
  return wordsOf(message).trim() !== "" || message.content.some(({ type }) => type === counts);
}

/**
 * Tidies up after a run that failed, was stopped or crashed, so that the next one neither carries out its request nor
 * fails for the same reason. What the model never took up is taken out of its context, and what it had begun is closed.
 */
export function closeLastRun(session: AgentSession): void {
  const { sessionManager: transcript } = session;
  const entries = transcript
    .buildSessionProjection()
    .entries.flatMap(({ sourceEntry: { id, type }, messages }) =>
      type === "message" ? messages.map((message) => ({ id, message })) : [],
    );
  const last = entries.findLastIndex(({ message }) => message.role === "assistant" && isReply(message));
  const attempts = transcript.getBranch().flatMap((entry) => (entry.type === "message" ? entry.message : []));
  const attempt = attempts.findLast((message) => message.role === "assistant");
  const overflowed = attempt !== undefined && isContextOverflow(attempt);

  for (const { id, message } of entries.slice(last + 1)) {
    if (message.role === "user" || message.role === "assistant") transcript.appendContextEdit(id, null);
    if (message.role === "toolResult" && overflowed)
      transcript.appendContextEdit(id, { content: [{ type: "text", text: LEFT_OUT }] });
  }
  const reply = entries[last]?.message;
  if (reply?.role === "assistant") {
    // Pi sends no aborted message, so the text that the person saw is repeated.
    const isAborted = reply.stopReason === "aborted";
    if (isAborted || reply.content.some(({ type }) => type === "toolCall")) {
      const { api, provider, model } = reply;
      transcript.appendMessage({
        role: "assistant",
        content: [{ type: "text", text: `${isAborted ? wordsOf(reply) : ""}\n\n${CUT_SHORT}`.trim() }],
        api,
        provider,
        model,
        usage: { ...NO_TOKENS, totalTokens: 0, cost: { ...NO_TOKENS, total: 0 } },
        stopReason: "stop",
        timestamp: Date.now(),
      });
    }
  }
  session.refreshContext();
}
