import { Client, type ClientCapabilities } from "@modelcontextprotocol/client";
import { StdioClientTransport } from "@modelcontextprotocol/client/stdio";
import { type ToolResult, textOf } from "../../src/model/tool.ts";

export interface McpOptions {
  /** The client's name. */
  name?: string;
  cwd?: string;
  args?: string[];
  env?: Record<string, string>;
  capabilities?: ClientCapabilities;
  /** The stateless revision instead of the older handshake. */
  stateless?: boolean;
}

export type McpClient = Client & {
  pid: number;
  /** `callTool`, with the text blocks joined. */
  call(tool: string, args?: object): Promise<Pick<ToolResult, "content"> & { text: string; isError: boolean }>;
};

export async function connectMcp({
  name = "test-client",
  capabilities,
  stateless,
  ...server
}: McpOptions): Promise<McpClient> {
  const versionNegotiation = stateless ? { mode: { pin: "2026-07-28" } } : undefined;
  const client = new Client({ name, version: "1.0.0" }, { capabilities, versionNegotiation });
  const transport = new StdioClientTransport({ command: process.execPath, ...server });
  await client.connect(transport);
  return Object.assign(client, {
    pid: transport.pid ?? 0,
    async call(tool: string, args: object = {}) {
      const result = await client.callTool({ name: tool, arguments: { ...args } });
      const content = result.content as ToolResult["content"];
      return { content, text: textOf({ content }), isError: result.isError === true };
    },
  });
}
