import { expect, test } from 'vitest';
import { differenceOf } from '../../src/analysis/difference/difference.ts';
import { drilled, fannedPrism, solid } from './difference-solids.ts';

/** Far more than these small solids need. */
const MOST_STEPS = 500;

// On each of these, a cut that shaves only the rim of a patch could be made again and again.
test.each([
  ['a pocket that has moved and shrunk', drilled([20, 20], 3, 2), drilled([21, 20.3], 1, 3)],
  ['a shallow pocket that has moved', drilled([20, 20], 3, 0.7), drilled([23, 20], 3, 0.7)],
  ['a prism with more sides', fannedPrism(6, 0), fannedPrism(30, 0)],
])('the comparison of %s comes to an end', (_, a, b) => {
  const steps = differenceOf(solid(a), solid(b));
  let step = steps.next();
  for (let count = 0; count < MOST_STEPS && !step.done; count++) step = steps.next();
  expect(step).toMatchObject({ done: true, value: { same: false } });
});
