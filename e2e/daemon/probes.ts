import { once } from "node:events";
import { type IncomingMessage, type OutgoingHttpHeaders, request } from "node:http";
import { text } from "node:stream/consumers";
import { WebSocket } from "ws";
import type { Desk } from "../harness/index.ts";

export const cardTexts = (desk: Desk, board = "board.canvas"): string[] =>
  JSON.parse(desk.read(board)).nodes.map((card: { text: string }) => card.text);

/** Sends the path and headers exactly as given, which `fetch` would not. */
export async function raw(port: number, path: string, headers: OutgoingHttpHeaders = {}, method = "GET") {
  const [response]: IncomingMessage[] = await once(
    request({ host: "127.0.0.1", port, path, method, headers, agent: false }).end(),
    "response",
  );
  return { status: response?.statusCode, headers: response?.headers ?? {}, body: response ? await text(response) : "" };
}

/** A tab without a browser. `messages` has all that it has been sent. */
export async function openSocket(desk: Desk) {
  const { port, tokens } = await desk.start();
  const socket = new WebSocket(`ws://127.0.0.1:${port}/api/socket`, ["onlythis", tokens.person]);
  const messages: { id?: number; event?: string; error?: { code: string } }[] = [];
  socket.on("message", (data) => messages.push(JSON.parse(String(data)))).on("error", () => {});
  await once(socket.setMaxListeners(0), "open");

  let lastId = 0;
  async function ask(method: string, params: unknown) {
    const id = ++lastId;
    socket.send(JSON.stringify({ id, method, params }));
    for (;;) {
      const answer = messages.find((message) => message.id === id);
      if (answer) return answer;
      await once(socket, "message");
    }
  }
  return { socket, messages, ask };
}
