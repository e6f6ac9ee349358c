import { existsSync } from 'node:fs';
import fc from 'fast-check';
import { expect, test } from 'vitest';
import { topologyOf } from '../../src/analysis/topology/topology.ts';
import { firstNearby } from '../../src/analysis/topology/weld-near.ts';
import { loadModelFile } from '../../src/files/load.ts';
import { inOrder, scaling, translation } from '../../src/math/matrix.ts';
import { rotationOfAngles } from '../../src/math/rotation.ts';
import { read } from '../support/models.ts';
import { alone, cube, meshOf, objOf, placed, together, turned } from '../support/solids.ts';

const NONE = { holes: 0, openEdges: 0, nonManifoldEdges: 0, flippedEdges: 0, degenerateTriangles: 0 };
const solid = (volume, bodies = 1, insideOutBodies = 0) => ({
  volume: expect.closeTo(volume, 5),
  bodies,
  watertight: true,
  insideOutBodies,
  defects: NONE,
});

test('a cube of loose triangles is a solid, also far from the origin', async () => {
  expect(alone(cube([1, 2, 3], 2))).toMatchObject(solid(8));
  expect(alone(cube([2 ** 23, 2 ** 23, 0]))).toMatchObject(solid(1));
  expect(topologyOf((await read(objOf(cube([5e8 + 0.1, -7e8, 3e8], 0.5)), '.obj')).scene)).toMatchObject(solid(0.125));
});

test('an instance has the volume of its determinant, mirrored or not, whole or split into meshes', () => {
  const [whole, ...halves] = [cube(), cube().slice(0, 5), cube().slice(5)].map(meshOf);
  const number = (low, high) => fc.integer({ min: low * 8, max: high * 8 }).map((eighths) => eighths / 8);
  const triple = (low, high) => fc.tuple(number(low, high), number(low, high), number(low, high));
  const property = fc.property(
    triple(0.25, 3),
    triple(0, 360),
    triple(-1e6, 1e6),
    fc.boolean(),
    (s, angles, far, mirror) => {
      const matrix = inOrder(scaling([mirror ? -s[0] : s[0], s[1], s[2]]), rotationOfAngles(angles), translation(far));
      const beside = placed(whole, translation([far[0] + 9, far[1], far[2]]));
      const expected = solid(s[0] * s[1] * s[2] + 1, 2);
      expect(together(placed(whole, matrix), beside)).toMatchObject(expected);
      expect(together(...halves.map((half) => placed(half, matrix)), beside)).toMatchObject(expected);
    },
  );
  fc.assert(property, { seed: 8, numRuns: 40 });
});

test('a half and its mirror image close each other', () => {
  const half = meshOf(cube().slice(2));
  expect(together(placed(half), placed(half, scaling([-1, 1, 1])))).toMatchObject(solid(2));
});

test('closed bodies that touch are whole, as instances, split meshes or named objects', async () => {
  const [whole, ...halves] = [cube(), cube().slice(0, 5), cube().slice(5)].map(meshOf);
  const row = [0, 1, 2].map((x) => translation([x, 0, 0]));
  expect(together(...row.map((matrix) => placed(whole, matrix)))).toMatchObject(solid(3, 3));
  expect(together(...row.flatMap((matrix) => halves.map((half) => placed(half, matrix))))).toMatchObject(solid(3, 3));
  const { scene } = await read(`o a\n${objOf(cube())}o b\n${objOf(cube([1, 0, 0]))}`, '.obj');
  expect(topologyOf(scene)).toMatchObject(solid(2, 2));
});

test('rounding noise is welded, and a real gap is not', () => {
  let count = 0;
  const shaken = (by) => cube([-0.5, -0.5, -0.5]).map((t) => t.map((p) => p.map((v) => v + by * Math.sin(++count))));
  expect(alone(shaken(6e-8))).toMatchObject(solid(1));
  expect(alone(shaken(1e-4))).toMatchObject({ bodies: 12, defects: { holes: 12, openEdges: 36 } });
  // One step of float32 here is a thousand times 1e-7 of the size.
  const far = cube([1024, 0, 0]);
  far[0] = far[0].map(([x, y, z]) => [x + 2 ** -13, y, z]);
  expect(alone(far).watertight).toBe(true);
});

test('welding finds the same pairs as comparing all, wherever the cells fall', () => {
  const points = new Float64Array(1200).map(
    (_, i) => 50 * Math.sin(((i / 6) | 0) * 3 + (i % 3) + 0.5) ** 3 + 0.06 * Math.cos(i * i),
  );
  const isNear = (a, b) => [0, 1, 2].every((k) => Math.abs(points[a * 3 + k] - points[b * 3 + k]) <= 0.1);
  const first = firstNearby(points, 0.1, [0, 0, 0]);
  const kept = [...first.keys()].filter((point) => first[point] === point);
  expect(kept.length).toBeLessThan(300);
  expect(first.every((other, point) => isNear(other, point))).toBe(true);
  expect(kept.filter((a) => kept.some((b) => a < b && isNear(a, b)))).toEqual([]);
});

test('a tiny closed body survives beside a huge one', () => {
  expect(alone([...cube([1, 1, 1], 1e4), ...cube([0, 0, 0], 1e-2)])).toMatchObject({ bodies: 2, watertight: true });
  const mesh = meshOf(cube());
  expect(together(placed(mesh, scaling([1e-9, 1e-9, 1e-9])), placed(mesh, translation([1, 0, 0])))).toMatchObject(
    solid(1, 2),
  );
});

test('holes are counted and found, also where two touch at a corner', () => {
  const tube = together(placed(meshOf(cube().slice(4)), translation([10, 0, 0])));
  expect(tube).toMatchObject({ volume: null, watertight: false, defects: { ...NONE, holes: 2, openEdges: 8 } });
  const planes = tube.places().holes.map((rim) => [...new Set(rim.filter((_, i) => i % 3 === 0))]);
  expect(planes.sort()).toEqual([[10], [11]]);
  // These two triangles share only the origin.
  expect(alone(cube().filter((_, i) => i !== 0 && i !== 9)).defects).toMatchObject({ holes: 2, openEdges: 6 });
});

test('a fin, and cubes that share an edge, are not manifold', () => {
  const fin = alone([
    ...cube(),
    [
      [0, 0, 0],
      [1, 0, 0],
      [0, -1, -1],
    ],
  ]);
  expect(fin).toMatchObject({ bodies: 1, defects: { ...NONE, holes: 1, openEdges: 2, nonManifoldEdges: 1 } });
  const hinge = alone([...cube(), ...cube([1, 1, 0])]);
  expect(hinge).toMatchObject({ watertight: false, closed: true, defects: { ...NONE, nonManifoldEdges: 1 } });
  expect([...hinge.places().nonManifoldEdges].sort()).toEqual([0, 1, 1, 1, 1, 1]);
});

test.each([0, 5, 11])('triangle %i wound the wrong way is found, in one mesh or across two', (wrong) => {
  const [bad, rest] = [turned([cube()[wrong]]), cube().toSpliced(wrong, 1)];
  for (const found of [alone(rest.toSpliced(wrong, 0, ...bad)), together(placed(meshOf(bad)), placed(meshOf(rest)))]) {
    expect(found).toMatchObject({ watertight: true, volume: null, defects: { ...NONE, flippedEdges: 3 } });
    expect([...found.places().flippedFaces]).toEqual(bad.flat(2));
    expect(found.places().flippedEdges).toHaveLength(18);
  }
});

test('a cavity takes volume away, and a body that is inside out does not', () => {
  const hollow = [...cube([0, 0, 0], 3), ...turned(cube([1, 1, 1]))];
  expect(alone(hollow)).toMatchObject(solid(26, 2));
  expect(alone(turned(hollow))).toMatchObject(solid(26, 2, 1));
  expect(alone(turned(cube()))).toMatchObject(solid(1, 1, 1));
  expect(alone([...hollow, ...turned(cube([5, 0, 0], 2))])).toMatchObject(solid(34, 3, 1));
});

test('triangles with no area are counted, and open nothing', () => {
  const [[a, b, c], ...rest] = cube();
  const middle = a.map((value, axis) => (value + b[axis]) / 2);
  const withOne = { ...solid(1), defects: { ...NONE, degenerateTriangles: 1 } };
  expect(alone([...cube(), [a, a, b]])).toMatchObject(withOne);
  expect(alone([...rest, [a, middle, c], [middle, b, c], [a, b, middle]])).toMatchObject(withOne);
  expect(
    alone([
      ...cube(),
      [
        [1e-8, 0, 0],
        [0, 1e-8, 0],
        [0.3, 0.4, 0.5],
      ],
    ]),
  ).toMatchObject(withOne);
});

const corpus = process.env.TTYMESH_CORPUS;

test.skipIf(!corpus || !existsSync(corpus)).each([
  ['stl/20mm-xyz-cube.stl', { watertight: true, volume: expect.closeTo(7938.68, 2) }],
  ['stl/Moon_Chinese.stl', { watertight: true, volume: expect.closeTo(0.888723, 6) }],
  ['stl/angle_block.STL', { watertight: true, volume: expect.closeTo(1.14552, 5) }],
  ['classic/stanford-bunny.obj', { bodies: 1, defects: { ...NONE, holes: 5, openEdges: 223 } }],
])('%s has its known figures', async (file, expected) => {
  expect(topologyOf((await loadModelFile(`${corpus}/${file}`)).scene)).toMatchObject(expected);
});
