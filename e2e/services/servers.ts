import { execFile, spawn } from "node:child_process";
import { once } from "node:events";
import { mkdirSync, openSync, readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { promisify } from "node:util";
import { listenOnLoopback } from "../../src/agent/testing/scripted-provider.ts";
import { test as base, expect } from "../drawer/fixtures.ts";
import { ollamaProgram } from "./install.ts";

export interface Server {
  origin: string;
  log(): string;
  stop(): Promise<void>;
}

interface Launch {
  name: string;
  command: string[];
  env: Record<string, string>;
  port: number;
}

export async function freePort(): Promise<number> {
  const { origin, close } = await listenOnLoopback(() => {});
  close();
  return Number(new URL(origin).port);
}

/** A real Ollama, which keeps its models through a restart. */
export class RealOllama {
  readonly origin: string;
  readonly #launch: (env: Record<string, string>) => Promise<Server>;
  readonly #env: Record<string, string>;
  server?: Server;

  constructor(home: string, port: number, serve: (launch: Launch) => Promise<Server>) {
    this.origin = `http://127.0.0.1:${port}`;
    this.#env = { HOME: home, OLLAMA_HOST: this.origin, OLLAMA_NO_CLOUD: "1" };
    this.#launch = (env) =>
      serve({ name: "ollama", command: [ollamaProgram, "serve"], env: { ...this.#env, ...env }, port });
  }

  async restart(env: Record<string, string> = {}): Promise<void> {
    await this.server?.stop();
    this.server = await this.#launch(env);
  }

  async create(name: string, modelfile: string): Promise<void> {
    const file = join(this.#env.HOME, `${name}.modelfile`);
    writeFileSync(file, modelfile);
    await promisify(execFile)(ollamaProgram, ["create", name, "--file", file], { env: this.#env });
  }
}

export const test = base.extend<{ serve(launch: Launch): Promise<Server>; ollama: RealOllama }>({
  /** Starts a server on loopback, with the test's home and no other environment, and ends it with the test. */
  serve: async ({ desk }, use, testInfo) => {
    const started: [string, Server][] = [];
    await use(async ({ name, command: [program, ...args], env, port }) => {
      const cwd = join(desk.folder, name);
      mkdirSync(cwd, { recursive: true });
      const logFile = join(cwd, `${started.length}.log`);
      const output = openSync(logFile, "w");
      // In a group of its own, since Ollama runs each model in a child.
      const child = spawn(program, args, {
        cwd,
        env: { HOME: desk.home, ...env },
        stdio: ["ignore", output, output],
        detached: true,
      });
      const exited = once(child, "exit");
      const isOver = () => child.exitCode !== null || child.signalCode !== null;
      const server: Server = {
        origin: `http://127.0.0.1:${port}`,
        log: () => readFileSync(logFile, "utf8"),
        async stop() {
          if (child.pid && !isOver()) process.kill(-child.pid, "SIGKILL");
          await exited;
        },
      };
      started.push([name, server]);
      const isUp = () => isOver() || fetch(`${server.origin}/health`).then(Boolean, () => false);
      await expect.poll(isUp, { timeout: 120_000 }).toBe(true);
      if (isOver()) throw new Error(`${name} did not start:\n${server.log()}`);
      return server;
    });
    for (const [name, server] of started) {
      await server.stop();
      if (testInfo.status === testInfo.expectedStatus) continue;
      writeFileSync(testInfo.outputPath(`${name}.log`), server.log(), { flag: "a" });
    }
  },
  ollama: async ({ desk, serve }, use) => {
    const ollama = new RealOllama(desk.home, await freePort(), serve);
    await ollama.restart();
    await use(ollama);
  },
});
