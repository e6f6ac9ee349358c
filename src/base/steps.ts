import { cached } from './cached.ts';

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

/** Has `run` go through the numbers from 0 to `count`, a few at a time. `stepLength` is a multiple of `RUN_LENGTH`. */
export function* inRuns(count: number, run: (start: number, end: number) => void, stepLength = STEP_LENGTH): Steps {
  for (let start = 0; start < count; start += RUN_LENGTH) {
    run(start, Math.min(start + RUN_LENGTH, count));
    if ((start + RUN_LENGTH) % stepLength === 0) yield;
  }
}

/** Steps that several frames can wait for. If one frame is dropped, the next goes on where it stopped. */
export class ResumableWork<Result> {
  private last?: IteratorResult<void, Result> = undefined;
  private failure?: { readonly error: unknown } = undefined;
  private readonly steps: Steps<Result>;

  constructor(steps: Steps<Result>) {
    this.steps = steps;
  }

  *result(): Steps<Result> {
    while (!this.last?.done) {
      // A generator that has thrown reports that it is done, so the error is kept and thrown again.
      if (this.failure) throw this.failure.error;
      try {
        this.last = this.steps.next();
      } catch (error) {
        this.failure = { error };
        throw error;
      }
      if (!this.last.done) yield;
    }
    return this.last.value;
  }
}

/** As `cached`, for work in steps. */
export function cachedSteps<Key extends object, Value>(derive: (key: Key) => Steps<Value>): (key: Key) => Steps<Value> {
  const workOn = cached((key: Key) => new ResumableWork(derive(key)));
  return (key) => workOn(key).result();
}
