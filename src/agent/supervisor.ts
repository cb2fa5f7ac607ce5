import { type ChildProcess, fork } from "node:child_process";
import { join } from "node:path";
import { Refusal } from "../model/errors.ts";
import { type Answers, type Calls, Channel } from "./channel.ts";
import type { AgentCalls, CallsFromAgent } from "./protocol.ts";

const IDLE_MS = 15 * 60_000;
const EXIT_GRACE_MS = 3_000;

interface Options<Local extends Calls<Local>> {
  /** How messages name it, such as `The agent's process`. */
  name: string;
  entry: URL;
  args: string[];
  cwd: string;
  answers: Answers<Local>;
  /** May refuse. */
  beforeStart(): void;
  /** Whatever the child held is gone. */
  onGone?(): void;
}

/** A child that is forked by the first call, forked again after a crash, and ended when it has long been idle. */
export class Supervisor<Remote extends Calls<Remote>, Local extends Calls<Local>> {
  readonly #options: Options<Local>;
  #running?: { child: ChildProcess; channel: Channel<Remote, Local> };
  #openCalls = 0;
  #idleTimer?: NodeJS.Timeout;
  /** What the calls that were open at the last crash failed with. */
  lastCrash?: Refusal;

  constructor(options: Options<Local>) {
    this.#options = options;
  }

  get pid(): number | undefined {
    return this.#running?.child.pid;
  }

  async call<Name extends keyof Remote & string>(method: Name, params: Parameters<Remote[Name]>[0]) {
    this.#running ??= this.#start();
    clearTimeout(this.#idleTimer);
    this.#openCalls++;
    try {
      return await this.#running.channel.call(method, params);
    } finally {
      if (--this.#openCalls === 0) this.#idleTimer = setTimeout(() => this.close(), IDLE_MS).unref();
    }
  }

  /** Does nothing unless the child is running. */
  tell<Name extends keyof Remote & string>(method: Name, params: Parameters<Remote[Name]>[0]): void {
    this.#running?.channel.tell(method, params);
  }

  /** Ends a child that may no longer be listening. Its open calls fail with `reason`. */
  kill(reason: string): void {
    this.#release(new Refusal("INTERNAL", reason))?.kill("SIGKILL");
  }

  /** Lets the child finish writing, which a sign-in token that has just been renewed depends on. */
  async close(): Promise<void> {
    const child = this.#release(new Refusal("INTERNAL", `${this.#options.name} was shut down.`));
    if (!child) return;
    const exited = new Promise((resolve) => child.once("exit", resolve));
    const timer = setTimeout(() => child.kill("SIGKILL"), EXIT_GRACE_MS);
    if (child.connected) child.disconnect();
    await exited;
    clearTimeout(timer);
  }

  #start() {
    const { name, entry, args, cwd, answers, beforeStart } = this.#options;
    beforeStart();
    const child = fork(entry, args, { cwd, execArgv: [], stdio: ["ignore", "inherit", "inherit", "ipc"] });
    // A send fails only when the child is gone, and its exit reports that.
    const channel = new Channel<Remote, Local>((packet) => child.send(packet, () => {}), answers);
    const crashed = (how: string) => {
      if (this.#running?.child !== child) return;
      this.lastCrash = new Refusal("INTERNAL", `${name} crashed (${how}).`);
      this.#release(this.lastCrash);
    };
    child.on("message", (message) => this.#running?.child === child && channel.receive(message));
    child.on("error", (error) => crashed(error.message));
    child.on("exit", (code, signal) => crashed(signal ?? `exit code ${code}`));
    return { child, channel };
  }

  #release(reason: Refusal): ChildProcess | undefined {
    const running = this.#running;
    if (!running) return undefined;
    this.#running = undefined;
    running.channel.failAll(reason);
    this.#options.onGone?.();
    return running.child;
  }
}

export type AgentProcess = Supervisor<AgentCalls, CallsFromAgent>;

/** The process that holds Pi, so that the daemon never pays for importing it. */
export const superviseAgent = (
  { projectRoot, home }: { projectRoot: string; home: string },
  options: Pick<Options<CallsFromAgent>, "answers" | "beforeStart">,
): AgentProcess =>
  new Supervisor<AgentCalls, CallsFromAgent>({
    name: "The agent's process",
    entry: new URL("./child/pi/main.ts", import.meta.url),
    // Keys and endpoints are kept in the person's onlythis folder.
    args: [projectRoot, join(home, "agent")],
    // Not the project, so that nothing in it can be mistaken for Pi's configuration (A4).
    cwd: home,
    ...options,
  });
