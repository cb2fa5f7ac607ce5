import type { JobThread } from "../job-thread.ts";

/** Gives each job a thread that is free, so that a long job holds up no other. */
export class ThreadPool<Job> {
  /** The one that was used last is at the end, since its worker is the likeliest to be running. */
  readonly #free: JobThread<Job>[];
  readonly #waiting: ((thread: JobThread<Job>) => void)[] = [];

  constructor(threads: JobThread<Job>[]) {
    this.#free = threads;
  }

  async run<Value>(job: Job, ms?: number): Promise<Value> {
    const thread = this.#free.pop() ?? (await new Promise<JobThread<Job>>((take) => this.#waiting.push(take)));
    try {
      return await thread.run(job, ms);
    } finally {
      const next = this.#waiting.shift();
      if (next) next(thread);
      else this.#free.push(thread);
    }
  }
}
