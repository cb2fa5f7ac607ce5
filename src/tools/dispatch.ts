import { causeOf, checked, Refusal, systemReason, toFailure } from "../model/errors.ts";
import { noteOn } from "../model/receipt.ts";
import { failedResult, type ToolResult, textOf } from "../model/tool.ts";
import { pointerToChange } from "../workspace/desk/boards.ts";
import { Call, type Caller } from "../workspace/desk/call.ts";
import { Desk } from "../workspace/desk/desk.ts";
import { boardChangeOf } from "../workspace/log/steps.ts";
import { textOfParts, withLateText } from "../workspace/pointing/resolver.ts";
import type { Workspace } from "../workspace/workspace.ts";
import { askedIn } from "./asked.ts";
import type { ToolDefinition } from "./definitions/definition.ts";
import { catalog } from "./definitions/index.ts";
import type { Host, Output, Part, ReadyPart, ToolContext } from "./handler.ts";
import { handlers } from "./handlers/index.ts";
import { pageOf, parseCursor, shortened } from "./paging.ts";

export type { Caller, Host };

/** A tool from outside the catalog: an extension's, or a custom agent's. */
export interface ExtraTool {
  definition: ToolDefinition;
  run(args: Record<string, unknown>, signal?: AbortSignal): Promise<ToolResult["content"]>;
}

export interface ToolCall {
  /** The same for a retry, which then does nothing twice (W6). */
  id?: string;
  tool: string;
  args: unknown;
  caller: Caller;
  host: Host;
  extra?: ExtraTool;
  /** The caller has turned the call down itself; it only needs its receipt. */
  refusal?: Refusal;
}

const definitions = new Map(catalog.map((definition) => [definition.name, definition]));
const underWay = new WeakMap<Workspace, Map<string, Promise<ToolResult>>>();
const NO_TICKET = "#ticket=[withheld]";
const HANDING_OVER = ["canvas_pull", "remark_list", "review_request", "prompt_context", "plan_answer"];
const LONGEST_MESSAGE = 4000;

function checkMode(call: Call, { name, effect }: ToolDefinition): void {
  if (call.caller.plan && effect !== "read" && effect !== "signal")
    throw new Refusal(
      "READ_ONLY",
      `${name} is not available in Plan mode.`,
      "Describe the change, and ask the person to switch to Build.",
    );
  // What such code writes beyond the project's fence is flagged, but nothing watches over a chat's own.
  if (effect === "unconfined" && (call.boundsReads || call.caller.fence))
    throw new Refusal(
      "OUTSIDE_FENCE",
      `${name} runs code that a fence cannot hold.`,
      "Ask the person to lift the fence.",
    );
}

/** The answer to a call whose work was done the first time that it came. */
function earlierAnswer(call: Call, definition: ToolDefinition): ToolResult | undefined {
  const { documents, log } = call.parts;
  const { callId } = call.act;
  if (callId === undefined || definition.effect === "read") return undefined;
  const saved = documents.savedBy(callId);
  const step = saved && log.steps.lastOfCall(callId);
  if (saved && step) {
    call.receipt = saved.receipt;
    const change = boardChangeOf(step) ?? [];
    const added = change.flatMap(({ on, id, before }) => (on === "card" && !before ? id : []));
    const ids = added.map((id) => `id=${id} `);
    const left = log.receipts.leftBy(saved.receipt ?? 0);
    const text = `${step.path}: done.${left.length > 0 ? ` ${noteOn(left)}` : ""}\n${ids.join("")}${call.closingLine(saved.version, pointerToChange(step.path, change))}`;
    return { content: [{ type: "text", text }], details: { ...saved, added } };
  }
  const receipt = log.receipts.ofCall(callId);
  if (!receipt || receipt.conversation.id !== call.caller.conversation.id) return undefined;
  const content = log.receipts.served(receipt.id) ?? [{ type: "text", text: `Done. receipt=${receipt.id}` }];
  // A sign-in ticket is never kept, and a second one does no harm.
  return textOf({ content }).includes(NO_TICKET) ? undefined : { content, details: { receipt: receipt.id } };
}

const withoutTickets = (text: string) => text.replace(/#ticket=[\w.-]+/g, NO_TICKET);

const mapText = (content: ToolResult["content"], change: (text: string) => string) =>
  content.map((block) => (block.type === "text" ? { ...block, text: change(block.text) } : block));

/** It stands among other things, which must still arrive. */
function notRead(error: unknown): string {
  const { code, message } = toFailure(error);
  return `${code}: It was not read. ${message}`;
}

export interface Serving {
  kind: "read" | "action";
  cursor?: string;
  /** In bytes; a result's limit by default. */
  limit?: number;
  produce(desk: Desk, resume?: string): Output | Promise<Output>;
}

/** Runs the work at the caller's desk, cuts its output to size and leaves the receipt. It never throws. */
export async function serve(call: Call, prepare: () => Serving | ToolResult, args?: unknown): Promise<ToolResult> {
  const { secrets } = call.parts;
  try {
    secrets.refresh();
    call.act.asked = askedIn(call.act.tool, args, (text) => withoutTickets(secrets.scrub(text)));
    call.checkMayAct();
    const serving = prepare();
    if ("content" in serving) return serving;
    const cursor = serving.cursor ? parseCursor(serving.cursor) : undefined;
    const output = await serving.produce(new Desk(call), cursor?.resume);
    const { parts, details, resume } = typeof output === "string" ? { parts: [output] } : output;
    const ready = await withLateText<ReadyPart>(parts, notRead);
    const clean = ready.map((part) => (typeof part === "string" ? secrets.scrub(part) : part));
    // A change cannot be asked for again to get the rest, and its last line must arrive.
    const limit = call.receipt === undefined ? serving.limit : Infinity;
    const { content, marks, cursor: next } = await pageOf(clean, cursor, resume, limit);
    // A script gets the text uncut, and the receipt must show all that went out.
    const uncut = next && details?.promptableText ? [{ type: "text" as const, text: textOfParts(clean) }] : undefined;
    const served = mapText(uncut ?? content, withoutTickets);
    // A read has done nothing until its marks run, so it can be given up to the last. Other work is done by now.
    if (serving.kind === "read") call.checkMayAct();
    const receipt = call.finish(serving.kind, { served }, marks);
    return { content, details: { ...secrets.scrubAll(details), receipt, ...(next && { cursor: next }) } };
  } catch (error) {
    if (!(error instanceof Refusal)) console.error(error);
    const cause = error instanceof Refusal ? error : asRefusal(error);
    const failure = {
      code: cause.code,
      message: shortened(secrets.scrub(cause.message), LONGEST_MESSAGE),
      causeLength: cause.causeLength && secrets.scrub(causeOf(cause)).length,
    };
    const result = failedResult(failure);
    call.parts.background.run(() => {
      result.details.receipt = call.finish("refusal", { refusal: failure });
    });
    return result;
  }
}

function asRefusal(error: unknown): Refusal {
  const code = Object(error).code;
  if (code === "ERR_SQLITE_ERROR")
    return new Refusal("SAVE_FAILED", `History cannot be saved (${systemReason(error)}).`, "Nothing was changed.");
  if (Object(error).syscall) return new Refusal("UNREADABLE", `The system refused (${systemReason(error)}).`);
  return new Refusal("INTERNAL", toFailure(error).message);
}

function run(workspace: Workspace, { id, tool, args, caller, host, extra, refusal }: ToolCall): Promise<ToolResult> {
  const call = new Call(workspace, caller, tool.slice(0, 100), id);
  workspace.queue.noteActivity(caller.conversation);
  const prepare = (): Serving | ToolResult => {
    if (refusal) throw refusal;
    const definition = definitions.get(tool) ?? extra?.definition;
    if (!definition) {
      const names = catalog.filter(({ hidden }) => !hidden).map(({ name }) => name);
      throw new Refusal("NOT_FOUND", `There is no tool ${tool.slice(0, 100)}.`, `The tools are ${names.join(", ")}.`);
    }
    checkMode(call, definition);
    const input = checked(definition.name, definition.input, args ?? {}) as Record<string, unknown>;
    const kind = definition.effect === "read" || HANDING_OVER.includes(tool) ? "read" : "action";
    if (!definitions.has(tool) && extra)
      return { kind, produce: async () => ({ parts: (await extra.run(input, caller.signal)).map(asPart) }) };
    const handle = handlers[tool as keyof typeof handlers] as (
      args: unknown,
      context: ToolContext,
    ) => Output | Promise<Output>;
    const cursor = typeof input.cursor === "string" ? input.cursor : undefined;
    return (
      earlierAnswer(call, definition) ?? {
        kind,
        cursor,
        produce(desk, resume) {
          const named = input.path ?? input.board ?? input.link;
          const output = () => handle(input, { desk, host, resume });
          return (typeof named === "string" && desk.foresee(named)?.then(output)) || output();
        },
      }
    );
  };
  const answer = () => serve(call, prepare, args);
  if (refusal) return answer();
  // A client may send calls together, and each must see the writes that came before it.
  const effect = definitions.get(tool)?.effect;
  const [{ editOrder }, { id: conversation }] = [workspace, caller.conversation];
  return effect === "add" || effect === "edit"
    ? editOrder.inTurn(conversation, answer)
    : editOrder.after(conversation, answer);
}

const asPart = (block: ToolResult["content"][number]): Part =>
  block.type === "text" ? block.text : { picture: async () => block };

/** The one dispatcher: every tool call, from every interface, passes here. It never throws. */
export function dispatch(workspace: Workspace, toolCall: ToolCall): Promise<ToolResult> {
  const { id } = toolCall;
  if (id === undefined) return run(workspace, toolCall);
  const calls = underWay.get(workspace) ?? new Map<string, Promise<ToolResult>>();
  underWay.set(workspace, calls);
  const attempt = () => run(workspace, toolCall);
  // A lost connection cancels the first attempt, but its retry still wants the work done.
  const again = (first: ToolResult) => (first.details.failure?.code === "CANCELLED" ? attempt() : first);
  const answer: Promise<ToolResult> = (calls.get(id)?.then(again) ?? attempt()).finally(() => {
    if (calls.get(id) === answer) calls.delete(id);
  });
  calls.set(id, answer);
  return answer;
}
