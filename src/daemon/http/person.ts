import { z } from "zod";
import { CHANGES, DEFAULT_BOARD } from "../../model/document.ts";
import { toFailure } from "../../model/errors.ts";
import { readBody } from "../body.ts";
import { thisBuild } from "../installation.ts";
import { register } from "../project/registry.ts";
import type { Uses } from "../services.ts";
import type { TabServices } from "../tabs/session.ts";
import { bodyOf, nameIn, type Routes } from "./exchange.ts";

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
export function personRoutes(
  daemon: TabServices & Uses<"project" | "gate" | "host" | "admitCheckout" | "stop">,
): Routes {
  const { project, gate } = daemon;

  return {
    "GET /api/health": (exchange) => {
      const open = { ok: true, version: thisBuild.version, projectId: project.id };
      if (exchange.bearer === "anyone") return open;
      return { ...open, pid: process.pid, projectRoot: project.root, loadError: loadError(daemon) };
    },

    "GET /api/session": () => ({ ok: true }),

    "POST /api/session": async (exchange) => {
      const { ticket } = await readBody(exchange.incoming, TICKET_REQUEST_BYTES);
      const isStolen = async (given: string) =>
        gate.isExposed(given) && (await import("../peer.ts")).isFromAnotherUser(exchange.incoming.socket);
      const token = typeof ticket === "string" && !(await isStolen(ticket)) && gate.redeemTicket(ticket);
      if (token) return { token };
      exchange.outgoing.statusCode = 401;
      return { code: "INVALID", message: "This sign-in link is used or expired. Ask for a new one." };
    },

    "POST /api/open": async (exchange) => {
      const { file, checkout, review } = await bodyOf(
        exchange,
        z.object({ file: z.string().optional(), checkout: z.string().optional(), review: z.boolean().optional() }),
      );
      const folder = daemon.admitCheckout(checkout);
      const path = review ? CHANGES : file && daemon.workspace.access.locate(file, { agent: false }).path;
      register(project, { openedAt: Date.now() });
      // A ticket works once, so the browser that opens must not spend the one that is printed.
      const worktree = review && folder !== project.root ? folder : undefined;
      const url = (isExposed: boolean) => daemon.host.signInUrl(path, { worktree, isExposed });
      return { toOpen: url(true), toPrint: url(false) };
    },

    "POST /api/requests/*": async (exchange) => {
      const params = await readBody(exchange.incoming);
      const { requestOnce } = await import("../tabs/session.ts");
      return { result: await requestOnce(daemon, nameIn(exchange), params) };
    },

    "POST /api/stop": (exchange) => {
      exchange.outgoing.flushHeaders();
      void daemon.stop("asked to", { isReplaced: exchange.url.searchParams.get("replaced") === "true" });
    },
  };
}
