import { expect, test } from 'vitest';
import { separationOf } from '../../src/analysis/features/between.ts';
import { findBores } from '../../src/analysis/features/bores.ts';
import { featureAt } from '../../src/analysis/features/feature-at.ts';
import { salientFeatures } from '../../src/analysis/features/salient.ts';
import { finish } from '../../src/base/steps.ts';
import { createMesh } from '../../src/geometry/mesh.ts';
import { identity, transformDirection, transformPoint, translation } from '../../src/math/matrix.ts';
import { rotationAbout } from '../../src/math/rotation.ts';
import { length, subtract } from '../../src/math/vector.ts';
import { cube, placed } from '../support/solids.ts';
import { drilled, loft, moved, poses, ring, sceneOfNodes, sceneOfTriangles } from '../support/turned-parts.ts';

const middle = (a, b) => a.map((x, k) => (x + b[k]) / 2);
const quartered = (triangles) =>
  triangles.flatMap(([a, b, c]) => {
    const [ab, bc, ca] = [middle(a, b), middle(b, c), middle(c, a)];
    return [
      [a, ab, ca],
      [ab, b, bc],
      [ca, bc, c],
      [ab, bc, ca],
    ];
  });
const near = (point, digits = 3) => point.map((x) => expect.closeTo(x, digits));

// A block of 30 by 20 by 10 in many triangles, a ramp of 30°, two washers and a ball.
const washer = drilled(24, [3.6, 5], [2.6, 4], [2.6, 0]);
const ball = loft(
  Array.from({ length: 41 }, (_, i) => (Math.PI * i) / 40).map((a) => ring(8 * Math.sin(a), -8 * Math.cos(a), 80)),
);
const PARTS = [
  ...quartered(quartered(cube([0, 0, 0], [30, 20, 10]))),
  ...moved(cube([0, 40, 0], [10, 10, 10]), rotationAbout('y', 30)),
  ...moved(washer, translation([50, 0, 0])),
  ...moved(washer, translation([80, 40, 1])),
  ...moved(ball, translation([-30, 0, 0])),
];
const RAMP = transformPoint(rotationAbout('y', 30), [5, 44, 10]);

const cases = [identity(), ...poses(4)].map((pose) => {
  const scene = sceneOfTriangles(moved(PARTS, pose));
  const at = (point, snapRadius = 0.5) => finish(featureAt(scene, transformPoint(pose, point), { snapRadius }));
  return { scene, at, place: (point) => near(transformPoint(pose, point)), pose };
});

test.each(cases)('a pick snaps to a corner, a whole edge or a whole face, in pose %#', ({ at, place, pose }) => {
  expect(at([29.8, 19.8, 10])).toMatchObject({ kind: 'corner', position: place([30, 20, 10]) });
  expect(at([15, 0.2, 10])).toMatchObject({ kind: 'edge', length: expect.closeTo(30, 3) });
  const normal = near(transformDirection(pose, [0, 0, 1]), 5);
  expect(at([15, 10, 12])).toMatchObject({ kind: 'face', area: expect.closeTo(600, 2), normal });
  expect(at([29.8, 19.8, 10], 0.1).kind).toBe('face');
  const area = 12 * Math.sin(Math.PI / 12) * (12 ** 2 - 2.6 ** 2);
  expect(at([57, 1, 0])).toMatchObject({ kind: 'face', area: expect.closeTo(area, 2) });
  for (const point of [
    [-30, 1, 8],
    [-25, 4, 5],
    [-22, 0.3, 0.2],
  ])
    expect(at(point).kind).toBe('point');
});

test.each(cases)('a hole is picked by its wall, rim, chamfer or axis, in pose %#', ({ at, place }) => {
  const bore = { kind: 'bore', diameter: expect.closeTo(5.2, 3), center: place([50, 0, 2]) };
  for (const point of [
    [52.6, 0.2, 2],
    [52.8, 0.3, 0],
    [53.8, 0.3, 5],
    [50, 0, 2],
    [50, 0, 0],
  ])
    expect(at(point)).toMatchObject(bore);
  for (const point of [
    [62, 1, 2],
    [61.7, 1, 0],
  ])
    expect(at(point)).toMatchObject({ kind: 'shaft', diameter: expect.closeTo(24, 3), depth: expect.closeTo(5, 3) });
});

test.each(cases)("a feature's position names it, in pose %#", ({ scene, at }) => {
  const picked = [
    [0, 0, 0],
    [15, 0, 0],
    [29.9, 19.9, 10],
    [-25, 4, 5],
  ].map((point) => at(point, 0.01));
  for (const { position, outline, ...figures } of [...picked, ...finish(salientFeatures(scene))]) {
    const again = finish(
      featureAt(
        scene,
        position.map((x) => +x.toFixed(3)),
      ),
    );
    expect(again).toMatchObject({ kind: figures.kind, position: near(position, 2) });
    expect(again.outline).toHaveLength(outline.length);
  }
});

test.each(cases)('distances, gaps and angles, in pose %#', ({ at, pose }) => {
  function check(a, b, kind, figure) {
    const [forth, back] = [separationOf(at(a), at(b)), separationOf(at(b), at(a))];
    for (const each of [forth, back]) {
      expect(each.kind).toBe(kind);
      expect(kind === 'angle' ? each.angle : each.distance).toBeCloseTo(figure, 3);
      expect(length(subtract(each.to, each.from))).toBeCloseTo(each.distance, 9);
    }
    return forth;
  }
  const { delta } = check([0, 0, 0], [30, 20, 10], 'distance', Math.hypot(30, 20, 10));
  expect(delta).toEqual(near(transformDirection(pose, [30, 20, 10])));
  check([0, 0, 0], [30, 7, 4], 'distance', 30);
  check([0, 0, 0], [11, 20, 10], 'distance', Math.hypot(20, 10));
  check([50, 0, 2], [80, 40, 3], 'gap', 50);
  check([50, 0, 2], [62, 1, 2], 'distance', 0.5);
  check([50, 0, 2], [30, 7, 4], 'gap', 20);
  check([50, 0, 2], [11, 7, 10], 'distance', 8);
  check([50, 0, 2], [30, 7, 10], 'distance', Math.hypot(20, 8));
  check([11, 7, 0], [23, 12, 10], 'gap', 10);
  check([11, 0, 0], [23, 20, 10], 'gap', Math.hypot(20, 10));
  check([11, 0, 0], [23, 12, 10], 'gap', 10);
  check([11, 0, 0], [0, 7, 0], 'angle', 90);
  check([11, 7, 10], [30, 7, 4], 'angle', 90);
  check([11, 7, 0], RAMP, 'angle', 30);
  check([11, 0, 0], RAMP, 'angle', 30);
});

test('the salient features are the bores, the shafts, and then faces by size', () => {
  const features = finish(salientFeatures(cases[1].scene));
  expect(features.slice(0, 5).map(({ kind }) => kind)).toEqual(['bore', 'bore', 'shaft', 'shaft', 'face']);
  expect(features[4].area).toBeCloseTo(600, 2);
});

test('a picked triangle is taken, though another is nearer', () => {
  const scene = sceneOfTriangles(cube([0, 0, 0], [30, 20, 10]));
  expect(finish(featureAt(scene, [15, 10, 9], { entry: 8 })).normal).toEqual([0, 0, -1]);
});

test('a cloud has only points, and lines have nothing', () => {
  const positions = Float32Array.of(0, 0, 0, 3, 4, 5);
  const cloud = sceneOfNodes(placed(createMesh({ positions, points: Uint32Array.of(0, 1) })));
  expect(finish(featureAt(cloud, [3, 3, 3]))).toMatchObject({ kind: 'point', position: [3, 4, 5] });
  const lines = sceneOfNodes(placed(createMesh({ positions, lines: Uint32Array.of(0, 1) })));
  expect(finish(featureAt(lines, [3, 3, 3]))).toBeUndefined();
  for (const scene of [cloud, lines]) expect(finish(salientFeatures(scene))).toEqual([]);
});

test('a low step on a large plate parts two faces, though its figures look rounded', () => {
  const square = (half, z) => [
    [half, half, z],
    [-half, half, z],
    [-half, -half, z],
    [half, -half, z],
  ];
  for (const step of [0.2, 0.1, 0.02]) {
    const levels = [
      [0, 0],
      [150, 0],
      [150, 5],
      [50, 5],
      [50, 5 + step],
      [0, 5 + step],
    ];
    const scene = sceneOfTriangles(loft(levels.map(([half, z]) => square(half, z))));
    const [upper, lower] = [10, 90].map((x) => finish(featureAt(scene, [x, 3, 6])));
    expect([upper.area, lower.area]).toEqual(near([100 ** 2, 300 ** 2 - 100 ** 2]));
    expect(separationOf(upper, lower).distance).toBeCloseTo(step, 5);
  }
});

test('a pick on a free-form surface does not search for bores', () => {
  const scene = sceneOfTriangles([...ball, ...moved(washer, translation([50, 0, 0]))]);
  expect(finish(featureAt(scene, [4.6, 4.6, 4.6], { snapRadius: 0.5 })).kind).toBe('point');
  expect(findBores(scene).next().done).toBe(false);
});
