import { type IncomingMessage, STATUS_CODES } from "node:http";
import type { Duplex } from "node:stream";
import { serveStatic } from "@hono/node-server/serve-static";
import { Hono } from "hono/tiny";
import { Refusal, toFailure } from "../../model/errors.ts";
import { webFolder } from "../installation.ts";
import { describeFault } from "../lifecycle/log.ts";
import { register, wasOpened } from "../project/registry.ts";
import type { Services, Uses } from "../services.ts";
import type { TabServices } from "../tabs/session.ts";
import { type App, statusOf } from "./context.ts";
import { addConversationRoutes } from "./conversations.ts";
import { addMediaRoutes } from "./media.ts";
import { addNodeRoutes } from "./nodes.ts";
import { addPersonRoutes } from "./person.ts";
import { addToolRoutes } from "./tools.ts";

/**
 * Only our own files run as script (A5). Remote images and media are open here because the person accepts hosts while
 * the page is loaded, and a policy cannot change then: the app itself loads nothing from a host not accepted.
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
    "base-uri 'none'",
    "form-action 'none'",
    "frame-ancestors 'none'",
  ].join("; ");

function addAssetRoutes(app: App): void {
  app.get("*", (c, next) => {
    const onFound = () => {
      c.header("content-security-policy", pagePolicy(c.req.header("host") ?? ""));
      // Each asset has its content's hash in its name.
      c.header("cache-control", c.req.path.startsWith("/assets/") ? "max-age=31536000, immutable" : "no-cache");
    };
    return serveStatic({ root: webFolder, onFound })(c, next);
  });
}

/** For every answer. The app's page and media files then set a policy and caching of their own. */
const HEADERS = new Map([
  ["x-content-type-options", "nosniff"],
  ["cross-origin-resource-policy", "same-origin"],
  ["referrer-policy", "same-origin"],
  ["content-security-policy", "default-src 'none'; frame-ancestors 'none'"],
  ["cache-control", "no-store"],
]);

export function createApp(daemon: Services): App {
  const app: App = new Hono();

  app.use(async (c, next) => {
    const { incoming, outgoing } = c.env;
    outgoing.setHeaders(HEADERS);
    // The gate judges the very path that the router matches.
    const verdict = daemon.gate.judge(c.req.method, c.req.path, incoming.headers);
    if ("status" in verdict) return c.json({ code: "INVALID", message: verdict.message }, verdict.status);
    if (!daemon.isServing()) return c.json({ code: "INTERNAL", message: "it is stopping" }, 503);
    if (verdict.bearer !== "anyone") outgoing.once("close", daemon.idle.hold());
    c.set("bearer", verdict.bearer);
    return next();
  });

  addToolRoutes(app, daemon);
  addNodeRoutes(app, daemon);
  addConversationRoutes(app, daemon);
  addPersonRoutes(app, daemon);
  addMediaRoutes(app, daemon);
  addAssetRoutes(app);

  app.notFound((c) => c.json({ code: "NOT_FOUND", message: "There is no such route." }, 404));
  app.onError((error, c) => {
    if (!(error instanceof Refusal)) daemon.log(describeFault(error));
    const failure = toFailure(error);
    return c.json(failure, statusOf(failure.code));
  });
  return app;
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
