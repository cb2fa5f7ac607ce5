import { isAbsolute } from "node:path";
import { z } from "zod";
import { toFailure } from "../model/errors.ts";
import { isDocument } from "../model/kinds.ts";
import { hasLink } from "../model/link.ts";
import { failedResult, textOf } from "../model/tool.ts";
import { type CallContext, jsonResult, localTool } from "./local-tool.ts";

async function contextFor(prompt: string, cwd: string | undefined, context: CallContext): Promise<string> {
  const needed = hasLink(prompt);
  try {
    const conversation = await context.conversation(cwd);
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
    input: z.object({ prompt: z.string(), cwd: z.string().optional() }),
    effect: "signal",
  },
  async ({ prompt, cwd }, context) => {
    const additionalContext = await contextFor(prompt, cwd, context);
    return jsonResult(
      additionalContext ? { hookSpecificOutput: { hookEventName: "UserPromptSubmit", additionalContext } } : {},
    );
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
