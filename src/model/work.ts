/** Long synchronous work that yields wherever it may be paused. */
export type Work<Result = void> = Generator<void, Result>;

/** Does all that is left of it, without a pause. */
export function finish<Result>(work: Work<Result>): Result {
  for (;;) {
    const step = work.next();
    if (step.done) return step.value;
  }
}
