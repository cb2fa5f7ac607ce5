import { randomUUID } from "node:crypto";
import { WAKE_TITLE } from "../model/own-tools.ts";
import type { Hook } from "../model/receipt.ts";
import type { McpConversation } from "../model/wire/conversation.ts";

/** What the client has told this server of one of its sessions. It goes with every request, so no daemon need be up. */
export class Session {
  readonly said: Omit<McpConversation, "client" | "folder"> & { heard: Hook[] };
  /** Where the session works now. */
  cwd: string | undefined;

  constructor(server: string, session: string | undefined) {
    this.said = { id: server, session, startedAt: Date.now(), heard: [] };
  }

  hear(hook: Hook): void {
    if (!this.said.heard.includes(hook)) this.said.heard.push(hook);
  }

  beginTurn(prompt: string): void {
    const start = prompt.slice(0, PROMPT_START).toWellFormed();
    if (prompt !== WAKE_TITLE) this.said.firstPrompt ??= start;
    this.said.turn = { key: randomUUID(), prompt: start };
  }
}

/** Far more than a name shows, so that a secret which begins in the name is still found whole. */
const PROMPT_START = 4000;
/** A call that the person declines is announced and never made. */
const MOST_ANNOUNCED = 200;

/** The sessions that this server has served. Claude Code keeps one server through `/clear` and `/resume`. */
export class Sessions {
  readonly #server = randomUUID();
  readonly #named = new Map<string, Session>();
  readonly #announced = new Map<string, { session: Session; cwd: string | undefined }>();
  /** The one that the person last wrote in. */
  current = new Session(this.#server, undefined);

  /** With no id, the current one. */
  named(id: string | undefined): Session {
    if (!id) return this.current;
    const session =
      this.#named.get(id) ?? (this.current.said.session === undefined ? this.current : new Session(this.#server, id));
    session.said.session = id;
    this.#named.set(id, session);
    return session;
  }

  forgetHooks(): void {
    for (const { said } of this.#named.values()) said.heard = [];
  }

  /** A call to one of our tools names neither session nor folder, but the hook before it does. */
  announce(call: string, session: Session, cwd: string | undefined): void {
    this.#announced.set(call, { session, cwd });
    for (const [oldest] of this.#announced) if (this.#announced.size > MOST_ANNOUNCED) this.#announced.delete(oldest);
  }

  originOf(call: string | undefined): { session: Session; cwd: string | undefined } | undefined {
    return this.#announced.get(call ?? "");
  }
}
