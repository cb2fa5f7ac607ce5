import { existsSync } from "node:fs";
import { Refusal } from "../../model/errors.ts";
import { isRecord } from "../../model/json/parse.ts";
import { CLAUDE_CODE } from "../../model/own-tools.ts";
import type { Conversation, Receipt } from "../../model/receipt.ts";
import { failedResult, textOf } from "../../model/tool.ts";
import type { HookAnswer, HookEvent, ToolEvent } from "../../model/wire/conversation.ts";
import { finish } from "../../model/work.ts";
import { Call } from "../../workspace/desk/call.ts";
import { Desk } from "../../workspace/desk/desk.ts";
import { OwnTools } from "../../workspace/desk/own-tools.ts";
import type { Expected } from "../../workspace/history/credit.ts";
import { findingStrays } from "../../workspace/history/strays.ts";
import { inSlices, LARGE_TEXT } from "../../workspace/slices.ts";
import type { Workspace } from "../../workspace/workspace.ts";
import { askedIn } from "../asked.ts";
import { mentionsIn, readCall } from "./uses.ts";

/** What a receipt keeps of a call's input. An edit's text is left out: it may be a key file's. */
const KEPT = ["file_path", "notebook_path", "path", "offset", "limit", "pattern", "glob", "command", "description"];
/** A command may change thousands, and each is put to the path gate. */
const MOST_PATHS_TRIED = 200;
const MOST_PATHS_NAMED = 5;

const ASKING =
  "onlythis: you have fenced this agent with Only this. A command can read and change what lies outside the fence.";
const NO_COMMANDS = new Refusal(
  "OUTSIDE_FENCE",
  "The person has set a fence with Only this, and a command could read what lies outside it.",
  "Use the onlythis tools: roots_describe names what is inside, link_read reads it and file_patch changes it. " +
    "To run commands, ask the person to switch the fence to Only change this.",
);

function callOf(workspace: Workspace, conversation: Conversation, tool: string, input?: unknown): Call {
  const call = new Call(workspace, { conversation }, tool.slice(0, 100));
  const kept = isRecord(input) && tool !== "apply_patch" ? KEPT.filter((name) => input[name] != null) : [];
  const fields = Object.fromEntries(kept.map((name) => [name, Object(input)[name]]));
  call.act.asked = askedIn(tool, fields, (text) => workspace.secrets.scrubTyped(text));
  return call;
}

/** For what a check has thrown. If that is a refusal, leaves the receipt and gives the words. */
function refusalBy(call: Call, error: unknown): string {
  if (!(error instanceof Refusal)) throw error;
  const refusal = { code: error.code, message: call.parts.secrets.scrub(error.message) };
  call.parts.background.run(() => call.finish("refusal", { refusal }));
  return textOf(failedResult(refusal));
}

function onPrompt(workspace: Workspace, conversation: Conversation, prompt: string, cwd: string): HookAnswer {
  workspace.credit.abandon(conversation);
  const mentions = conversation.client === CLAUDE_CODE ? mentionsIn(prompt, cwd) : [];
  const reads = mentions
    .filter(({ path }) => existsSync(path))
    .map((use) => ({ use, call: callOf(workspace, conversation, "@", { path: use.path }) }));
  for (const { use, call } of reads) {
    try {
      finish(new OwnTools(call).checking(use));
    } catch (error) {
      refusalBy(call, error);
      return {
        refuse:
          `onlythis: your message mentions ${use.path}, which would show the agent what lies outside your fence. ` +
          "Take out the @, add the file to the chat in onlythis, or lift the fence.",
      };
    }
  }
  for (const { use, call } of reads) {
    new OwnTools(call).note(use);
    call.finish("read", {});
  }
  return {};
}

async function beforeTool(workspace: Workspace, conversation: Conversation, event: ToolEvent): Promise<HookAnswer> {
  const use = readCall(event.tool, event.input, event.cwd);
  const call = callOf(workspace, conversation, event.tool, event.input);
  let expected: Expected | undefined;
  try {
    expected = await call.inSlices(function* () {
      call.checkMayAct();
      // Any other client may take a question for a yes.
      if (use.does === "run" && call.boundsReads && conversation.client !== CLAUDE_CODE) throw NO_COMMANDS;
      return yield* new OwnTools(call).checking(use);
    });
  } catch (error) {
    return { refuse: refusalBy(call, error) };
  }
  if (expected || use.does === "run")
    await workspace.credit.begin(conversation, event.call, { expected, at: event.at });
  return use.does === "run" && call.boundsReads ? { ask: ASKING } : {};
}

async function warningOf(call: Call, receipts: Receipt[]): Promise<string | undefined> {
  const flagged = receipts.filter(({ outsideFence }) => outsideFence).reverse();
  if (flagged.length === 0) return undefined;
  const ids = flagged.map(({ id }) => id);
  const { paths: changed, mixed, receipts: strays } = await inSlices(findingStrays(call.parts, ids));
  if (changed.length === 0) return undefined;
  const desk = new Desk(call);
  const reach = call.reach();
  // Under Only this, even the name of a file outside is not ours to give.
  const paths = changed.slice(0, MOST_PATHS_TRIED).filter((path) => !reach.readable(path).isNone);
  const files = paths.slice(0, MOST_PATHS_NAMED).map((path) => desk.nameOf(path));
  const links = desk
    .fenced()
    .slice(0, MOST_PATHS_NAMED)
    .map((pointer) => desk.linkOf(pointer));
  const isApart = mixed.length === 0;
  const calls = strays.map((id) => `receipt=${id}${isApart ? " outside_only=true" : ""}`);
  return [
    `onlythis: while a tool of yours ran, something outside the person's fence was changed, and they have been told.`,
    files.length > 0 && `Among the files that changed: ${files.join(", ")}.`,
    `If it was your doing, take it back with the onlythis tool receipt_undo: ${calls.join(", then ")}.`,
    isApart
      ? "What it changed inside stays."
      : "That also undoes what it changed inside, which cannot be told from the rest.",
    links.length > 0 && `You may change only: ${links.join(" ")}`,
  ]
    .filter(Boolean)
    .join(" ");
}

async function afterTool(
  workspace: Workspace,
  conversation: Conversation,
  event: ToolEvent,
  releaseNow: () => void,
): Promise<HookAnswer> {
  const { credit } = workspace;
  // An earlier command's, which were found only after it had been answered.
  const untold = credit.takeUntold(conversation);
  const release = untold.length > 0 ? () => {} : releaseNow;
  const use = readCall(event.tool, event.input, event.cwd);
  // A read or an edit was judged before it ran.
  const mayRelease = use.does !== "run" && conversation.heard?.includes("before");
  const needsComparing = use.does === "edit" && use.edits.some(({ raw = "" }) => raw.length > LARGE_TEXT);
  if (mayRelease && !needsComparing) release();
  const call = callOf(workspace, conversation, event.tool, event.input);
  const own = new OwnTools(call);
  if (needsComparing) await Promise.all(own.pathsOf(use).map((path) => workspace.documents.foresee(path)));
  // A command that fails may still have written.
  if (event.failed && use.does !== "run") {
    credit.drop(call.act, event.call);
    return { tell: await warningOf(call, untold) };
  }
  own.note(use);
  const receipts =
    use.does === "run"
      ? await credit.endCommand(call.act, event.call, { ranFor: event.ranFor, at: event.at, onInside: release })
      : use.does === "edit"
        ? credit.endEdit(call.act, event.call, own.pathsOf(use))
        : [];
  if (receipts.length === 0) call.finish(use.does === "read" || use.does === "search" ? "read" : "action", {});
  return { tell: await warningOf(call, [...untold, ...receipts]) };
}

/**
 * What a client's hook is answered. It can refuse or ask, and has no way to approve (P10). `release` is called as soon
 * as it is sure that there is nothing to say. The rest waits for no I/O, so whoever asks next finds it done.
 */
export async function answerHook(
  workspace: Workspace,
  conversation: Conversation,
  event: HookEvent,
  release = () => {},
): Promise<HookAnswer> {
  // A turn that is interrupted has no stop, and the person may have edited since the last one.
  if (event.hook === "stop" || event.hook === "prompt") void workspace.tree.recheck();
  if (event.hook === "stop") {
    workspace.remarks.endTurn(conversation.id);
    return {};
  }
  workspace.queue.noteActivity(conversation);
  if (event.hook === "prompt") return onPrompt(workspace, conversation, event.prompt, event.cwd);
  if (event.hook === "before") return beforeTool(workspace, conversation, event);
  return afterTool(workspace, conversation, event, release);
}
