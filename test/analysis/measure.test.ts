import { expect, test } from 'vitest';
import { sceneArea, sceneContents } from '../../src/analysis/measure.ts';
import { createMesh } from '../../src/geometry/mesh.ts';
import { matrixOfRows, scaling } from '../../src/math/matrix.ts';
import { createNode, createScene } from '../../src/scene/scene.ts';

const square = createMesh({
  origin: [1e9, 0, 0],
  positions: Float32Array.of(0, 0, 0, 1, 0, 0, 1, 1, 0, 0, 1, 0),
  triangles: Uint32Array.of(0, 1, 2, 0, 2, 3),
  lines: Uint32Array.of(0, 2),
});
const sceneOf = (...matrices) =>
  createScene(createNode({ children: matrices.map((matrix) => createNode({ matrix, mesh: square })) }));

test.each([
  ['an uneven scale', scaling([2, 3, 7]), 6],
  ['a mirror', scaling([-2, 1, 1]), 2],
  ['a shear out of its plane', matrixOfRows([1, 0, 0, 0], [0, 1, 0, 0], [1, 0, 1, 0]), Math.SQRT2],
  ['a flattening that leaves its plane alone', scaling([1, 1, 0]), 1],
])('the area of a unit square under %s', (_, matrix, area) => expect(sceneArea(sceneOf(matrix))).toBeCloseTo(area, 12));

test('every instance counts', () => {
  const scene = sceneOf(scaling([1, 1, 1]), scaling([2, 2, 2]));
  expect(sceneArea(scene)).toBe(5);
  expect(sceneContents(scene)).toMatchObject({ vertices: 8, triangles: 4, lines: 2, points: 0, hasNormals: false });
});
