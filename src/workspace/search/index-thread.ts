import { existsSync, rmSync } from "node:fs";
import { Worker } from "node:worker_threads";
import { Refusal } from "../../model/errors.ts";
import type { IndexJobs } from "./index-jobs.ts";

const IDLE_AFTER_INDEXING_MS = 2000;
/** One query is often followed by another. */
const IDLE_AFTER_QUERY_MS = 30_000;

type Job = keyof IndexJobs;

interface Running {
  worker: Worker;
  /** Answers come in the order of their questions. */
  waiting: { resolve(answer: unknown): void; reject(error: Error): void }[];
  exited: Promise<void>;
}

/** The worker that owns index.db. It starts when there is work and ends when idle, which gives its memory back. */
export class IndexThread {
  readonly #file: string;
  readonly #onEmpty: () => void;
  #running: Running | undefined;
  #ending: Promise<void> | undefined;
  #idleTimer: NodeJS.Timeout | undefined;
  #keepUntil = 0;
  #isClosed = false;
  /** No worker has run since, so `onEmpty`, which goes through every file, has nothing to add. */
  #isDiscarded = false;

  /** `onEmpty` is called when the index turns out to have been deleted, or has had to be discarded. */
  constructor(file: string, onEmpty: () => void) {
    this.#file = file;
    this.#onEmpty = onEmpty;
  }

  /** The file may be deleted at any time. */
  checkFile(): void {
    if (!this.#running && !this.#isDiscarded && !existsSync(this.#file)) this.#discard();
  }

  async ask<J extends Job>(job: J, ...[input]: Parameters<IndexJobs[J]>): Promise<ReturnType<IndexJobs[J]>> {
    while (this.#ending) await this.#ending;
    if (this.#isClosed) throw new Refusal("INTERNAL", "The daemon is stopping.", "Search again.");
    const { worker, waiting } = this.#running ?? this.#start();
    clearTimeout(this.#idleTimer);
    const idle = ["update", "paths", "stampOf", "put"].includes(job) ? IDLE_AFTER_INDEXING_MS : IDLE_AFTER_QUERY_MS;
    const answer = await new Promise((resolve, reject) => {
      waiting.push({ resolve, reject });
      worker.postMessage({ job, input });
    });
    this.#keepUntil = Math.max(this.#keepUntil, performance.now() + idle);
    if (waiting.length === 0) {
      clearTimeout(this.#idleTimer);
      this.#idleTimer = setTimeout(() => this.#end(), this.#keepUntil - performance.now()).unref();
    }
    return answer as ReturnType<IndexJobs[J]>;
  }

  async close(): Promise<void> {
    this.#isClosed = true;
    clearTimeout(this.#idleTimer);
    const running = this.#running;
    this.#end();
    // A huge document may take it longer than a daemon should take to stop. What is not committed is done again.
    const impatience = setTimeout(() => running?.worker.terminate(), 1000);
    await this.#ending;
    clearTimeout(impatience);
  }

  #start(): Running {
    this.checkFile();
    this.#isDiscarded = false;
    const worker = new Worker(new URL("./worker.ts", import.meta.url), {
      workerData: this.#file,
      resourceLimits: { maxYoungGenerationSizeMb: 4 },
    });
    const waiting: Running["waiting"] = [];
    let failure: Error | undefined;
    worker.on("message", (answer) => waiting.shift()?.resolve(answer));
    worker.on("error", (error: Error) => {
      failure = error;
    });
    const exited = new Promise<void>((resolve) => {
      worker.once("exit", () => {
        this.#running = undefined;
        this.#ending = undefined;
        if (failure) this.#discard();
        const cause = `The search index failed: ${failure?.message ?? "the daemon is stopping"}.`;
        for (const { reject } of waiting) reject(new Refusal("UNREADABLE", cause, "Search again to rebuild it."));
        resolve();
      });
    });
    this.#running = { worker, waiting, exited };
    return this.#running;
  }

  #end(): void {
    if (!this.#running || this.#ending) return;
    this.#running.worker.postMessage({ job: "close" });
    this.#ending = this.#running.exited;
  }

  #discard(): void {
    try {
      for (const ending of ["", "-wal", "-shm"]) rmSync(this.#file + ending, { force: true, recursive: true });
    } catch {
      // Then the next worker fails too, and whoever asked is told why.
    }
    this.#isDiscarded = true;
    this.#onEmpty();
  }
}
