/** Long synchronous work that yields wherever it may be paused. */
export type Work<Result = void> = Generator<void, Result>;

/** Does all that is left of it, without a pause. */
export function finish<Result>(work: Work<Result>): Result {
  for (;;) {
    const step = work.next();
    if (step.done) return step.value;
  }
}

/** Short work is not paused, so that its call keeps its place among the caller's others. */
export function* pausingIf<Result>(isLong: boolean, work: Work<Result>): Work<Result> {
  return isLong ? yield* work : finish(work);
}
