import { type ChildProcess, spawn } from "node:child_process";
import { once } from "node:events";
import { readFileSync } from "node:fs";
import { setTimeout } from "node:timers/promises";
import { Desk } from "../../e2e/harness/desk.ts";
import type { Reading } from "./probe.ts";

const HEAP_CAP_MB = 512;
/** Longer than any pause that the daemon makes before it goes on by itself. */
const QUIET_MS = 700;

/** A desk whose daemon runs as the product starts it, but with the probe loaded and its heap capped. */
export class ProbedDesk extends Desk {
  #command: string[] | undefined;
  #daemon: ChildProcess | undefined;

  /** Learns the daemon's command line. Call it while the project is empty. */
  async prepare(): Promise<void> {
    const { pid } = await this.start();
    this.#command = readFileSync(`/proc/${pid}/cmdline`, "utf8").split("\0").slice(1, -1);
    await this.stop();
  }

  override async stop(): Promise<void> {
    this.#daemon = undefined;
    await super.stop();
  }

  get isRunning(): boolean {
    return this.#daemon !== undefined;
  }

  async launch(): Promise<void> {
    const flags = [`--max-old-space-size=${HEAP_CAP_MB}`, "--import", import.meta.resolve("./probe.ts")];
    this.#daemon = spawn(process.execPath, [...flags, ...(this.#command ?? [])], {
      env: this.env,
      stdio: ["ignore", "ignore", "inherit", "ipc"],
    });
    await this.#answer();
  }

  /** A refusal is quick, so it must never be measured as an answer. */
  async use(tool: string, input: object = {}): Promise<string> {
    const { isError, text } = await this.call(tool, input);
    if (isError) throw new Error(`${tool} was refused: ${text}`);
    return text;
  }

  /** Waits until the daemon has nothing left to do, and gives what it has done since this was last asked. */
  async settle(): Promise<Reading> {
    for (let [before, now] = [-Infinity, 0]; now - before > 5; now = (await this.#ask("read")).totalMs) {
      before = now;
      await setTimeout(QUIET_MS);
    }
    return this.#ask("reset");
  }

  #ask(message: "read" | "reset"): Promise<Reading> {
    this.#daemon?.send(message);
    return this.#answer();
  }

  async #answer(): Promise<Reading> {
    const daemon = this.#daemon as ChildProcess;
    const done = new AbortController();
    const [answer] = await Promise.race(["message", "exit"].map((event) => once(daemon, event, done)));
    done.abort();
    if ((daemon.exitCode ?? daemon.signalCode) !== null) throw new Error("The daemon has died.");
    return answer;
  }
}
