import type { CallToolResult } from "@modelcontextprotocol/server";
import { z } from "zod";
import { VIEW_GRANT, VIEW_TOOL, type ViewGrant } from "../model/wire/view.ts";
import { type CallContext, jsonResult, localTool } from "./local-tool.ts";

const keys = () => import("./view-keys.ts");

/** `canvas_show` for a host that can embed the view. */
export async function showInChat(args: unknown, context: CallContext): Promise<CallToolResult> {
  const conversation = await context.conversation();
  const { content, isError, details } = await conversation.call("canvas_show", args, context.signal, { embeds: true });
  const shown = details.shown as { path: string; url: string } | undefined;
  const key = shown && (await keys()).keyFor(conversation.daemon.project, shown.path);
  if (isError || !shown || !key) return { content, isError };
  return {
    content: [{ type: "text", text: `${shown.path} is shown in this chat, live. In a browser it is at ${shown.url}` }],
    _meta: { [VIEW_GRANT]: { key, board: shown.path } satisfies ViewGrant },
  };
}

export const viewTool = localTool(
  {
    name: VIEW_TOOL,
    description: "For the board shown in the chat.",
    input: z.object({ key: z.string(), call: z.looseObject({}) }),
    effect: "edit",
  },
  async ({ key, call }, { signal }) => {
    const { unlock, keyFor } = await keys();
    const { daemon, board } = unlock(key);
    const answer = await daemon.post<object>("/api/conversation/view", { board, call }, { signal });
    // A view polls for as long as it is open, so only the key of one that was left expires.
    return jsonResult(call.action === "poll" ? { ...answer, key: keyFor(daemon.project, board) } : answer);
  },
);

export const enqueueTool = localTool(
  {
    name: "canvas_enqueue",
    description: "Add cards to the queue.",
    input: z.object({
      nodes: z.array(z.object({ id: z.string() })).min(1),
      board: z.string().optional(),
      key: z.string().optional(),
    }),
    effect: "signal",
  },
  async ({ key, ...args }, context) => {
    if (key === undefined) {
      const { content, isError } = await (await context.conversation()).call("canvas_enqueue", args, context.signal);
      return { content, isError };
    }
    const { daemon, board } = (await keys()).unlock(key);
    const ids = args.nodes.map(({ id }) => id);
    await daemon.request("queue.add", { pointers: [{ kind: "cards", path: board, ids }], callId: crypto.randomUUID() });
    return { content: [{ type: "text", text: "Queued." }] };
  },
);
