import { type IncomingMessage, type RequestListener, type ServerResponse, STATUS_CODES } from "node:http";
import type { Duplex } from "node:stream";
import { Refusal, toFailure } from "../../model/errors.ts";
import { webFolder } from "../installation.ts";
import { describeFault } from "../lifecycle/log.ts";
import { register, wasOpened } from "../project/registry.ts";
import type { Services, Uses } from "../services.ts";
import type { TabServices } from "../tabs/session.ts";
import { conversationRoutes } from "./conversations.ts";
import { type Exchange, statusOf } from "./exchange.ts";
import { sendFile } from "./files.ts";
import { mediaRoutes } from "./media.ts";
import { mockUpRoutes } from "./mock-up.ts";
import { nodeRoutes } from "./nodes.ts";
import { personRoutes } from "./person.ts";
import { pictureFrameRoutes } from "./picture-frame.ts";
import { toolRoutes } from "./tools.ts";

/**
 * Only our own files run as script (A5). Before it shows any content, the app adds a second policy that narrows images
 * and media to the accepted hosts, which are not for anyone who fetches this page to know.
 */
const pagePolicy = (host: string) =>
  [
    "default-src 'none'",
    "script-src 'self'",
    "style-src 'self' 'unsafe-inline'",
    "font-src 'self' data:",
    "img-src 'self' data: blob: http: https:",
    "media-src 'self' data: blob: http: https:",
    `connect-src 'self' ws://${host}`,
    // For a mock-up's outer frame, and the one that loads pictures.
    "frame-src 'self'",
    "base-uri 'none'",
    "form-action 'none'",
    "frame-ancestors 'none'",
  ].join("; ");

function sendAsset(exchange: Exchange): Promise<void> {
  const path = exchange.url.pathname;
  return sendFile(
    exchange,
    { root: webFolder, path },
    {
      "content-security-policy": pagePolicy(exchange.incoming.headers.host ?? ""),
      // Each asset has its content's hash in its name.
      "cache-control": path.startsWith("/assets/") ? "max-age=31536000, immutable" : "no-cache",
    },
  );
}

/** For every answer. The app's page and media files then set a policy and caching of their own. */
const HEADERS = new Map([
  ["x-content-type-options", "nosniff"],
  ["cross-origin-resource-policy", "same-origin"],
  ["referrer-policy", "same-origin"],
  ["content-security-policy", "default-src 'none'; frame-ancestors 'none'"],
  ["cache-control", "no-store"],
]);

function sendJson(outgoing: ServerResponse, value: unknown, status = outgoing.statusCode): void {
  const json = JSON.stringify(value);
  outgoing
    .writeHead(status, { "content-type": "application/json", "content-length": Buffer.byteLength(json) })
    .end(json);
}

export function requestListener(daemon: Services): RequestListener {
  const groups = [
    toolRoutes,
    nodeRoutes,
    conversationRoutes,
    personRoutes,
    mediaRoutes,
    mockUpRoutes,
    pictureFrameRoutes,
  ];
  const routes = new Map(groups.flatMap((routesOf) => Object.entries(routesOf(daemon))));

  async function answer(incoming: IncomingMessage, outgoing: ServerResponse): Promise<void> {
    const method = incoming.method === "HEAD" ? "GET" : (incoming.method ?? "");
    const url = incoming.url?.startsWith("/") && URL.parse(`http://localhost${incoming.url}`);
    if (!url) throw new Refusal("INVALID", "The request's address is not a path.");
    // The gate judges the very path that the route is found by.
    const verdict = daemon.gate.judge(method, url.pathname, incoming.headers);
    if ("status" in verdict) return sendJson(outgoing, { code: "INVALID", message: verdict.message }, verdict.status);
    if (!daemon.isServing()) return sendJson(outgoing, { code: "INTERNAL", message: "it is stopping" }, 503);
    if (verdict.bearer !== "anyone") outgoing.once("close", daemon.idle.hold());
    const key = `${method} ${url.pathname}`;
    const route = routes.get(key) ?? routes.get(key.replace(/[^/]+$/, "*")) ?? (method === "GET" && sendAsset);
    if (!route) throw new Refusal("NOT_FOUND", "There is no such route.");
    const value = await route({ incoming, outgoing, url, bearer: verdict.bearer });
    if (value !== undefined) sendJson(outgoing, value);
  }

  return (incoming, outgoing) =>
    answer(incoming, outgoing.setHeaders(HEADERS)).catch((error) => {
      if (!(error instanceof Refusal)) daemon.log(describeFault(error));
      const failure = toFailure(error);
      if (outgoing.headersSent) outgoing.destroy();
      else sendJson(outgoing, failure, statusOf(failure.code));
    });
}

const SOCKET_PATH = "/api/socket";

/** Lets a signed-in tab through to the socket, whose code is not loaded until one comes. */
export async function upgrade(
  daemon: TabServices & Uses<"gate" | "project">,
  request: IncomingMessage,
  socket: Duplex,
  head: Buffer,
): Promise<void> {
  socket.on("error", () => socket.destroy());
  const refuse = (status: number) =>
    void socket.end(`HTTP/1.1 ${status} ${STATUS_CODES[status]}\r\nConnection: close\r\n\r\n`, () => socket.destroy());

  const verdict = daemon.gate.judge("GET", SOCKET_PATH, request.headers);
  if ("status" in verdict) return refuse(verdict.status);
  if (request.url?.split("?")[0] !== SOCKET_PATH) return refuse(404);
  if (!daemon.isServing()) return refuse(503);
  if (!wasOpened(daemon.project)) daemon.workspace.background.run(() => register(daemon.project, { wasShown: true }));
  const { acceptSocket } = await import("../tabs/socket.ts");
  acceptSocket(daemon, request, socket, head);
}
