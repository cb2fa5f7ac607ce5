import { type IncomingMessage, STATUS_CODES } from "node:http";
import type { Duplex } from "node:stream";
import type { Daemon } from "../daemon.ts";

const SOCKET_PATH = "/api/socket";

/** Lets a signed-in tab through to the socket, whose code is not loaded until one comes. */
export async function upgrade(daemon: Daemon, request: IncomingMessage, socket: Duplex, head: Buffer): Promise<void> {
  socket.on("error", () => socket.destroy());
  const refuse = (status: number) =>
    void socket.end(`HTTP/1.1 ${status} ${STATUS_CODES[status]}\r\nConnection: close\r\n\r\n`, () => socket.destroy());

  const verdict = daemon.gate.judge("GET", SOCKET_PATH, request.headers);
  if ("status" in verdict) return refuse(verdict.status);
  if (request.url?.split("?")[0] !== SOCKET_PATH) return refuse(404);
  if (!daemon.isServing()) return refuse(503);
  const { acceptSocket } = await import("../tabs/socket.ts");
  acceptSocket(daemon, request, socket, head);
}
