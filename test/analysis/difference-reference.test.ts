// The search is held to the obvious way: many samples, each measured to every triangle.
import { expect, test } from 'vitest';
import { differenceOf, isSameShape } from '../../src/analysis/difference/difference.ts';
import { nearestOnEntry } from '../../src/analysis/spatial/nearest.ts';
import { spatialIndexOf } from '../../src/analysis/spatial/spatial-index.ts';
import { finish } from '../../src/base/steps.ts';
import { cross, length, subtract, vectorAt } from '../../src/math/vector.ts';
import { seeded } from '../render/support.ts';
import { cube } from '../support/solids.ts';
import { PLACEMENTS, solid } from './difference-solids.ts';

const CUTS = 40;
const SEEDS = [0, 1, 2, 3, 4, 5, 6, 7, 8, 21];

/** The middles of the small triangles of a grid, as the weights of two corners. */
const GRID = Array.from({ length: CUTS ** 2 }, (_, i) => {
  const [s, t] = [(i % CUTS) + 1 / 3, Math.floor(i / CUTS) + 1 / 3].map((weight) => weight / CUTS);
  return s + t < 1 ? [s, t] : [1 - s, 1 - t];
});

function sampled(scenes) {
  const indexes = scenes.map((scene) => finish(spatialIndexOf(scene)));
  const found = { max: 0, area: 0, sum: 0, squares: 0, spacing: 0 };
  const [point, foot] = [new Float64Array(3), new Float64Array(3)];
  for (const [from, to] of [indexes, indexes.toReversed()]) {
    for (let entry = 0; entry < from.count; entry++) {
      const [a, b, c] = [0, 1, 2].map((k) => vectorAt(from.corners, entry * 3 + k));
      const [u, v] = [subtract(b, a), subtract(c, a)];
      const area = length(cross(u, v)) / 2 / GRID.length;
      found.spacing = Math.max(found.spacing, (length(u) + length(v)) / CUTS);
      for (const [s, t] of GRID) {
        for (let k = 0; k < 3; k++) point[k] = a[k] + s * u[k] + t * v[k];
        let squared = Infinity;
        for (let other = 0; other < to.count; other++)
          squared = Math.min(squared, nearestOnEntry(to, other, point, foot));
        found.max = Math.max(found.max, Math.sqrt(squared));
        found.area += area;
        found.sum += area * Math.sqrt(squared);
        found.squares += area * squared;
      }
    }
  }
  return found;
}

/** Loose triangles, boxes with faces in one plane, and a box whose corners are shaken. */
function pairOf(seed) {
  const random = seeded(seed);
  const point = (low, high) => [0, 1, 2].map(() => random(low, high));
  const loose = () => solid(Array.from({ length: 6 }, () => [0, 1, 2].map(() => point(0, 10))));
  const { scene } = PLACEMENTS[Math.floor(seed / 3) % 3];
  const box = () => cube(point(0, 3).map(Math.floor), point(2, 5).map(Math.floor));
  const shifts = Array.from({ length: 8 }, () => point(-0.3, 0.3));
  const shaken = (corner) => corner.map((x, k) => 5 * x + shifts[corner[0] + 2 * corner[1] + 4 * corner[2]][k]);
  if (seed % 3 === 0) return [loose(), loose()];
  if (seed % 3 === 1) return [scene(box()), scene(box())];
  return [scene(cube([0, 0, 0], 5)), scene(cube().map((corners) => corners.map(shaken)))];
}

test.each(SEEDS)('the figures agree with dense samples, seed %d', (seed) => {
  const [a, b] = pairOf(seed);
  const { maxDistance, meanDistance, rmsDistance } = finish(differenceOf(a, b));
  const { max, area, sum, squares, spacing } = sampled([a, b]);
  expect(maxDistance).toBeGreaterThan(0.999 * max);
  expect(maxDistance).toBeLessThan(max + spacing);
  expect(Math.abs(meanDistance / (sum / area) - 1)).toBeLessThan(0.002);
  expect(Math.abs(rmsDistance / Math.sqrt(squares / area) - 1)).toBeLessThan(0.002);
  for (const share of [0.999, 1.001]) {
    expect(finish(isSameShape(a, b, share * maxDistance))).toBe(share > 1);
    expect(finish(differenceOf(a, b, share * maxDistance)).same).toBe(share > 1);
  }
});
