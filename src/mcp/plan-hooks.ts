import { randomUUID } from "node:crypto";
import { z } from "zod";
import { textOf } from "../model/tool.ts";
import { planIn } from "./codex-plan.ts";
import type { Conversation } from "./conversation.ts";
import { conversationOf, output, telling, toolInput, whereFrom } from "./hooks.ts";
import { jsonResult, localTool } from "./local-tool.ts";

const ENDING_MS = 10_000;
/** "Yes, clear context" gives up the hook and clears at once. A later `/clear` has nothing to do with the plan. */
const CLEARING_MS = 5000;
const IF_CARRIED_OUT = "If you are now asked to implement a plan, this belongs to it. If not, ignore it.";

/** The sessions whose terminal is asking about a plan that is on the desk too. `answered` stops the wait for the desk. */
const asking = new Map<string | undefined, { plan: string; answered: AbortController; givenUpAt?: number }>();
/** After remarks, Codex may end its turn with no new plan, and its record still holds the old one. */
let lastCodexPlan: string | undefined;

/** Closes the review, and gives what the person said in it. If that fails, the next prompt does both. */
async function end(
  conversation: Conversation,
  args: { sent?: number[]; closeOnly?: true; inherited?: string } = {},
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
    const question = { plan: given.plan, answered: new AbortController() };
    asking.set(conversation.session, question);
    context.signal.addEventListener("abort", () => Object.assign(question, { givenUpAt: Date.now() }));
    const signal = AbortSignal.any([context.signal, question.answered.signal]);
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
    const answered = subagent ? undefined : asking.get(from.session)?.answered;
    if (!answered) return jsonResult({});
    asking.delete(from.session);
    answered.abort();
    const conversation = await conversationOf(context, from);
    return telling("PostToolBatch", conversation && (await end(conversation)));
  },
);

/**
 * The server outlives `/clear`, and would otherwise speak for the old session until the next prompt. "Yes, clear
 * context" carries out a plan with no prompt hook at all, so what the person made of that plan goes from here.
 */
const sessionCleared = localTool(
  {
    name: "session_cleared",
    description: "For Claude Code's SessionStart hook.",
    input: z.object(whereFrom),
    effect: "signal",
  },
  async (from, context) => {
    const { plan, givenUpAt = Infinity } = [...asking.values()].at(-1) ?? {};
    asking.clear();
    const inherited = Date.now() - givenUpAt < CLEARING_MS ? plan : undefined;
    const conversation = await conversationOf(context, { ...from, begins: true });
    const said = inherited && conversation && (await end(conversation, { inherited }));
    return telling("SessionStart", said && `${IF_CARRIED_OUT}\n${said}`);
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

export const planHooks = [claudePlan, toolsEnded, sessionCleared, turnEnded];
