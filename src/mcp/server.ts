import { finished } from "node:stream";
import { fileURLToPath } from "node:url";
import {
  CLIENT_CAPABILITIES_META_KEY,
  CLIENT_INFO_META_KEY,
  type ClientCapabilities,
  type Implementation,
  Server,
  type ServerContext,
} from "@modelcontextprotocol/server";
import { StdioServerTransport, serveStdio } from "@modelcontextprotocol/server/stdio";
import { isAlive, keepHeapSmall, SMALLEST_HEAP, thisBuild } from "../daemon/client/installation.ts";
import { LIMITS } from "../model/limits.ts";
import type { CallContext } from "./local-tool.ts";
import type { Origin, ProjectOptions, Projects } from "./projects.ts";
import { getPrompt, prompts } from "./prompts.ts";
import { readResource, resources } from "./resources.ts";
import { callTool, ensureLocalTools, listTools } from "./tools.ts";

/** The person reads it in every thread and review, and Codex calls itself `codex-mcp-client`. */
const nameOf = (client?: Implementation): string =>
  client?.name.replace(/-mcp-client$/, "").slice(0, 100) || "MCP client";

/** Codex shows only the first line up front. */
const INSTRUCTIONS = `Read onlythis:// and mindraw:// links with link_read; to have the person review a plan or your changes, call review_request.
onlythis is a desk of pages, boards and changes that you share with the person, who sees your edits live and can undo each one.
Only an answer that starts with "Approved" is approval. On "Still waiting", call again. Deal with every remark, answer them all with remark_reply, and after "Changes requested" ask again.
A link or remark names exactly what they mean. Read on as far as you need to keep the document consistent: only a fence forbids that.
When they mention what they queued or added to chat, call canvas_pull. "This page" is current_page_read; "this" may be selection_read.
Put work that is better seen than scrolled on a board (canvas_add_*, canvas_edit), then call canvas_show once.
Cite code as \`src/a.ts:83\`, and show it on a board as src/a.ts#L10-L40. Edit code with your own tools.
Edit pages with file_patch. If you are told OUTSIDE_FENCE, ask the person; do not reach the content another way.`;

const CODEX_SANDBOX = "codex/sandbox-state-meta";
const APPS_EXTENSION = "io.modelcontextprotocol/ui";
const PARENT_CHECK_MS = 5000;
const HOOKS_LOAD_MS = 40;
const STARTING_MS = 2000;

function originIn({ mcpReq: { _meta: meta = {} } }: ServerContext): Omit<Origin, "client"> {
  const text = (value: unknown) => (typeof value === "string" ? value : undefined);
  const folder = text(Object(meta[CODEX_SANDBOX]).sandboxCwd);
  return {
    folder: folder?.startsWith("file:") ? fileURLToPath(folder) : folder,
    session: text(meta.sessionId),
    thread: text(meta.threadId),
    call: text(meta["claudecode/toolUseId"] ?? meta.callId),
  };
}

function createServer(projects: () => Promise<Projects>): Server {
  const server = new Server(
    { name: "onlythis", version: thisBuild.version },
    {
      instructions: INSTRUCTIONS,
      capabilities: { tools: {}, prompts: {}, resources: {}, experimental: { [CODEX_SANDBOX]: {} } },
    },
  );

  function contextOf(request: ServerContext): CallContext {
    // The stateless revision names the client in each request; the older one, once in its handshake.
    const envelope: Record<string, unknown> = request.mcpReq.envelope ?? {};
    const client = (envelope[CLIENT_INFO_META_KEY] as Implementation | undefined) ?? server.getClientVersion();
    const capabilities =
      (envelope[CLIENT_CAPABILITIES_META_KEY] as ClientCapabilities | undefined) ?? server.getClientCapabilities();
    return {
      conversation: async (heard) =>
        (await projects()).conversationFor({ client: nameOf(client), ...originIn(request) }, heard),
      embeds: capabilities?.extensions?.[APPS_EXTENSION] !== undefined,
      signal: request.mcpReq.signal,
    };
  }

  server.setRequestHandler("tools/list", (_message, request) => {
    // Every client lists the tools as it starts, so from here the queue panel can offer this conversation.
    // A folder that is no project says so when a tool is called.
    const join = async () => (await contextOf(request).conversation()).presence.joinWhenRunning();
    setImmediate(() => join().catch(() => {}));
    // Late enough for a call that follows at once to have launched the daemon.
    setTimeout(() => ensureLocalTools().catch(() => {}), HOOKS_LOAD_MS);
    return { tools: listTools() };
  });
  server.setRequestHandler("tools/call", ({ params }, request) =>
    callTool(params.name, params.arguments ?? {}, contextOf(request)),
  );
  server.setRequestHandler("prompts/list", () => ({ prompts }));
  server.setRequestHandler("prompts/get", ({ params }, request) => getPrompt(params.name, contextOf(request)));
  server.setRequestHandler("resources/list", () => ({ resources }));
  server.setRequestHandler("resources/templates/list", () => ({ resourceTemplates: [] }));
  server.setRequestHandler("resources/read", ({ params }, request) => readResource(params.uri, contextOf(request)));
  return server;
}

/** Serves until the client goes. Our connection to the daemon would keep an orphan alive, so the exit is explicit. */
export function serveMcp(options: ProjectOptions): void {
  let loaded: Promise<Projects> | undefined;
  const projects = () => {
    // The client waits for the list of tools, which needs nothing of the daemon's client.
    loaded ??= import("./projects.ts").then(({ Projects }) => new Projects(options));
    return loaded;
  };
  // Past this the transport gives up for good. Up to it, a request that is too large can still be told so.
  const transport = new StdioServerTransport(process.stdin, process.stdout, { maxBufferSize: 4 * LIMITS.requestBytes });
  serveStdio(() => createServer(projects), {
    transport,
    onerror: (error) => console.error(error.message),
  });

  setTimeout(keepHeapSmall, STARTING_MS, SMALLEST_HEAP).unref();

  finished(process.stdin, { writable: false }, () => setImmediate(() => process.exit(0)));
  // The pipe outlives a dead client if another of its children has inherited it.
  const parent = process.ppid;
  setInterval(() => {
    if (process.ppid !== parent || (process.platform === "win32" && !isAlive(parent))) process.exit(0);
  }, PARENT_CHECK_MS).unref();
}
