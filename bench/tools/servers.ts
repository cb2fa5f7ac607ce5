import { execFileSync } from "node:child_process";
import { once } from "node:events";
import { mkdirSync, mkdtempSync, realpathSync, rmSync, writeFileSync } from "node:fs";
import { type AddressInfo, createServer } from "node:net";
import { tmpdir } from "node:os";
import { dirname, join } from "node:path";
import { Client } from "@modelcontextprotocol/client";
import { StdioClientTransport } from "@modelcontextprotocol/client/stdio";
import { commandOf, executable } from "../../scripts/root.ts";
import { installPeers } from "../peers.ts";
import { cardText } from "./inputs.ts";

export type ServerName = "onlythis" | "mcp-excalidraw-server" | "mcpvault" | "server-filesystem";

export type Files = Iterable<[path: string, content: string | Uint8Array]>;

async function freePort(): Promise<number> {
  const server = createServer();
  await once(server.listen(0, "127.0.0.1"), "listening");
  const { port } = server.address() as AddressInfo;
  await once(server.close(), "close");
  return port;
}

function commandLine(name: ServerName, project: string, onlythis: string): [string, ...string[]] {
  if (name === "onlythis") return [onlythis, "mcp"];
  const peers = installPeers("tools");
  if (name === "mcpvault") return [commandOf("@bitbonsai/mcpvault", name, peers), project];
  if (name === "mcp-excalidraw-server") return [commandOf(name, name, peers)];
  return [commandOf("@modelcontextprotocol/server-filesystem", "mcp-server-filesystem", peers), project];
}

/** One MCP server with a fresh project. `home` lasts between runs, as a person's does, with whatever it caches. */
async function prepareServer(name: ServerName, home: string, onlythis: string, files: Files = []) {
  const project = realpathSync(mkdtempSync(join(tmpdir(), "onlythis-bench-")));
  for (const [path, content] of files) {
    mkdirSync(dirname(join(project, path)), { recursive: true });
    writeFileSync(join(project, path), content);
  }
  const canvasUrl = `http://127.0.0.1:${await freePort()}`;
  const env = { HOME: home, USERPROFILE: home, CANVAS_PORT: "0", BROWSER: "none", EXPRESS_SERVER_URL: canvasUrl };
  const args = commandLine(name, project, onlythis);
  const transport = new StdioClientTransport({ command: process.execPath, args, env, cwd: project, stderr: "ignore" });
  const client = new Client({ name: "bench", version: "1" });
  const cli = (...words: string[]) =>
    execFileSync(process.execPath, [args[0], ...words], { env, cwd: project, encoding: "utf8", stdio: "pipe" });

  return {
    project,
    home,
    client,
    cli,
    /** Spawns it, and goes as far as a client does before the model's first request. */
    async connect() {
      await client.connect(transport);
      return (await client.listTools()).tools;
    },
    /** A refusal is quick, so it must never be timed as an answer. */
    async call(tool: string, input: Record<string, unknown> = {}): Promise<string> {
      const { isError, content } = await client.callTool({ name: tool, arguments: input });
      const text = content.map((block) => (block.type === "text" ? block.text : "")).join("\n");
      if (isError) throw new Error(`${name} refused ${tool}: ${text}`);
      return text;
    },
    /** The MCP process, and the one that it starts. */
    async pids(): Promise<number[]> {
      const second =
        name === "onlythis" ? JSON.parse(cli("status", "--json")) : await (await fetch(`${canvasUrl}/health`)).json();
      return [Number(transport.pid), second.pid];
    },
    async close() {
      await client.close();
      if (name === "onlythis" || name === "mcp-excalidraw-server") cli("stop");
      rmSync(project, { recursive: true });
    },
  };
}

export type Server = Awaited<ReturnType<typeof prepareServer>>;
export type Prepare = (name: ServerName, files?: Files) => Promise<Server>;

export const CANVAS_PEER = "mcp-excalidraw-server";

export const addCard = (server: Server) => server.call("canvas_add_text", { content: cardText(0) });
export const elementAt = (index: number) => ({ type: "text", x: index * 300, y: 0, text: cardText(index) });
export const addElement = (server: Server) => server.call("create_element", elementAt(0));

/** Gives `work` a way to prepare servers that share one temporary home, and closes any that it leaves open. */
export async function withServers<T>(work: (prepare: Prepare) => Promise<T>, onlythis = executable): Promise<T> {
  const home = mkdtempSync(join(tmpdir(), "onlythis-bench-home-"));
  const open = new Set<Server>();
  try {
    return await work(async (name, files) => {
      const server = await prepareServer(name, home, onlythis, files);
      open.add(server);
      return { ...server, close: () => server.close().then(() => void open.delete(server)) };
    });
  } finally {
    for (const server of open) await server.close();
    rmSync(home, { recursive: true });
  }
}
