import { expect, test } from 'vitest';
import { fingerprintOf } from '../../src/analysis/difference/fingerprint.ts';
import { loadModelFile } from '../../src/files/load.ts';
import { translation } from '../../src/math/matrix.ts';
import { createScene } from '../../src/scene/scene.ts';
import { cube, meshOf, objOf, placed, turned } from '../support/solids.ts';
import { cloud, drilled, PLACEMENTS, quad, solid, wires } from './difference-solids.ts';

const PART = drilled([20, 20], 2.5);
const moved = (triangles, by) => triangles.map((corners) => corners.map((point) => point.map((x, k) => x + by[k])));

test('the order of triangles and of corners plays no part', () => {
  const print = fingerprintOf(solid(PART));
  expect(print).toMatch(/^[0-9a-f]{8}$/);
  expect(fingerprintOf(solid(PART.toReversed().map(([a, b, c]) => [b, c, a])))).toBe(print);
  expect(fingerprintOf(solid(turned(PART)))).toBe(print);
});

test.each([0, 1000, 100_000])('nor does the format, %d from zero', async (offset) => {
  const stored = moved(PART, [offset, 0, 0]).map((corners) => corners.map((point) => point.map(Math.fround)));
  const { scene } = await loadModelFile(new TextEncoder().encode(objOf(stored)));
  expect(fingerprintOf(scene)).toBe(fingerprintOf(solid(stored)));
});

test('an instance is the same as a copy in its place', () => {
  const instance = createScene(placed(meshOf(cube()), translation([2, 3, 4])));
  expect(fingerprintOf(instance)).toBe(fingerprintOf(solid(cube([2, 3, 4]))));
});

test('different shapes have different fingerprints', () => {
  const [a, b, c, d] = [
    [0, 0, 0],
    [1, 0, 1],
    [1, 1, 0],
    [0, 1, 1],
  ];
  const shapes = [
    ...PLACEMENTS.flatMap(({ scene }) => [PART, PART.slice(1), drilled([20.001, 20], 2.5)].map(scene)),
    ...[1e6, 1e6 + 64, 1e6 + 0.01].map((x) => createScene(placed(meshOf(PART), translation([x, 0, 0])))),
    ...[quad(a, b, c, d), quad(b, c, d, a), [[a, b, c]]].map(solid),
    ...[[a, b, c], [a], [b], [[1, 0, 0]], [[0, 1, 0]]].map(cloud),
    ...[
      [a, b, c, d],
      [a, c, b, d],
    ].map(wires),
  ];
  expect(new Set(shapes.map((shape) => fingerprintOf(shape))).size).toBe(shapes.length);
});
