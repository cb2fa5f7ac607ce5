import type { Worker } from "node:worker_threads";
import { type Failure, Refusal } from "../model/errors.ts";

/** `isSound` says that the job failed for its input alone, so that the worker can go on. */
export type Outcome<Value = unknown> = { value: Value } | { failure: Failure; isSound?: boolean };

interface Setup {
  start(): Worker;
  /** What it does, as the subject of a sentence. */
  work: string;
  jobMs?: number;
}

/** WebAssembly never gives memory back, so the worker ends soon after its last job. */
const IDLE_MS = 10_000;
const JOB_MS = 30_000;

/** Unlike other failures, it may not happen again: the machine may only have been busy. */
export class TimedOut extends Refusal {
  constructor(work: string, ms: number) {
    super("TOO_LARGE", `${work} took more than ${ms / 1000} seconds.`);
  }
}

/** A worker that takes one job at a time. It starts when there is one, and is ended if that takes too long. */
export class JobThread<Job> {
  readonly #setup: Setup;
  #worker: Worker | undefined;
  #idle: NodeJS.Timeout | undefined;
  #lastJob: Promise<unknown> = Promise.resolve();

  constructor(setup: Setup) {
    this.#setup = setup;
  }

  run<Value>(job: Job, ms = this.#setup.jobMs ?? JOB_MS): Promise<Value> {
    const result = this.#lastJob.then(() => this.#send(job, ms));
    this.#lastJob = result.catch(() => undefined);
    return result as Promise<Value>;
  }

  /** A worker, or a thread of its own, may fail between jobs too. An error that nobody hears would end the daemon. */
  #start(): Worker {
    const worker = this.#setup.start();
    return worker.on("error", () => {
      if (this.#worker === worker) this.#worker = undefined;
    });
  }

  #stop(): void {
    void this.#worker?.terminate();
    this.#worker = undefined;
  }

  async #send(job: Job, ms: number): Promise<unknown> {
    clearTimeout(this.#idle);
    this.#worker ??= this.#start();
    const worker = this.#worker;
    const outcome = await this.#outcomeOf(worker, job, ms);
    worker.unref();
    // A decoder that gave up part way may have left its memory in any state.
    if ("failure" in outcome && !outcome.isSound) this.#stop();
    else this.#idle = setTimeout(() => this.#stop(), IDLE_MS).unref();
    if ("failure" in outcome)
      throw outcome.failure instanceof TimedOut ? outcome.failure : Refusal.from(outcome.failure);
    return outcome.value;
  }

  #outcomeOf(worker: Worker, job: Job, ms: number): Promise<Outcome> {
    const { work } = this.#setup;
    return new Promise((resolve) => {
      const settle = (outcome: Outcome) => {
        clearTimeout(deadline);
        worker.off("message", settle).off("error", fail);
        resolve(outcome);
      };
      const fail = (error: Error) =>
        settle({ failure: { code: "INTERNAL", message: `${work} failed: ${error.message}` } });
      const deadline = setTimeout(() => settle({ failure: new TimedOut(work, ms) }), ms);
      worker.on("message", settle).on("error", fail).postMessage(job);
    });
  }
}
