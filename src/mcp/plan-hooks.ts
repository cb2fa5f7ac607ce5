import { randomUUID } from "node:crypto";
import { z } from "zod";
import { textOf } from "../model/tool.ts";
import { planIn } from "./codex-plan.ts";
import type { Conversation } from "./conversation.ts";
import { conversationOf, output, telling, toolInput, whereFrom } from "./hooks.ts";
import { jsonResult, localTool } from "./local-tool.ts";

const ENDING_MS = 10_000;

/** The sessions whose terminal is asking about a plan that is on the desk too, and how to stop waiting for the desk. */
const asking = new Map<string | undefined, AbortController>();
/** After remarks, Codex may end its turn with no new plan, and its record still holds the old one. */
let lastCodexPlan: string | undefined;

/** Closes the review, and gives what the person said in it. If that fails, the next prompt does both. */
async function end(
  conversation: Conversation,
  args: { sent?: number[]; closeOnly?: true } = {},
): Promise<string | undefined> {
  if (!conversation.isServed) return undefined;
  const result = await conversation.call("plan_answer", args, AbortSignal.timeout(ENDING_MS)).catch(() => undefined);
  return result && !result.isError ? textOf(result).trim() : undefined;
}

/** Whatever goes wrong, the terminal's own question stands, and nothing is approved (R2). */
async function review(conversation: Conversation, text: string, signal: AbortSignal, givenUp: AbortSignal) {
  const answer = await conversation.reviewPlan(randomUUID(), text, signal).catch(() => undefined);
  if (givenUp.aborted) await end(conversation, { closeOnly: true });
  if (signal.aborted) return undefined;
  if (answer?.outcome !== "revise") return answer;
  const reason = await end(conversation, { sent: answer.sent });
  return {
    ...answer,
    reason: reason || "The person requests changes in onlythis. Call canvas_pull for their remarks.",
  };
}

const claudePlan = localTool(
  {
    name: "plan_ready",
    description: "For Claude Code's PermissionRequest hook on ExitPlanMode.",
    input: z.object({ ...whereFrom, input: toolInput }),
    effect: "signal",
  },
  async ({ input, ...from }, context) => {
    const conversation = await conversationOf(context, from);
    // Older clients let a plan ask for commands to be allowed with it, and the desk shows none of those.
    const { allowedPrompts: _, ...given } = Object(input);
    if (!conversation?.isServed || typeof given.plan !== "string" || given.plan.trim() === "") return jsonResult({});
    const answered = new AbortController();
    asking.set(conversation.session, answered);
    const signal = AbortSignal.any([context.signal, answered.signal]);
    const answer = await review(conversation, given.plan, signal, context.signal);
    if (answer && "reason" in answer)
      return output("PermissionRequest", { decision: { behavior: "deny", message: answer.reason } });
    if (answer?.outcome !== "approved") return jsonResult({});
    const decision = {
      behavior: "allow",
      updatedInput: { ...given, plan: answer.edited ?? given.plan },
      // As the terminal's plain yes. Left alone, the session would go back to a mode that may ask about nothing.
      updatedPermissions: [{ type: "setMode", mode: "default", destination: "session" }],
    };
    return output("PermissionRequest", { decision });
  },
);

/** Only Esc cancels the hook that waits. That the terminal was answered shows when the tools of that step have ended. */
const toolsEnded = localTool(
  {
    name: "tools_ended",
    description: "For Claude Code's PostToolBatch hook.",
    input: z.object({ ...whereFrom, subagent: z.string().optional() }),
    effect: "signal",
  },
  async ({ subagent, ...from }, context) => {
    const answered = subagent ? undefined : asking.get(from.session);
    if (!answered) return jsonResult({});
    asking.delete(from.session);
    answered.abort();
    const conversation = await conversationOf(context, from);
    return telling("PostToolBatch", conversation && (await end(conversation)));
  },
);

const turnEnded = localTool(
  {
    name: "turn_ended",
    description: "For the client's Stop hook.",
    input: z.object({ ...whereFrom, turn: z.string().optional(), transcript: z.string().nullish() }),
    effect: "signal",
  },
  async ({ turn, ...from }, context) => {
    const conversation = await conversationOf(context, from);
    if (!conversation?.isServed) return jsonResult({});
    await conversation.hook({ hook: "stop" }).catch(() => {});
    // Only Codex names these, and its plans have no hook of their own.
    if (turn === undefined || !from.transcript) return jsonResult({});
    const plan = await planIn(from.transcript, turn).catch(() => undefined);
    const key = JSON.stringify(plan);
    if (!plan || key === lastCodexPlan) return jsonResult({});
    lastCodexPlan = key;
    const answer = await review(conversation, plan.text, context.signal, context.signal);
    return jsonResult(answer && "reason" in answer ? { decision: "block", reason: answer.reason } : {});
  },
);

export const planHooks = [claudePlan, toolsEnded, turnEnded];
