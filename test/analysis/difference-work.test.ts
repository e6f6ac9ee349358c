import { expect, test } from 'vitest';
import { differenceOf } from '../../src/analysis/difference/difference.ts';
import { finish } from '../../src/base/steps.ts';
import { regionCounts } from '../../src/picture/inspect/change-report.ts';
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

test('past a thousand changes, the farthest stay apart and the rest are one region', () => {
  const specks = (count, height) =>
    solid(
      Array.from({ length: count }, (_, i) =>
        [0, 1, 2].map((k) => [5 * (i % 40) + (k & 1), 5 * Math.floor(i / 40) + (k >> 1), height(i)]),
      ),
    );
  const regionsOf = (count) =>
    finish(
      differenceOf(
        specks(count, () => 0),
        specks(count, (i) => 0.5 + i / 1000),
      ),
    ).regions;
  expect(regionsOf(1000)).toHaveLength(1000);
  const regions = regionsOf(1200);
  expect(regions.map(({ scattered }) => scattered)).toEqual([...new Array(20).fill(undefined), 1180]);
  expect(regionCounts(regions)).toBe('20 regions moved, 1,180 scattered changes');
  for (const [rank, { maxDistance }] of regions.entries()) expect(maxDistance).toBeCloseTo(1.699 - rank / 1000, 5);
});
