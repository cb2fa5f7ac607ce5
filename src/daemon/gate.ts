import type { IncomingHttpHeaders } from "node:http";
import { newSecret, sameSecret, type Tokens } from "./project/tokens.ts";

/** From the fewest rights to the most. */
const RANKS = ["anyone", "agent", "person"] as const;
export type Bearer = (typeof RANKS)[number];

type Verdict = { bearer: Bearer } | { status: 401 | 403; message: string };

export const SOCKET_PROTOCOL = "onlythis";

/** Any port, so that SSH forwarding works. Any other name may be an attacker's, rebound to this machine. */
const LOOPBACK_HOST = /^(localhost|127\.0\.0\.1|\[::1\])(:\d{1,5})?$/i;
const TICKET_MS = 5 * 60_000;

/** Who may ask for a path. What is not named here is the person's, so a new route starts closed. */
function leastBearer(method: string, path: string): Bearer {
  if (!path.startsWith("/api/")) return "anyone";
  if (path === "/api/health" || (path === "/api/session" && method === "POST")) return "anyone";
  return path === "/api/nodes" || path.startsWith("/api/tools/") ? "agent" : "person";
}

/** A browser cannot set a header on a socket, so there the token is the second subprotocol. */
function tokenIn(headers: IncomingHttpHeaders): string | undefined {
  const [protocol, token] = headers["sec-websocket-protocol"]?.split(/\s*,\s*/) ?? [];
  return protocol === SOCKET_PROTOCOL ? token : /^Bearer +(\S+)$/i.exec(headers.authorization ?? "")?.[1];
}

/** The one auth gate, for HTTP, the socket and assets (A1). It reads no cookies: they leak across ports. */
export class Gate {
  private readonly tokens: Tokens;
  private tickets: { secret: string; expiresAt: number; isExposed: boolean }[] = [];

  constructor(tokens: Tokens) {
    this.tokens = tokens;
  }

  judge(method: string, path: string, headers: IncomingHttpHeaders): Verdict {
    const { host = "", origin } = headers;
    if (!LOOPBACK_HOST.test(host)) return { status: 403, message: "Use 127.0.0.1 or localhost as the host." };
    if (origin !== undefined && origin.toLowerCase() !== `http://${host.toLowerCase()}`) {
      return { status: 403, message: "Pages from other origins are refused." };
    }

    const bearer = this.bearerOf(tokenIn(headers));
    if (RANKS.indexOf(bearer) >= RANKS.indexOf(leastBearer(method, path))) return { bearer };
    if (bearer === "agent") return { status: 403, message: "The agents' token reaches only the tools." };
    // Where this copy is installed is not for just anyone to know.
    const message =
      "Send `Authorization: Bearer <token>`; `onlythis token` prints it (in a clone, `node bin/onlythis.js token`).";
    return { status: 401, message };
  }

  /** One that `isExposed` goes into a command line, which other users of the machine can read. */
  issueTicket({ isExposed = false } = {}): string {
    const secret = newSecret();
    this.tickets = [...this.liveTickets(), { secret, expiresAt: Date.now() + TICKET_MS, isExposed }];
    return secret;
  }

  isExposed(given: string): boolean {
    return this.tickets.some(({ secret, isExposed }) => isExposed && sameSecret(given, secret));
  }

  /** Trades a ticket for the person's token. Each works once. */
  redeemTicket(given: string): string | undefined {
    const live = this.liveTickets();
    this.tickets = live.filter(({ secret }) => !sameSecret(given, secret));
    return this.tickets.length < live.length ? this.tokens.person : undefined;
  }

  private liveTickets() {
    return this.tickets.filter(({ expiresAt }) => expiresAt > Date.now());
  }

  private bearerOf(token: string | undefined): Bearer {
    if (token === undefined) return "anyone";
    if (sameSecret(token, this.tokens.person)) return "person";
    return sameSecret(token, this.tokens.agent) ? "agent" : "anyone";
  }
}
