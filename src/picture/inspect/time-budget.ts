import type { Steps } from '../../base/steps.ts';

/** Runs long work for a frame, and gives undefined if the frame has to go on without its result. */
export type TimeBudget = <Result>(steps: Steps<Result>) => Steps<{ readonly result: Result } | undefined>;

/** The longest that a moving frame waits, in milliseconds. */
const LONGEST_WAIT = 25;

export const unlimited: TimeBudget = function* (steps) {
  return { result: yield* steps };
};

/** For one moving frame. The work must be of a kind that the next frame can take up. */
export const oneFrameBudget = (): TimeBudget => budgetOf(LONGEST_WAIT);

/** How long a key or a click may hold up the others, in milliseconds. */
export const LONGEST_KEY_WAIT = 300;

export const keyBudget = (): TimeBudget => budgetOf(LONGEST_KEY_WAIT);

export function budgetOf(milliseconds: number): TimeBudget {
  const endsAt = performance.now() + milliseconds;
  return function* (steps) {
    for (;;) {
      const step = steps.next();
      if (step.done) return { result: step.value };
      if (performance.now() > endsAt) return undefined;
      yield;
    }
  };
}
