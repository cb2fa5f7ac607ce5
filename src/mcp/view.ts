import { randomUUID } from "node:crypto";
import type { CallToolResult } from "@modelcontextprotocol/server";
import { z } from "zod";
import { DaemonClient, knownProjects, type Project, readTokens, sameSecret, sign } from "../daemon/client/index.ts";
import { Refusal } from "../model/errors.ts";
import { VIEW_GRANT, VIEW_TOOL, type ViewGrant } from "../model/wire/view.ts";
import { type CallContext, jsonResult, localTool } from "./local-tool.ts";

/** The key names its project and board and is signed, so a view in an old chat still works with a new process. */
function keyFor(project: Project, board: string): string | undefined {
  const tokens = readTokens(project);
  return tokens && [project.id, Buffer.from(board).toString("base64url"), sign(tokens, "view", board)].join(".");
}

const daemons = new Map<string, DaemonClient>();

function unlock(key: string): { daemon: DaemonClient; board: string } {
  const [id, encoded = ""] = key.split(".");
  const board = Buffer.from(encoded, "base64url").toString();
  const project = knownProjects().find((known) => known.id === id);
  const expected = project && keyFor(project, board);
  if (!project || !expected || !sameSecret(key, expected)) {
    throw new Refusal(
      "READ_ONLY",
      "This is not the key of a board shown in the chat.",
      "Ask for the board to be shown again.",
    );
  }
  const daemon = daemons.get(project.root) ?? new DaemonClient(project);
  daemons.set(project.root, daemon);
  return { daemon, board };
}

/** `canvas_show` for a host that can embed the view. */
export async function showInChat(args: unknown, context: CallContext): Promise<CallToolResult> {
  const conversation = context.conversation();
  const { content, isError, details } = await conversation.call("canvas_show", args, { embeds: true });
  const shown = details.shown as { path: string; url: string } | undefined;
  const key = shown && keyFor(conversation.daemon.project, shown.path);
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
    const { daemon, board } = unlock(key);
    return jsonResult(await daemon.post("/api/conversation/view", { board, call }, { signal }));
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
      const { content, isError } = await context.conversation().call("canvas_enqueue", args);
      return { content, isError };
    }
    const { daemon, board } = unlock(key);
    const ids = args.nodes.map(({ id }) => id);
    await daemon.request("queue.add", { pointers: [{ kind: "cards", path: board, ids }], callId: randomUUID() });
    return { content: [{ type: "text", text: "Queued." }] };
  },
);
