import type { IncomingMessage } from "node:http";
import type { Duplex } from "node:stream";
import { type WebSocket, WebSocketServer } from "ws";
import { LIMITS } from "../../model/limits.ts";
import type { RequestMessage } from "../../model/wire/index.ts";
import { requestTooLarge } from "../body.ts";
import { SOCKET_PROTOCOL } from "../gate.ts";
import { MAX_EVENT_BACKLOG, type TabServices, TabSession } from "./session.ts";

/** While this much is waiting to go out, the tab's requests wait too. */
const ANSWER_BACKLOG = 1024 * 1024;
const MALFORMED = 1007;

const server = new WebSocketServer({
  noServer: true,
  clientTracking: false,
  handleProtocols: () => SOCKET_PROTOCOL,
  // Past this the socket closes. Up to it, a request that is too large can still be told so.
  maxPayload: 4 * LIMITS.requestBytes,
});

/** A tab that stops reading, such as a frozen one, costs bounded memory and slows nobody. */
function serve(daemon: TabServices, socket: WebSocket): void {
  const waiting: Buffer[] = [];
  let eventBacklog = 0;

  const session = new TabSession(daemon, (json) => {
    if (eventBacklog > MAX_EVENT_BACKLOG) {
      daemon.log("Dropped a tab that stopped reading. It will catch up when it reconnects.");
      session.close();
      return socket.terminate();
    }
    eventBacklog += json.length;
    socket.send(json, () => {
      eventBacklog -= json.length;
      readOn();
    });
  });
  session.isInBrowser = true;

  function take(data: Buffer): void {
    const reply = (answer: object) => socket.send(JSON.stringify(answer), readOn);
    if (data.length > LIMITS.requestBytes) {
      const id = Number(/^\{"id":(\d+)/.exec(data.toString("utf8", 0, 32))?.[1]);
      session.answer(id, () => Promise.reject(requestTooLarge()), reply);
      return;
    }
    try {
      const { id, method, params }: RequestMessage = JSON.parse(data.toString());
      session.answer(id, () => session.run(method, params), reply);
    } catch {
      socket.close(MALFORMED, "Send {id, method, params} as JSON.");
    }
  }

  function readOn(): void {
    while (waiting.length > 0 && socket.bufferedAmount < ANSWER_BACKLOG) {
      const data = waiting.shift();
      // Unanswered, the request is sent again to the next daemon.
      if (data && socket.readyState === socket.OPEN && daemon.isServing()) take(data);
    }
    if (waiting.length > 0) socket.pause();
    else if (socket.isPaused) socket.resume();
  }

  socket.on("message", (data: Buffer) => {
    waiting.push(data);
    readOn();
  });
  socket.on("error", () => socket.terminate());
  socket.on("close", () => session.close());
}

export function acceptSocket(daemon: TabServices, request: IncomingMessage, socket: Duplex, head: Buffer): void {
  server.handleUpgrade(request, socket, head, (accepted) => serve(daemon, accepted));
}
