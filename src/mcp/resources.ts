import { readFileSync } from "node:fs";
import { ProtocolError, ProtocolErrorCode, type ReadResourceResult, type Resource } from "@modelcontextprotocol/server";
import { embeddedViewFile } from "../daemon/client/installation.ts";
import { textOf } from "../model/tool.ts";
import type { CallContext } from "./local-tool.ts";
import { callTool, VIEW_URI } from "./tools.ts";

const VIEW_MIME_TYPE = "text/html;profile=mcp-app";

/** Each is a reading tool under another name, so the fence and receipts hold for it. */
const READINGS = [
  {
    uri: "canvas://selection",
    name: "Queue",
    description: "What the person has queued. Reading leaves it queued.",
    tool: "canvas_peek",
  },
  { uri: "canvas://all", name: "Board", description: "An outline of the current board.", tool: "canvas_list" },
];

const VIEW = { uri: VIEW_URI, name: "Board view", mimeType: VIEW_MIME_TYPE, _meta: { ui: { prefersBorder: true } } };

export const resources: Resource[] = [
  ...READINGS.map(({ uri, name, description }) => ({ uri, name, description, mimeType: "text/plain" })),
  VIEW,
];

export async function readResource(uri: string, context: CallContext): Promise<ReadResourceResult> {
  if (uri === VIEW_URI) {
    return {
      contents: [{ uri, mimeType: VIEW.mimeType, _meta: VIEW._meta, text: readFileSync(embeddedViewFile, "utf8") }],
    };
  }
  const reading = READINGS.find((candidate) => candidate.uri === uri);
  if (!reading) throw new ProtocolError(ProtocolErrorCode.InvalidParams, `NOT_FOUND: There is no resource ${uri}.`);

  const result = await callTool(reading.tool, {}, context);
  if (result.isError) throw new ProtocolError(ProtocolErrorCode.InvalidRequest, textOf(result));
  const images = result.content.flatMap((block) =>
    block.type === "image" ? [{ uri, mimeType: block.mimeType, blob: block.data }] : [],
  );
  return { contents: [{ uri, mimeType: "text/plain", text: textOf(result) }, ...images] };
}
