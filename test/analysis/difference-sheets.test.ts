// Fine meshes that lie close together are compared by tiles. They are held to samples, each searched for on its own.
import { expect, test } from 'vitest';
import { differenceOf, shapeDifferenceOf } from '../../src/analysis/difference/difference.ts';
import { Overlay } from '../../src/analysis/difference/overlay.ts';
import { PatchCorner } from '../../src/analysis/difference/patch.ts';
import { entryNormal } from '../../src/analysis/spatial/entries.ts';
import { nearestPoint } from '../../src/analysis/spatial/nearest.ts';
import { SurfaceHit, spatialIndexOf } from '../../src/analysis/spatial/spatial-index.ts';
import { finish } from '../../src/base/steps.ts';
import { seeded } from '../render/support.ts';
import { quad, solid } from './difference-solids.ts';

/** A square of 10, cut into `cuts` by `cuts` quads. */
const terrain = (cuts, height) =>
  Array.from({ length: cuts ** 2 }, (_, i) => {
    const at = (x, y) => [(10 * x) / cuts, (10 * y) / cuts, height((10 * x) / cuts, (10 * y) / cuts)];
    const [x, y] = [i % cuts, Math.floor(i / cuts)];
    return quad(at(x, y), at(x + 1, y), at(x + 1, y + 1), at(x, y + 1));
  }).flat();
const hills = (x, y) => 0.3 * Math.sin(1.3 * x) * Math.cos(0.9 * y);

function sampled(scenes) {
  const indexes = scenes.map((scene) => finish(spatialIndexOf(scene)));
  const [random, hit, normal] = [seeded(1), new SurfaceHit(), new Float64Array(3)];
  const found = { max: 0, area: 0, sum: 0, squares: 0 };
  for (const [{ count, corners }, to] of [indexes, indexes.toReversed()]) {
    for (let i = 0; i < 48 * count; i++) {
      const [entry, reach, turn] = [i % count, Math.sqrt(random(0, 1)), random(0, 1)];
      const [a, b, c] = [1 - reach, reach * (1 - turn), reach * turn];
      const along = (at) => a * corners[at] + b * corners[at + 3] + c * corners[at + 6];
      nearestPoint(to, [along(9 * entry), along(9 * entry + 1), along(9 * entry + 2)], hit);
      const area = entryNormal(corners, entry, normal);
      found.max = Math.max(found.max, hit.distance);
      found.area += area;
      found.sum += area * hit.distance;
      found.squares += area * hit.distance ** 2;
    }
  }
  return found;
}

test.each([
  ['cut another way', terrain(27, hills)],
  ['shifted', terrain(30, (x, y) => hills(x + 0.1, y))],
  ['raised', terrain(24, (x, y) => hills(x, y) + 0.2)],
])('hills and the same %s', (_, other) => {
  const scenes = [solid(terrain(30, hills)), solid(other)];
  const { maxDistance, meanDistance, rmsDistance } = finish(shapeDifferenceOf(...scenes));
  const { max, area, sum, squares } = sampled(scenes);
  expect(maxDistance / max).toBeGreaterThan(0.999);
  expect(maxDistance / max).toBeLessThan(1.15);
  expect(Math.abs(meanDistance / (sum / area) - 1)).toBeLessThan(0.005);
  expect(Math.abs(rmsDistance / Math.sqrt(squares / area) - 1)).toBeLessThan(0.005);
  for (const share of [0.999, 1.001])
    expect(finish(shapeDifferenceOf(...scenes, share * maxDistance)).same).toBe(share > 1);
});

test('two pimples are two regions, and the picture loses none of the surface', () => {
  const pimples = (x, y) => (y === 5 && x === 2 ? 0.03 : y === 5 && x === 3 ? -0.02 : 0);
  const scenes = [solid(terrain(27, () => 0)), solid(terrain(40, pimples))];
  const { regions, models, tolerance } = finish(differenceOf(...scenes));
  expect(regions.map(({ maxDistance }) => maxDistance)).toEqual([expect.closeTo(0.03, 4), expect.closeTo(0.02, 4)]);
  expect(regions[0].size[0]).toBeCloseTo(0.5 * (1 - tolerance / 0.03), 3);
  const areaOf = ({ positions, triangles }) => {
    const corners = Float64Array.from([...triangles].flatMap((i) => [...positions.subarray(3 * i, 3 * i + 3)]));
    let area = 0;
    for (let i = 0; i < triangles.length / 3; i++) area += entryNormal(corners, i, new Float64Array(3));
    return area;
  };
  expect(areaOf(models[0].changed) + areaOf(models[0].unchanged)).toBeCloseTo(100, 4);
});

const FLAT = terrain(20, () => 0.1);
/** Well inside the triangle that is laid over. */
const [ONE, OTHER] = [2 * 63, 2 * 64];
const lifted = (corners) => corners.map(([x, y]) => [x, y, 0.2]);

test.each([
  ['a whole sheet', FLAT, true],
  ['one with a face turned over', FLAT.with(ONE, FLAT[ONE].toReversed()), true],
  ['one with a hole', FLAT.toSpliced(ONE, 1), false],
  ['one with a hole, and a double face as large', FLAT.with(ONE, FLAT[OTHER]), false],
  ['one with a step', FLAT.with(ONE, lifted(FLAT[ONE])), false],
])('whether %s covers a triangle', (_, sheet, isCovered) => {
  const triangle = [new PatchCorner(1, 1, 0), new PatchCorner(6, 1, 0), new PatchCorner(1, 6, 0)];
  expect(new Overlay(finish(spatialIndexOf(solid(sheet)))).lay(triangle, 0.5)).toBe(isCovered);
});
