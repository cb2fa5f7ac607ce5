import { z } from "zod";
import { COMMAND } from "../daemon/client/installation.ts";
import { orNothing, toFailure } from "../model/errors.ts";
import { hasLink } from "../model/link.ts";
import { WAKE_MESSAGE, WAKE_TITLE } from "../model/own-tools.ts";
import { failedResult, textOf } from "../model/tool.ts";
import type { HookAnswer, HookEvent } from "../model/wire/conversation.ts";
import { planNamedIn } from "./codex-plan.ts";
import type { Conversation } from "./conversation.ts";
import { type CallContext, jsonResult, localTool } from "./local-tool.ts";
import type { Heard } from "./projects.ts";

export const whereFrom = { session: z.string().optional(), cwd: z.string().optional() };

/** Claude Code passes it as JSON text, and Codex as it is. */
export const toolInput = z
  .unknown()
  .optional()
  .transform((input) => (typeof input === "string" ? orNothing(() => JSON.parse(input) as unknown) : input));

const toolCall = {
  ...whereFrom,
  tool: z.string(),
  call: z.string(),
  input: toolInput,
};

/** Claude Code hands these to the prompt hook too. The person wrote none of it, so it begins no turn and takes nothing. */
const isBackgroundResult = (prompt: string) => prompt.trimStart().startsWith("<task-notification>");

const NOTHING_LEFT = "onlythis: what you sent has been delivered already, or taken back.";

const reasonOf = (error: unknown) => textOf(failedResult(toFailure(error)));

/** A hook runs in every folder, and says nothing in one that is no project. */
export const conversationOf = (context: CallContext, heard: Heard) =>
  context.conversation(heard).catch(() => undefined);

export const output = (hookEventName: string, fields: object | undefined) =>
  jsonResult(fields ? { hookSpecificOutput: { hookEventName, ...fields } } : {});

export const telling = (event: string, additionalContext: string | undefined) =>
  output(event, additionalContext ? { additionalContext } : undefined);

/** A client runs the tool if its hook fails. So under a fence, no answer from the daemon must become a refusal (P10). */
async function failingClosed(conversation: Conversation, event: HookEvent): Promise<HookAnswer> {
  try {
    return await conversation.hook(event);
  } catch (error) {
    if (!conversation.isFenced) return {};
    const cause = "The person has set a fence in onlythis, and onlythis cannot check this against it";
    return { refuse: `${cause}. ${reasonOf(error)} Try once more, then tell the person to run \`${COMMAND} doctor\`.` };
  }
}

const promptHook = localTool(
  {
    name: "prompt_context",
    description: "For the client's UserPromptSubmit hook.",
    input: z.object({ prompt: z.string(), transcript: z.string().nullish(), ...whereFrom }),
    effect: "signal",
  },
  async ({ prompt: given, ...from }, context) => {
    const isWake = given === WAKE_MESSAGE || (isBackgroundResult(given) && given.includes(WAKE_MESSAGE));
    if (!isWake && isBackgroundResult(given)) return jsonResult({});
    const prompt = isWake ? WAKE_MESSAGE : given;
    const needed = hasLink(prompt);
    try {
      const conversation = await context.conversation({
        hook: "prompt",
        ...from,
        prompt: isWake ? WAKE_TITLE : prompt,
      });
      if (!needed && !conversation.isWatched) return jsonResult({});
      const event: HookEvent = { hook: "prompt", prompt, cwd: from.cwd || conversation.folder };
      // Only a mention can bring the model outside words before any tool is checked.
      const { refuse } = /(^|\s)@\S/.test(prompt)
        ? await failingClosed(conversation, event)
        : await conversation.hook(event);
      if (refuse) return jsonResult({ decision: "block", reason: refuse });
      const plan = await planNamedIn(prompt);
      const result = await conversation.call("prompt_context", { prompt, plan }, context.signal);
      if (isWake && textOf(result) === "") return jsonResult({ decision: "block", reason: NOTHING_LEFT });
      return telling("UserPromptSubmit", result.isError && !needed ? undefined : textOf(result));
    } catch (error) {
      // It speaks of a failure only to someone who pasted a link.
      const failure = `The onlythis links in this prompt could not be read. ${reasonOf(error)}`;
      return telling("UserPromptSubmit", needed ? failure : undefined);
    }
  },
);

const beforeHook = localTool(
  {
    name: "before_tool",
    description: "For the client's PreToolUse hook.",
    input: z.object(toolCall),
    effect: "signal",
  },
  async ({ session, cwd, ...call }, context) => {
    const isOurs = call.tool.startsWith("mcp__");
    const conversation = await conversationOf(context, {
      hook: "before",
      session,
      cwd,
      announces: isOurs ? call.call : undefined,
    });
    if (isOurs || !conversation?.isWatched) return jsonResult({});
    const event: HookEvent = { hook: "before", ...call, cwd: cwd || conversation.folder, at: Date.now() };
    const { refuse, ask } = await failingClosed(conversation, event);
    const decision = { permissionDecision: refuse ? "deny" : "ask", permissionDecisionReason: refuse ?? ask };
    return output("PreToolUse", refuse || ask ? decision : undefined);
  },
);

const afterCall = z.object({
  ...toolCall,
  failed: z.stringbool().optional(),
  /** In milliseconds. Claude Code passes a field that it lacks as empty text. */
  ranFor: z.union([z.literal("").transform(() => undefined), z.coerce.number()]).optional(),
});

async function after({ session, cwd, ...call }: z.output<typeof afterCall>, context: CallContext) {
  const conversation = await conversationOf(context, { hook: "after", session, cwd });
  if (!conversation?.isWatched) return jsonResult({});
  const event: HookEvent = { hook: "after", ...call, cwd: cwd || conversation.folder, at: Date.now() };
  // The tool has run whatever happens here. Without credit, its changes stay outside changes.
  const { tell } = await conversation.hook(event).catch((): HookAnswer => ({}));
  return telling(call.failed ? "PostToolUseFailure" : "PostToolUse", tell);
}

const afterHook = localTool(
  { name: "after_tool", description: "For the client's PostToolUse hook.", input: afterCall, effect: "signal" },
  after,
);

export const hooks = [promptHook, beforeHook, afterHook];
