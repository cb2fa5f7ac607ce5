import { isAbsolute } from "node:path";
import { z } from "zod";
import { toFailure } from "../model/errors.ts";
import { isDocument } from "../model/kinds.ts";
import { hasLink } from "../model/link.ts";
import { failedResult, textOf } from "../model/tool.ts";
import { type CallContext, jsonResult, localTool } from "./local-tool.ts";
import type { Heard } from "./projects.ts";

const whereFrom = { session: z.string().optional(), cwd: z.string().optional() };

/** Claude Code hands these to the prompt hook too. The person wrote none of it, so it begins no turn and takes nothing. */
const isBackgroundResult = (prompt: string) => prompt.trimStart().startsWith("<task-notification>");

async function contextFor(prompt: string, heard: Heard, context: CallContext): Promise<string> {
  const needed = hasLink(heard.prompt ?? "");
  try {
    const conversation = await context.conversation(heard);
    if (heard.prompt === undefined) return "";
    if (!needed && !(await conversation.daemon.running())) return "";
    const result = await conversation.call("prompt_context", { prompt }, context.signal);
    return result.isError && !needed ? "" : textOf(result);
  } catch (error) {
    // A hook runs on every prompt in every folder, so it speaks of a failure only to someone who pasted a link.
    return needed
      ? `The onlythis links in this prompt could not be read. ${textOf(failedResult(toFailure(error)))}`
      : "";
  }
}

export const promptHook = localTool(
  {
    name: "prompt_context",
    description: "For the client's UserPromptSubmit hook.",
    input: z.object({ prompt: z.string(), ...whereFrom }),
    effect: "signal",
  },
  async ({ prompt, ...from }, context) => {
    const heard: Heard = { hook: "prompt", ...from, prompt: isBackgroundResult(prompt) ? undefined : prompt };
    const additionalContext = await contextFor(prompt, heard, context);
    return jsonResult(
      additionalContext ? { hookSpecificOutput: { hookEventName: "UserPromptSubmit", additionalContext } } : {},
    );
  },
);

export const beforeHook = localTool(
  {
    name: "before_tool",
    description: "For the client's PreToolUse hook.",
    input: z.object({ call: z.string(), ...whereFrom }),
    effect: "signal",
  },
  async ({ call, ...from }, context) => {
    // A folder that is no project says so when the tool is called.
    await context.conversation({ hook: "before", ...from, announces: call }).catch(() => {});
    return jsonResult({});
  },
);

/** Credits the client's own edit of a page or board to this conversation, so that undoing the conversation covers it. */
export const editHook = localTool(
  {
    name: "edit_credit",
    description: "For the client's PostToolUse hook.",
    input: z.object({ path: z.string(), tool: z.string().max(100).optional() }),
    effect: "signal",
  },
  async ({ path, tool = "Edit" }, context) => {
    try {
      if (isAbsolute(path) && isDocument(path)) await (await context.conversation()).credit(tool, path);
    } catch (error) {
      // The edit has been made whatever happens here. Without the credit it stays an outside change.
      console.error(toFailure(error).message);
    }
    return jsonResult({});
  },
);
