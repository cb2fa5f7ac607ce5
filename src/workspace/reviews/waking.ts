import { once } from "node:events";
import { existsSync, writeFileSync } from "node:fs";
import { bellOf } from "../../model/bell.ts";
import { Refusal, toFailure } from "../../model/errors.ts";
import { WAKE_MESSAGE } from "../../model/own-tools.ts";
import type { McpConversation } from "../../model/wire/conversation.ts";
import type { Wake } from "../../model/wire/reviews.ts";
import type { Queue } from "../pointing/queue.ts";
import type { Records } from "../state/records.ts";

interface Parts {
  home: string;
  queue: Queue;
  records: Records;
}

type Address = Pick<McpConversation, "session" | "codex">;

const CODEX_MS = 20_000;

/**
 * Starts a turn in a client that is idle. A wake carries nothing: the prompt hook of that turn hands over what waits,
 * so one that is lost or comes twice loses and doubles nothing (R1).
 */
export class Waking {
  readonly #parts: Parts;
  readonly #addresses = new Map<string, Address>();

  constructor(parts: Parts) {
    this.#parts = parts;
  }

  /** Off until the person says so, since a thread that they have left runs its turn unseen. */
  get wakesCodex(): boolean {
    return this.#parts.records.get("waking", "codex") === true;
  }

  set wakesCodex(isOn: boolean) {
    this.#parts.records.set("waking", "codex", isOn);
  }

  hear(id: string, { session, codex, isSubagent }: McpConversation): void {
    if (!isSubagent) this.#addresses.set(id, { session, codex });
  }

  /** Whether a wake would reach it. */
  reaches(id: string): boolean {
    const { home, queue } = this.#parts;
    const { session, codex } = this.#addresses.get(id) ?? {};
    if (session === undefined || !queue.recipients().conversations.some((each) => each.id === id)) return false;
    return codex ? this.wakesCodex : existsSync(bellOf(home, session));
  }

  async wake(id: string): Promise<void> {
    const { session, codex } = this.#addresses.get(id) ?? {};
    if (session === undefined || !this.reaches(id)) return;
    if (codex) await this.#queueInCodex(session, codex);
    else writeFileSync(bellOf(this.#parts.home, session), `${Date.now()}\n`);
  }

  /** Wakes the conversation that the queue is for. Among several it does not guess. */
  async forQueue(): Promise<Wake> {
    const { conversations, recipient } = this.#parts.queue.recipients();
    const [one, another] = conversations.filter(({ id }) => id === (recipient ?? id));
    if (!one) return {};
    if (another) return conversations.some(({ id }) => this.reaches(id)) ? { lacks: "recipient" } : {};
    if (!this.reaches(one.id)) return this.#addresses.get(one.id)?.codex ? { lacks: "setting" } : {};
    await this.wake(one.id);
    return { woken: one.client };
  }

  async #queueInCodex(session: string, { home, path }: NonNullable<Address["codex"]>): Promise<void> {
    const { spawn } = await import("cross-spawn");
    const child = spawn("codex", ["queue", `--thread=${session}`, `--message=${WAKE_MESSAGE}`], {
      cwd: home,
      env: { ...process.env, CODEX_HOME: home, PATH: path },
      stdio: "ignore",
      timeout: CODEX_MS,
      windowsHide: true,
    });
    const reason = await once(child, "exit").then(
      ([code, signal]) => code !== 0 && `it ended with ${code ?? signal}`,
      (error) => toFailure(error).message,
    );
    if (reason)
      throw new Refusal("INTERNAL", `\`codex queue\` could not wake Codex: ${reason}.`, "Write to it in its terminal.");
  }
}
