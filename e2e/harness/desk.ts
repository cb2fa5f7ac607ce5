import { execFile } from "node:child_process";
import { existsSync, mkdirSync, mkdtempSync, readdirSync, readFileSync, realpathSync, writeFileSync } from "node:fs";
import { rm } from "node:fs/promises";
import { tmpdir } from "node:os";
import { dirname, join, resolve } from "node:path";
import { setTimeout as delay } from "node:timers/promises";
import type { Page } from "@playwright/test";
import { executable } from "../../scripts/root.ts";
import { isAlive } from "../../src/daemon/project/alive.ts";
import type { Tokens } from "../../src/daemon/project/tokens.ts";
import { Refusal } from "../../src/model/errors.ts";
import { type ToolResult, textOf } from "../../src/model/tool.ts";
import type { Method, Params, Result } from "../../src/model/wire/index.ts";
import { connectMcp, type McpClient, type McpOptions } from "./mcp.ts";

interface CliResult {
  code: number;
  stdout: string;
  stderr: string;
}

interface DeskOptions {
  /** The project folder's name. */
  name?: string;
  env?: Record<string, string>;
  /** Another copy of the product, such as an installed one. */
  executable?: string;
}

interface RunOptions {
  cwd?: string;
  env?: Record<string, string>;
  input?: string;
}

interface RunningDaemon {
  pid: number;
  port: number;
  url: string;
  stateFolder: string;
  tokens: Tokens;
}

const readJson = (file: string) => JSON.parse(readFileSync(file, "utf8"));
const SYSTEM_VARIABLES = ["PATH", "SystemRoot", "ComSpec", "PATHEXT"];

/** The built product on a temporary project, with a temporary home and a clean environment. */
export class Desk {
  /** Holds the project and the home. Anything else put here is outside the roots, and is cleaned up. */
  readonly folder = realpathSync.native(mkdtempSync(join(tmpdir(), "onlythis-")));
  readonly home = join(this.folder, "home");
  readonly project: string;
  readonly executable: string;
  /** What every process gets. Change it before the daemon starts. */
  readonly env: Record<string, string>;
  private readonly clients: McpClient[] = [];
  private starting: Promise<RunningDaemon> | undefined;

  constructor({ name = "project", env = {}, executable: other = executable }: DeskOptions = {}) {
    this.executable = other;
    this.project = join(this.folder, name);
    for (const folder of [this.project, this.home]) mkdirSync(folder, { recursive: true });
    this.env = {
      ...Object.fromEntries(SYSTEM_VARIABLES.flatMap((key) => (process.env[key] ? [[key, process.env[key]]] : []))),
      HOME: this.home,
      USERPROFILE: this.home,
      ONLYTHIS_HOME: join(this.home, ".onlythis"),
      CANVAS_PORT: "0",
      BROWSER: "none",
      ...env,
    };
  }

  /** Gives the absolute path. */
  write(path: string, content: string | Uint8Array): string {
    const file = resolve(this.project, path);
    mkdirSync(dirname(file), { recursive: true });
    writeFileSync(file, content);
    return file;
  }

  read(path: string): string {
    return readFileSync(resolve(this.project, path), "utf8");
  }

  cli(...args: string[]): Promise<CliResult> {
    return this.run(args);
  }

  run(args: string[], { cwd = this.project, env, input }: RunOptions = {}): Promise<CliResult> {
    return new Promise((done) => {
      const options = { cwd, env: { ...this.env, ...env }, maxBuffer: Number.POSITIVE_INFINITY };
      const child = execFile(process.execPath, [this.executable, ...args], options, (_error, stdout, stderr) =>
        done({ code: child.exitCode ?? -1, stdout, stderr }),
      );
      child.stdin?.end(input);
    });
  }

  /** Every daemon that runs under this home, with the project that it serves. */
  daemons(): (RunningDaemon & { projectRoot: string })[] {
    const projects = join(this.env.ONLYTHIS_HOME ?? "", "projects");
    return (existsSync(projects) ? readdirSync(projects) : []).flatMap((id) => {
      const stateFolder = join(projects, id);
      try {
        const { pid, port, projectRoot } = readJson(join(stateFolder, "daemon.json"));
        const tokens = readJson(join(stateFolder, "tokens.json"));
        return isAlive(pid) ? [{ pid, port, projectRoot, stateFolder, tokens, url: `http://127.0.0.1:${port}` }] : [];
      } catch {
        return [];
      }
    });
  }

  /** Starts the daemon unless it is running. It comes back on the port that it had. */
  async start(): Promise<RunningDaemon> {
    const find = () => this.daemons().find(({ projectRoot }) => projectRoot === this.project);
    const launch = async () => {
      const { stderr } = await this.cli("start", "--project", this.project).finally(() => {
        this.starting = undefined;
      });
      const started = find();
      if (!started) throw new Error(`The daemon did not start: ${stderr}`);
      return started;
    };
    const running = find();
    if (running) return running;
    this.starting ??= launch();
    return this.starting;
  }

  async stop(): Promise<void> {
    const { code, stderr } = await this.cli("stop", "--project", this.project);
    if (code !== 0) throw new Error(stderr);
  }

  /** `kill -9` for every daemon of this desk. */
  async kill(): Promise<void> {
    for (const { pid } of this.daemons()) {
      try {
        process.kill(pid, "SIGKILL");
      } catch {
        // It was already on its way out.
      }
    }
    while (this.daemons().length > 0) await delay(5);
  }

  /** A `POST` with a token. */
  async post(path: string, body: unknown, as: keyof Tokens = "person"): Promise<Response> {
    const { url, tokens } = await this.start();
    return fetch(url + path, {
      method: "POST",
      headers: { authorization: `Bearer ${tokens[as]}` },
      body: JSON.stringify(body),
    });
  }

  /** A tool call over HTTP, in the shell's conversation. */
  async call(tool: string, args: object = {}): Promise<ToolResult & { text: string; isError: boolean }> {
    const result: ToolResult = await (await this.post(`/api/tools/${tool}`, args, "agent")).json();
    if (!result.content) throw new Error(JSON.stringify(result));
    return { ...result, text: textOf(result), isError: result.isError === true };
  }

  /** A request as the person. Rejects with a `Refusal`. */
  async request<M extends Method>(method: M, params: Params<M>): Promise<Result<M>> {
    const response = await this.post(`/api/requests/${method}`, params);
    const answer = await response.json();
    if (!response.ok) throw new Refusal(answer.code, answer.message);
    return answer.result;
  }

  /** The official client, on an `onlythis mcp` of its own. */
  async mcp({ args = [], env, ...options }: McpOptions = {}): Promise<McpClient> {
    const client = await connectMcp({
      cwd: this.project,
      ...options,
      args: [this.executable, "mcp", ...args],
      env: { ...this.env, ...env },
    });
    this.clients.push(client);
    return client;
  }

  async signInUrl(path?: string): Promise<string> {
    const url = new URL((await (await this.post("/api/open", {})).json()).toOpen);
    if (path) url.searchParams.set("doc", path);
    return url.href;
  }

  /** Signs the page in, and opens a document. */
  async open(page: Page, path?: string): Promise<void> {
    const url = await this.signInUrl(path);
    // An address that differs only in its fragment would not load.
    if (page.url() !== "about:blank") await page.goto("about:blank");
    const signedIn = page.waitForEvent("websocket");
    await Promise.all([signedIn, page.goto(url)]);
  }

  /** The daemons' logs, to explain a failed test. */
  logs(): string {
    const files = this.daemons().map(({ stateFolder }) => join(stateFolder, "daemon.log"));
    return files.map((file) => readFileSync(file, "utf8")).join("\n");
  }

  /** Ends every process of this desk, and removes its files. */
  async close(): Promise<void> {
    await Promise.all(this.clients.map((client) => client.close()));
    await this.kill();
    // An agent's process that was still starting outlives its daemon for a moment, and may write as we remove. Unlike
    // `rmSync`, this looks at the folder again on each retry.
    await rm(this.folder, { recursive: true, force: true, maxRetries: 10 });
  }
}

/** A desk outside a test. Nothing runs until it is needed; call `close` when done. */
export const startDesk = (options?: DeskOptions): Desk => new Desk(options);
