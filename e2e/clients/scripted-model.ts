import { randomUUID } from "node:crypto";
import { once } from "node:events";
import { createServer } from "node:http";
import type { AddressInfo } from "node:net";
import { text } from "node:stream/consumers";

export interface Call {
  tool: string;
  args: object | string;
  /** One of the client's own tools, not one of ours. */
  builtIn?: boolean;
  /** The group in which Codex offers it, if any. */
  namespace?: string;
}

/** What the model does on each turn, given the request. When the script ends, it says "done". */
export type Script = (Step | ((request: string) => Step | Promise<Step>))[];

/** Words end the turn. */
type Step = Call | { says: string };

type StreamEvent = { type: string } & Record<string, unknown>;

/** Anthropic's Messages API. A tool is called by the name under which Claude Code offered it. */
function messagesEvents(request: string, id: string, call: Call | undefined, words: string): StreamEvent[] {
  const offered: { name: string }[] = JSON.parse(request).tools ?? [];
  const name = call?.builtIn ? call.tool : offered.find((tool) => tool.name.endsWith(`onlythis__${call?.tool}`))?.name;
  const block = name ? { type: "tool_use", id, name, input: {} } : { type: "text", text: "" };
  const delta = name
    ? { type: "input_json_delta", partial_json: JSON.stringify(call?.args) }
    : { type: "text_delta", text: call ? `${call.tool} was not offered` : words };
  const usage = { input_tokens: 1, output_tokens: 1 };
  return [
    {
      type: "message_start",
      message: { id, type: "message", role: "assistant", model: "scripted", content: [], usage },
    },
    { type: "content_block_start", index: 0, content_block: block },
    { type: "content_block_delta", index: 0, delta },
    { type: "content_block_stop", index: 0 },
    { type: "message_delta", delta: { stop_reason: name ? "tool_use" : "end_turn" }, usage },
    { type: "message_stop" },
  ];
}

/** Codex's own tools come in three shapes: its search, a patch as plain text, and functions. */
function itemFor(id: string, { tool, args, builtIn, namespace = builtIn ? undefined : "mcp__onlythis" }: Call) {
  if (tool === "tool_search") return { type: "tool_search_call", call_id: id, execution: "client", arguments: args };
  if (typeof args === "string") return { type: "custom_tool_call", call_id: id, name: tool, input: args };
  return { type: "function_call", call_id: id, namespace, name: tool, arguments: JSON.stringify(args) };
}

/** OpenAI's Responses API. */
function responsesEvents(id: string, call: Call | undefined, words: string): StreamEvent[] {
  const item = call
    ? itemFor(id, call)
    : { type: "message", role: "assistant", content: [{ type: "output_text", text: words }] };
  return [
    { type: "response.created", response: { id } },
    { type: "response.output_item.done", item },
    { type: "response.completed", response: { id } },
  ];
}

/** A request with no tools, or for an answer in a set format, is a side errand, such as naming the session. */
export function isTurn(request: string): boolean {
  const { tools, text: wanted } = JSON.parse(request);
  return tools?.length > 0 && !wanted?.format;
}

/** A model on loopback that follows a script and keeps every request. As a proxy, it lets nothing through. */
export async function startScriptedModel() {
  let steps: Script = [];
  let requests: string[] = [];
  const server = createServer(async (request, response) => {
    const body = await text(request);
    const path = request.url?.split("?")[0];
    if (path === "/v1/messages/count_tokens") return response.end('{"input_tokens":1}');
    if (path !== "/v1/messages" && path !== "/v1/responses") return response.writeHead(404).end();

    requests.push(body);
    const step = isTurn(body) ? steps.shift() : undefined;
    const next = (typeof step === "function" ? await step(body) : step) ?? { says: "done" };
    const [call, words] = "says" in next ? [undefined, next.says] : [next, ""];
    // Clients and hooks know a call by its id, also across the prompts and scripts of one session.
    const id = `call_${randomUUID().replaceAll("-", "")}`;
    const events = path === "/v1/messages" ? messagesEvents(body, id, call, words) : responsesEvents(id, call, words);
    response.writeHead(200, { "content-type": "text/event-stream" });
    response.end(events.map((event) => `event: ${event.type}\ndata: ${JSON.stringify(event)}\n\n`).join(""));
  });
  await once(server.listen(0, "127.0.0.1"), "listening");
  return {
    url: `http://127.0.0.1:${(server.address() as AddressInfo).port}`,
    /** Starts a script, and gives the list that its requests will fill. */
    play(script: Script): string[] {
      steps = [...script];
      requests = [];
      return requests;
    },
    close: () => server.close().closeAllConnections(),
  };
}
