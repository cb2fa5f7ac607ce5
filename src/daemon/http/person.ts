import { RESPONSE_ALREADY_SENT } from "@hono/node-server/utils/response";
import { z } from "zod";
import { CHANGES, DEFAULT_BOARD } from "../../model/document.ts";
import { toFailure } from "../../model/errors.ts";
import { readBody } from "../body.ts";
import { thisBuild } from "../installation.ts";
import { register } from "../project/registry.ts";
import type { Uses } from "../services.ts";
import type { TabServices } from "../tabs/session.ts";
import { type App, bodyOf } from "./context.ts";

/** Small, since this request needs no token. */
const TICKET_REQUEST_BYTES = 1024;

/** Why the default board does not open. */
function loadError({ workspace: { documents } }: Uses<"workspace">): string | null {
  try {
    if (documents.exists(DEFAULT_BOARD)) documents.readBoard(DEFAULT_BOARD);
    return null;
  } catch (error) {
    return toFailure(error).message;
  }
}

/** Health, signing in, and what the CLI does as the person. */
export function addPersonRoutes(
  app: App,
  daemon: TabServices & Uses<"project" | "gate" | "host" | "admitCheckout" | "stop">,
): void {
  const { project, gate } = daemon;

  app.get("/api/health", (c) => {
    const open = { ok: true, version: thisBuild.version, projectId: project.id };
    if (c.get("bearer") === "anyone") return c.json(open);
    return c.json({ ...open, pid: process.pid, projectRoot: project.root, loadError: loadError(daemon) });
  });

  app.get("/api/session", (c) => c.json({ ok: true }));

  app.post("/api/session", async (c) => {
    const { ticket } = await readBody(c.env.incoming, TICKET_REQUEST_BYTES);
    const token = typeof ticket === "string" && gate.redeemTicket(ticket);
    if (token) return c.json({ token });
    return c.json(
      { code: "INVALID", message: "This sign-in link is used or expired. Run `onlythis` for a new one." },
      401,
    );
  });

  app.post("/api/open", async (c) => {
    const { file, checkout, review } = await bodyOf(
      c,
      z.object({ file: z.string().optional(), checkout: z.string().optional(), review: z.boolean().optional() }),
    );
    const folder = daemon.admitCheckout(checkout);
    const path = review ? CHANGES : file && daemon.workspace.access.locate(file, { agent: false }).path;
    register(project, { openedAt: Date.now() });
    // A ticket works once, so the browser that opens must not spend the one that is printed.
    const url = () => daemon.host.signInUrl(path, review && folder !== project.root ? folder : undefined);
    return c.json({ toOpen: url(), toPrint: url() });
  });

  app.post("/api/requests/:method", async (c) => {
    const params = await readBody(c.env.incoming);
    const { requestOnce } = await import("../tabs/session.ts");
    return c.json({ result: await requestOnce(daemon, c.req.param("method"), params) });
  });

  app.post("/api/stop", (c) => {
    c.env.outgoing.flushHeaders();
    void daemon.stop("asked to");
    return RESPONSE_ALREADY_SENT;
  });
}
