// Playwright drives only its own builds of Firefox and WebKit. The system's speak WebDriver, of which little is needed.
import { type ChildProcess, spawn } from "node:child_process";
import { once } from "node:events";
import { mkdirSync, writeFileSync } from "node:fs";
import { createServer } from "node:net";
import { join } from "node:path";
import type { Readable } from "node:stream";
import { orNothing } from "../../src/model/errors.ts";
import { type Desk, expect } from "../harness/index.ts";

const WINDOW = { width: 1400, height: 900 };

export interface Driver {
  goto(url: string): Promise<unknown>;
  /** The expression gives a string, or a promise of one. */
  evaluate(expression: string): Promise<string>;
  /** Real input, as WebDriver's lists of actions. */
  perform(actions: object[]): Promise<unknown>;
}

/** With the processes that it has started. Gives whether it was running. */
function end({ pid, exitCode, signalCode, spawnfile }: ChildProcess): boolean {
  if (pid === undefined || exitCode !== null || signalCode !== null) return false;
  // An X server that is killed leaves its socket behind.
  orNothing(() => process.kill(-pid, spawnfile === "Xvfb" ? "SIGTERM" : "SIGKILL"));
  return true;
}

/** The programs that one test starts, in its desk's home. */
export class Programs {
  readonly home: string;
  /** All that they have printed, to explain a failure. */
  output = "";
  readonly #env: Record<string, string>;
  readonly #children: ChildProcess[] = [];

  constructor({ home, env }: Desk) {
    this.home = home;
    this.#env = { PATH: env.PATH, HOME: home, TMPDIR: home, XDG_RUNTIME_DIR: home, LANG: "C.UTF-8" };
  }

  start(command: string, args: string[], env: Record<string, string> = {}): ChildProcess {
    const child = spawn(command, args, { env: { ...this.#env, ...env }, detached: true });
    for (const stream of [child.stdout, child.stderr])
      stream.on("data", (text) => {
        this.output += text;
      });
    this.#children.push(child);
    // For a run that is interrupted.
    process.once("exit", () => end(child));
    return child;
  }

  async end(): Promise<void> {
    for (const child of this.#children.reverse()) {
      if (end(child)) await once(child, "exit");
    }
  }
}

function printed(stream: Readable | null, pattern: RegExp): Promise<string> {
  let all = "";
  return new Promise((resolve, reject) => {
    stream?.on("data", (text) => {
      all += text;
      const found = pattern.exec(all);
      if (found) resolve(found[1]);
    });
    stream?.on("end", () => reject(new Error(`It ended before it printed ${pattern}: ${all}`)));
  });
}

/** Its remote agent turns off updates, telemetry and first-run pages by itself. This keeps the rest on loopback. */
const FIREFOX_PREFERENCES = { "network.dns.disabled": true, "network.captive-portal-service.enabled": false };

export async function firefox(programs: Programs): Promise<Driver> {
  const profile = join(programs.home, "firefox");
  mkdirSync(profile);
  const lines = Object.entries(FIREFOX_PREFERENCES).map(([name, value]) => `user_pref("${name}", ${value});\n`);
  writeFileSync(join(profile, "user.js"), lines.join(""));
  const args = ["--headless", "--no-remote", "--profile", profile, "--remote-debugging-port=0"];
  const size = { MOZ_HEADLESS_WIDTH: `${WINDOW.width}`, MOZ_HEADLESS_HEIGHT: `${WINDOW.height}` };
  const address = await printed(programs.start("firefox-esr", args, size).stderr, /listening on (ws:\S+)\n/);
  const socket = new WebSocket(`${address}/session`);
  const waiting = new Map<number, PromiseWithResolvers<unknown>>();
  socket.onmessage = ({ data }) => {
    const { id, error, message, result } = JSON.parse(data);
    if (error) waiting.get(id)?.reject(new Error(`${error}: ${message}`));
    else waiting.get(id)?.resolve(result);
  };
  await once(socket, "open");
  const send = (method: string, params: object) => {
    const [id, answer] = [waiting.size, Promise.withResolvers()];
    waiting.set(id, answer);
    socket.send(JSON.stringify({ id, method, params }));
    return answer.promise.then(Object);
  };
  await send("session.new", { capabilities: {} });
  // The first tab is still loading its start page.
  const { context } = await send("browsingContext.create", { type: "tab" });
  await send("browsingContext.setViewport", { context, viewport: WINDOW });
  return {
    goto: (url) => send("browsingContext.navigate", { context, url, wait: "complete" }),
    async evaluate(expression) {
      const answer = await send("script.evaluate", { expression, target: { context }, awaitPromise: true });
      if (answer.exceptionDetails) throw new Error(answer.exceptionDetails.text);
      return answer.result.value;
    },
    perform: (actions) => send("input.performActions", { context, actions }),
  };
}

async function freePort(): Promise<number> {
  const server = createServer().listen(0, "127.0.0.1");
  await once(server, "listening");
  const { port } = Object(server.address());
  await once(server.close(), "close");
  return port;
}

export async function webKit(programs: Programs): Promise<Driver> {
  const screen = ["-screen", "0", `${WINDOW.width}x${WINDOW.height}x24`];
  const display = await printed(
    programs.start("Xvfb", ["-displayfd", "1", "-nolisten", "tcp", "-noreset", ...screen]).stdout,
    /(\d+)\n/,
  );
  const port = await freePort();
  programs.start("WebKitWebDriver", [`--port=${port}`], {
    DISPLAY: `:${display}`,
    // There is no GPU, no session bus and no screen reader.
    WEBKIT_DISABLE_COMPOSITING_MODE: "1",
    DBUS_SESSION_BUS_ADDRESS: "disabled:",
    NO_AT_BRIDGE: "1",
  });
  const send = async (path: string, body?: object) => {
    const request = { method: body ? "POST" : "GET", body: JSON.stringify(body), signal: AbortSignal.timeout(90_000) };
    const response = await fetch(`http://127.0.0.1:${port}${path}`, request).catch((cause) => {
      throw new Error(`No answer to ${path} ${request.body}`, { cause });
    });
    const { value } = await response.json();
    if (!response.ok) throw new Error(`${value.error}: ${value.message}`);
    return value;
  };
  await expect(() => send("/status")).toPass({ timeout: 60_000 });
  const session = `/session/${(await send("/session", { capabilities: {} })).sessionId}`;
  await send(`${session}/window/rect`, WINDOW);
  return {
    goto: (url) => send(`${session}/url`, { url }),
    evaluate: (expression) => send(`${session}/execute/sync`, { script: `return ${expression}`, args: [] }),
    perform: (actions) => send(`${session}/actions`, { actions }),
  };
}
