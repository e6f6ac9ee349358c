import { expect, test } from 'vitest';
import { sectionOf } from '../../src/analysis/section/section.ts';
import { finish } from '../../src/base/steps.ts';
import { add, cross, scale, vectorAt } from '../../src/math/vector.ts';
import { DEFAULT_POSE } from '../../src/scene/keyframes.ts';
import { sceneBounds } from '../../src/scene/world-points.ts';
import { read } from '../support/models.ts';
import { block, HEXAHEDRON, legacyVtk, middles, polyhedron, split, TETRAHEDRA } from '../support/vtk-files.ts';

/** The one cap of a cut across z, and each of its triangles' area as seen from the side that is cut away. */
async function capOf(grid, position: number, sign: 1 | -1 = 1) {
  const { scene } = await read(legacyVtk(grid));
  const section = finish(
    sectionOf(scene, DEFAULT_POSE, { axis: 2, sign, position }, sceneBounds(scene), (same) => same),
  );
  const caps = section.scene.root.children.filter(({ mesh }) => mesh.isProp);
  expect(caps).toHaveLength(1);
  const { mesh } = caps[0];
  const corner = (at: number) => vectorAt(mesh.positions, mesh.triangles[at]);
  const side = (from: number, to: number) => add(corner(to), scale(corner(from), -1));
  const areas = Array.from(
    { length: mesh.triangles.length / 3 },
    (_, i) => (sign * cross(side(i * 3, i * 3 + 1), side(i * 3, i * 3 + 2))[2]) / 2,
  );
  expect(Math.min(...areas)).toBeGreaterThan(-1e-6);
  return { ...mesh, corner, areas, area: areas.reduce((sum, each) => sum + each) };
}

test.each([
  ['hexahedra', undefined],
  ['tetrahedra', TETRAHEDRA],
  ['collapsed hexahedra', split(12, '01224566 02334677')],
  ['polyhedra', polyhedron],
])('a cut through %s is covered once, and has a linear field exactly', async (_, cellsOf) => {
  const grid = block(3, cellsOf);
  const pointData = { heat: grid.points.map(([x, , z]) => [2 * x + z]) };
  for (const [z, sign] of [
    [1.3, 1],
    [1.3, -1],
    [2, 1],
  ] as const) {
    const { area, fields, positions } = await capOf({ ...grid, pointData }, z, sign);
    expect(area).toBeCloseTo(9, 4);
    for (const [vertex, value] of fields[0].values.entries())
      expect(value).toBeCloseTo(2 * positions[vertex * 3] + z, 4);
  }
});

const WEDGE = '0 1 3 4 5 7 01 13 30 45 57 74 04 15 37';

test.each([
  [24, '0 1 3 4 01 13 30 04 14 34'],
  [25, HEXAHEDRON],
  [26, WEDGE],
  [27, '0 1 2 3 4 01 12 23 30 04 14 24 34'],
  [29, `${HEXAHEDRON} 07 16 05 36 02 46 06`],
  [32, `${WEDGE} 05 17 07`],
])('a cut through the quadratic type %i has a quadratic field exactly', async (type, words) => {
  const heatAt = ([x, y, z]: readonly number[]) => 4 * x * (1 - x) + x * y - 2 * z * z;
  const points = middles(words);
  const pointData = { heat: points.map((point) => [heatAt(point)]) };
  const { fields, positions } = await capOf({ points, cells: [[type, ...points.keys()]], pointData }, 0.3);
  for (const [vertex, value] of fields[0].values.entries())
    expect(value).toBeCloseTo(heatAt(vectorAt(positions, vertex)), 5);
});

test('a cut shows values that the surface does not have', async () => {
  const grid = block(3);
  const pointData = { heat: grid.points.map((point) => [point.every((value) => value % 3) ? 100 : 0]) };
  const cellData = { core: grid.cells.map((_, i) => [+(i === 13)]) };
  const { fields, areas } = await capOf({ ...grid, pointData, cellData }, 1.5);
  expect(Math.max(...fields[0].values)).toBe(100);
  expect(areas.reduce((sum, area, i) => sum + area * fields[1].values[fields[1].indices[i * 3]], 0)).toBeCloseTo(1);
});

test('the cut of a concave polyhedron stays inside it', async () => {
  // biome-ignore format: the outline of a U
  const outline = [[0, 0], [3, 0], [3, 3], [2, 3], [2, 1], [1, 1], [1, 3], [0, 3]];
  const points = [0, 1].flatMap((z) => outline.map(([x, y]) => [x, y, z]));
  const walls = outline.flatMap((_, k) => [4, k, (k + 1) % 8, 8 + ((k + 1) % 8), 8 + k]);
  const cell = [42, 10, 8, ...outline.keys(), 8, ...outline.map((_, k) => 8 + k), ...walls];
  expect((await capOf({ points, cells: [cell], cellData: { a: [[1]] } }, 0.4)).area).toBeCloseTo(7);
});
