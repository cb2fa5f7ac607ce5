import { randomUUID } from "node:crypto";
import { Refusal, toFailure } from "../model/errors.ts";
import type { Answer, NoticeLevel, Question } from "../model/wire/drawer.ts";
import type { CallsFromExtensions, Contribution, ExtensionCalls, ToolOutcome } from "./protocol.ts";
import type { Source } from "./sources.ts";
import { Supervisor } from "./supervisor.ts";

const LOAD_MS = 8_000;
const ABORT_MS = 3_000;

export interface Extension extends Contribution {
  source: Source;
}

/** Whoever an extension's code is running for. */
export interface Audience {
  signal: AbortSignal;
  /** Absent when nobody is there to answer. */
  ui?: { ask(question: Question): Promise<Answer>; notify(text: string, level: NoticeLevel): void };
}

interface Options {
  projectRoot: string;
  beforeStart(): void;
  onProblem(): void;
}

/**
 * Runs trusted extensions in a process of their own. It is not Pi's, so that commands need neither Pi nor a model, and
 * an extension that crashes or spins takes no answer down with it.
 */
export class ExtensionHost {
  readonly #child: Supervisor<ExtensionCalls, CallsFromExtensions>;
  readonly #audiences = new Map<string, Audience>();
  /** By the source's path. One that failed to load is not tried again until the sources change. */
  readonly #broken = new Map<string, string>();
  readonly #strayErrors = new Map<string, string>();
  #sources: Source[] = [];
  #loaded: Extension[] = [];
  #isLive = false;
  /** A load waits for earlier loads, and until aborted code has stopped or been killed. */
  #pending: Promise<unknown> = Promise.resolve();

  constructor({ projectRoot, beforeStart, onProblem }: Options) {
    this.#child = new Supervisor<ExtensionCalls, CallsFromExtensions>({
      name: "The extensions' process",
      entry: new URL("./child/extensions/main.ts", import.meta.url),
      args: [],
      cwd: projectRoot,
      beforeStart,
      onGone: () => {
        this.#isLive = false;
      },
      answers: {
        ask: ({ id, question }) => this.#audiences.get(id)?.ui?.ask(question),
        notify: ({ id, text, level }) => this.#audiences.get(id)?.ui?.notify(text, level),
        strayError: ({ file, message }) => {
          this.#strayErrors.set(this.#sources.find(({ real }) => real === file)?.path ?? "An extension", message);
          onProblem();
        },
      },
    });
  }

  get problems(): { source: string; message: string }[] {
    return [...this.#broken, ...this.#strayErrors].map(([source, message]) => ({ source, message }));
  }

  /** Makes these the only sources that run. Code that was loaded from others is ended. */
  use(sources: Source[]): Promise<Extension[]> {
    const loading = this.#pending.then(async () => {
      if (fingerprint(sources) !== fingerprint(this.#sources)) {
        this.#child.kill("The extensions changed while this was running.");
        this.#sources = sources;
        this.#broken.clear();
        this.#strayErrors.clear();
      }
      while (!this.#isLive && (await this.#loadAll()) === "again");
      return this.#loaded;
    });
    this.#pending = loading.catch(() => {});
    return loading;
  }

  runCommand({ source }: Extension, name: string, args: string, audience: Audience): Promise<void> {
    return this.#invoke(source, audience, (call) => this.#child.call("command", { ...call, name, args }));
  }

  runTool({ source }: Extension, name: string, args: unknown, audience: Audience): Promise<ToolOutcome> {
    return this.#invoke(source, audience, (call) => this.#child.call("tool", { ...call, name, args }));
  }

  close(): Promise<void> {
    return this.#child.close();
  }

  /** One at a time, so that the one which hangs or exits can be named. The others then need a new process. */
  async #loadAll(): Promise<"done" | "again"> {
    const sources = this.#sources.filter(({ path }) => !this.#broken.has(path));
    this.#loaded = [];
    if (sources.length === 0) return "done";
    await this.#child.call("allow", { hashes: Object.fromEntries(sources.flatMap(({ hashes }) => [...hashes])) });
    for (const source of sources) {
      const timer = setTimeout(() => this.#child.kill(`It did not load within ${LOAD_MS / 1000} seconds.`), LOAD_MS);
      try {
        this.#loaded.push({
          source,
          ...(await this.#child.call("load", { file: source.real, isAgent: source.isAgent })),
        });
      } catch (error) {
        this.#broken.set(source.path, toFailure(error).message);
      } finally {
        clearTimeout(timer);
      }
      if (this.#child.pid === undefined) return "again";
    }
    this.#isLive = true;
    return "done";
  }

  async #invoke<T>(
    source: Source,
    audience: Audience,
    start: (call: { id: string; file: string; hasUi: boolean }) => Promise<T>,
  ): Promise<T> {
    const { signal, ui } = audience;
    const id = randomUUID();
    const stopped = Promise.withResolvers<never>();
    const refusal = new Refusal("INVALID", "It was stopped.");
    const onAbort = () => {
      stopped.reject(refusal);
      this.#abort(id, source);
    };
    if (signal.aborted) throw refusal;
    signal.addEventListener("abort", onAbort);
    this.#audiences.set(id, audience);
    try {
      return await Promise.race([start({ id, file: source.real, hasUi: ui !== undefined }), stopped.promise]);
    } finally {
      signal.removeEventListener("abort", onAbort);
      this.#audiences.delete(id);
    }
  }

  #abort(id: string, source: Source): void {
    if (this.#child.pid === undefined) return;
    const timer = setTimeout(() => this.#child.kill(`${source.path} did not stop, so extensions restart.`), ABORT_MS);
    const settled = () => clearTimeout(timer);
    this.#pending = Promise.all([this.#pending, this.#child.call("abort", { id }).then(settled, settled)]);
  }
}

const fingerprint = (sources: Source[]): string => JSON.stringify(sources.map(({ path, hashes }) => [path, ...hashes]));
