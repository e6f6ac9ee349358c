/** A long computation that yields wherever it can be paused, so that one version serves callers that wait or not. */
export type Work<Result> = Generator<undefined, Result, undefined>;

/** Short calls get a loop optimized sooner than one long call does. */
const STEPS_PER_CALL = 3 * 512;
const CALLS_PER_PAUSE = 128;

/** Calls `run` on each short stretch from `start` to `end`. All but the last have a length divisible by three. */
export function* inStretches(start: number, end: number, run: (from: number, to: number) => void): Work<void> {
  for (let from = start, calls = 1; from < end; from += STEPS_PER_CALL, calls++) {
    run(from, Math.min(end, from + STEPS_PER_CALL));
    if (calls % CALLS_PER_PAUSE === 0) yield;
  }
}

/** Does all of the work at once. */
export function finished<Result>(work: Work<Result>): Result {
  for (;;) {
    const step = work.next();
    if (step.done) return step.value;
  }
}
