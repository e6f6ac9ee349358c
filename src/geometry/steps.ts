/** Long work that pauses now and then. Whoever runs it may do other things between two steps, or drop it. */
export type Steps<Result = void> = Generator<void, Result, void>;

/** About how many vertices or triangles make a step, which then takes a few milliseconds. */
export const STEP_LENGTH = 1 << 15;

/**
 * Long loops are cut into calls of this many steps. The engine compiles a function well only after it has seen it
 * return, and one that it had to compile in the middle of its first long call can stay ten times slower.
 */
export const RUN_LENGTH = 256;

export function finish<Result>(steps: Steps<Result>): Result {
  for (;;) {
    const step = steps.next();
    if (step.done) return step.value;
  }
}

/** Has `run` go through the numbers from 0 to `count`, a few at a time. */
export function* inRuns(count: number, run: (start: number, end: number) => void): Steps {
  for (let start = 0; start < count; start += RUN_LENGTH) {
    run(start, Math.min(start + RUN_LENGTH, count));
    if ((start + RUN_LENGTH) % STEP_LENGTH === 0) yield;
  }
}
