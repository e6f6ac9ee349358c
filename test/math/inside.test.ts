import fc from 'fast-check';
import { describe, expect, test } from 'vitest';
import { pointInBox, pointInSphere, segmentEntersBox, segmentEntersSphere } from '../../src/math/inside.ts';

const box = { min: [-1, -2, -3], max: [1, 2, 3] };
const sphere = { center: [1, 0, 0], radius: 5 };

test('boundaries are inside', () => {
  expect([pointInBox([1, -2, 3], box), pointInBox([1, -2, 3.001], box)]).toEqual([true, false]);
  expect([pointInSphere([4, 4, 0], sphere), pointInSphere([4, 4, 0.001], sphere)]).toEqual([true, false]);
});

test('a bullet that passes through between two frames has hit', () => {
  expect(segmentEntersBox([-10, 0, 0], [10, 0, 0], box)).toBe(0.45);
  expect(segmentEntersSphere([11, 3, 0], [-9, 3, 0], sphere)).toBeCloseTo(0.3, 12);
});

test('grazing is a hit, and stopping short is not', () => {
  expect(segmentEntersBox([1, 2, -6], [1, 2, 6], box)).toBe(0.25);
  expect(segmentEntersSphere([-9, 5, 0], [11, 5, 0], sphere)).toBe(0.5);
  expect(segmentEntersBox([-10, 0, 0], [-1.001, 0, 0], box)).toBeUndefined();
  expect(segmentEntersSphere([-10, 0, 0], [-4.001, 0, 0], sphere)).toBeUndefined();
});

test('a small sphere is hit or missed rightly from far away', () => {
  const shoot = (y) => segmentEntersSphere([-1e9, y, 0], [1e9, y, 0], { center: [0, 0, 0], radius: 1 });
  expect(shoot(0.99)).toBeCloseTo(0.5, 8);
  expect(shoot(1.01)).toBeUndefined();
});

describe.each([
  ['box', (point) => pointInBox(point, box), (from, to) => segmentEntersBox(from, to, box)],
  ['sphere', (point) => pointInSphere(point, sphere), (from, to) => segmentEntersSphere(from, to, sphere)],
])('a swept segment and a %s', (_, isInside, enters) => {
  const point = fc.array(fc.integer({ min: -7, max: 7 }), { minLength: 3, maxLength: 3 });
  const STEPS = 512;

  test('it enters where the first of many small steps does', () => {
    const agrees = fc.property(point, point, (from, to) => {
      const along = (share) => from.map((value, axis) => value + share * (to[axis] - value));
      const first = Array.from({ length: STEPS + 1 }, (_, step) => step / STEPS).find((share) =>
        isInside(along(share)),
      );
      const entry = enters(from, to);
      if (first !== undefined) return entry <= first + 1e-9 && entry > first - 1.001 / STEPS;
      // The steps can miss a graze. Then the entry is still on the surface.
      return (
        entry === undefined || isInside(along(entry).map((value, axis) => value * 0.999 + (axis === 0 ? 0.001 : 0)))
      );
    });
    fc.assert(agrees, { seed: 1, numRuns: 300 });
  });

  test('with no length it is a point', () => {
    fc.assert(
      fc.property(point, (at) => enters(at, at) === (isInside(at) ? 0 : undefined)),
      { seed: 1 },
    );
  });
});
