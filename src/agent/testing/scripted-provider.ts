import { once } from "node:events";
import { createServer, type RequestListener, type ServerResponse } from "node:http";
import type { AddressInfo } from "node:net";
import { json } from "node:stream/consumers";
import type { EndpointDraft } from "../../model/wire/drawer.ts";

export interface ProviderRequest {
  authorization?: string;
  model: string;
  messages: { role: string; content?: string | { text?: string }[] | null }[];
  max_tokens?: number;
  max_completion_tokens?: number;
  tools?: { function: { name: string } }[];
}

export interface Reply {
  thinking?: string;
  /** An iterable is sent piece by piece, and so can hold the stream open. */
  text?: string | AsyncIterable<string>;
  call?: [tool: string, args: object];
  inputTokens?: number;
  /** The stream ends after the text, with no word of why. */
  isCut?: boolean;
  error?: [status: number, message: string];
}

export type Step = Reply | ((request: ProviderRequest) => Reply | Promise<Reply>);

export function textsOf({ messages }: Pick<ProviderRequest, "messages">, role: string): string[] {
  return messages
    .filter((message) => message.role === role)
    .map(({ content }) => (Array.isArray(content) ? content.map(({ text }) => text).join("\n") : (content ?? "")));
}

/** Answers with what the last tool returned, so a test sees what really reached the model. */
export const echoToolResult: Step = (request) => ({ text: `The tool said: ${textsOf(request, "tool").at(-1)}` });

/** A text that stops halfway until it is released. */
export function heldText(first: string, rest = "") {
  const { promise, resolve } = Promise.withResolvers<void>();
  async function* text() {
    yield first;
    await promise;
    yield rest;
  }
  return { text: text(), release: resolve };
}

export async function listenOnLoopback(listener: RequestListener) {
  const server = createServer(listener);
  await once(server.listen(0, "127.0.0.1"), "listening");
  const origin = `http://127.0.0.1:${(server.address() as AddressInfo).port}`;
  return { server, origin, close: () => server.close().closeAllConnections() };
}

async function stream(
  response: ServerResponse,
  id: string,
  { thinking, text = "", call, inputTokens = 10, isCut }: Reply,
) {
  const send = (delta: object, rest: object = {}, usage?: object) =>
    response.write(`data: ${JSON.stringify({ id, choices: [{ index: 0, delta, ...rest }], usage })}\n\n`);
  response.writeHead(200, { "content-type": "text/event-stream" });
  if (thinking) send({ reasoning_content: thinking });
  for await (const content of typeof text === "string" ? [text] : text) send({ content });
  if (isCut) return void response.end();
  if (call) {
    const called = { name: call[0], arguments: JSON.stringify(call[1]) };
    send({ tool_calls: [{ index: 0, id, type: "function", function: called }] });
  }
  send({}, { finish_reason: call ? "tool_calls" : "stop" }, { prompt_tokens: inputTokens, completion_tokens: 5 });
  response.end("data: [DONE]\n\n");
}

/** An OpenAI-compatible server on loopback that follows a script and keeps every request. */
export async function startScriptedProvider() {
  const steps: Step[] = [];
  const requests: ProviderRequest[] = [];
  /** Answers to other routes, by path. */
  const routes: Record<string, object> = {};
  let replies = 0;
  const { origin, close } = await listenOnLoopback(async (request, response) => {
    const fixed = routes[request.url ?? ""];
    if (fixed) return void response.end(JSON.stringify(fixed));
    if (request.url === "/v1/models") return void response.end(JSON.stringify({ data: [{ id: "scripted" }] }));
    if (request.url !== "/v1/chat/completions") return void response.writeHead(404).end();
    const received = { ...((await json(request)) as ProviderRequest), authorization: request.headers.authorization };
    requests.push(received);
    const step = steps.shift() ?? { error: [400, "The script has ended"] };
    const reply = typeof step === "function" ? await step(received) : step;
    if (!reply.error) return stream(response, `reply-${++replies}`, reply);
    response.writeHead(reply.error[0], { "content-type": "application/json" });
    response.end(JSON.stringify({ error: { message: reply.error[1] } }));
  });
  const url = `${origin}/v1`;
  const endpoint: EndpointDraft = {
    url,
    key: "",
    models: [],
    contextTokens: 200_000,
    images: false,
    price: { input: 0, output: 0 },
  };
  return {
    url,
    endpoint,
    requests,
    routes,
    close,
    /** Replaces the script, and forgets the requests so far. */
    play(...script: Step[]): void {
      steps.splice(0, steps.length, ...script);
      requests.length = 0;
    },
  };
}

export type ScriptedProvider = Awaited<ReturnType<typeof startScriptedProvider>>;
