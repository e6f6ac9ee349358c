import { expect, test } from 'vitest';
import { boresOf } from '../../src/analysis/features/bores.ts';
import { sectionCircles } from '../../src/analysis/features/circles.ts';
import { finish } from '../../src/base/steps.ts';
import { identity, scaling, transformDirection, transformPoint, translation } from '../../src/math/matrix.ts';
import { dot, length, subtract } from '../../src/math/vector.ts';
import { cube, meshOf, placed, turned } from '../support/solids.ts';
import {
  around,
  drilled,
  loft,
  moved,
  poses,
  punched,
  ring,
  sceneOfNodes,
  sceneOfTriangles,
} from '../support/turned-parts.ts';

const boresIn = (triangles) => finish(boresOf(sceneOfTriangles(triangles)));
const plain = (sides, radius = 2.6) => drilled(sides, [radius, 4], [radius, 0]);
const steps = (count, each) => Array.from({ length: count }, (_, i) => each(i));
const rounded = (triangles, round) => triangles.map((each) => each.map((point) => point.map((x) => +round(x))));
const middles = (points) =>
  points.flatMap((point, i) => [point, point.map((x, k) => 0.6 * x + 0.4 * points[(i + 1) % points.length][k])]);
const fillet = (z, sign) =>
  steps(7, (i) => [3.6 - Math.cos((i * Math.PI) / 12), z + sign * Math.sin((i * Math.PI) / 12)]);
const slit = (triangles) => triangles.filter((each) => each.some(([, y]) => Math.abs(y) > 0.7));

/** Each with its bores: diameter, depth, and the height of the center. */
const BORED = {
  ...Object.fromEntries([5, 7, 8, 12, 30, 200].map((sides) => [`${sides} facets`, [plain(sides), [5.2, 4, 2]]])),
  blind: [loft([0, 12, 12, 2, 2, 0].map((r, i) => ring(r, [0, 0, 6, 6, 1, 1][i], 24))), [4, 5, 3.5]],
  counterbore: [drilled(24, [3, 8], [3, 5], [1.6, 5], [1.6, 0]), [3.2, 5, 2.5], [6, 3, 6.5]],
  'counterbored from both sides': [
    drilled(24, [3, 5], [3, 3], [1, 3], [1, 2], [3, 2], [3, 0]),
    [2, 1, 2.5],
    [6, 2, 1],
    [6, 2, 4],
  ],
  countersunk: [drilled(20, [4, 6], [2, 4], [2, 0.5], [2.5, 0]), [4, 3.5, 2.25]],
  filleted: [drilled(48, ...fillet(4, 1).toReversed(), ...fillet(0, -1)), [5.2, 4, 2]],
  'slanted end': [around([ring(2, 0, 16).map(([x, y]) => [x, y, 5 + x / 2]), ring(2, 0, 16)]), [4, 6, 3]],
  'extra rings': [drilled(16, ...steps(9, (i) => [2.6, 4 - i / 2])), [5.2, 4, 2]],
  'vertices within facets': [around([4, 1, 0].map((z) => middles(ring(2.6, z, 9)))), [5.2, 4, 2]],
  twisted: [around([ring(2.6, 4, 24), ring(2.6, 0, 24, 0.5)]), [5.2, 4, 2]],
  remeshed: [around(steps(9, (i) => ring(2.6, 4 - i / 2, 30, i / 2))), [5.2, 4, 2]],
  teardrop: [punched([[2.6 * Math.SQRT2, 0], ...ring(2.6, 0, 24).slice(3, 22)]), [5.2, 4, 2]],
  'split along its axis': [slit(plain(24)), [5.2, 4, 2]],
  'crossed by a groove': [drilled(16, [2, 6], [2, 4], [5, 3], [2, 2], [2, 0]), [4, 6, 3]],
  'inside out': [turned(plain(16)), [5.2, 4, 2]],
  'wound both ways': [plain(16).map((each, i) => (i % 3 ? each : each.toReversed())), [5.2, 4, 2]],
};

test.each(Object.entries(BORED))('a hole is measured in any pose: %s', (_, [triangles, ...expected]) => {
  for (const pose of [identity(), ...poses(5)]) {
    const bores = boresIn(moved(triangles, pose));
    expect(bores).toHaveLength(expected.length);
    for (const [diameter, depth, z] of expected) {
      const bore = bores.find(({ center }) => length(subtract(center, transformPoint(pose, [0, 0, z]))) < 1e-3);
      expect(bore.diameter).toBeCloseTo(diameter, 3);
      expect(bore.depth).toBeCloseTo(depth, 3);
      expect(Math.abs(dot(bore.axis, transformDirection(pose, [0, 0, 1])))).toBeCloseTo(1, 6);
      expect(Math.max(...bore.axis)).toBeGreaterThan(-0.99 * Math.min(...bore.axis));
    }
  }
});

const torus = (sides, tube, phase) =>
  loft(
    steps(tube, (i) => (2 * Math.PI * (i + phase)) / tube).map((a) =>
      ring(6 + 3 * Math.cos(a), 3 * Math.sin(a), sides),
    ),
  );
const spread = (points, x, y) => points.map(([px, py]) => [px + Math.sign(px) * x, py + Math.sign(py) * y]);

const UNBORED = {
  'nut trap': plain(6, 3.1),
  'small hexagon': plain(6, 1.7),
  'square pocket': plain(4),
  'pocket with cut corners': punched(spread(ring(1, 0, 8, 0.5), 2, 2)),
  'pocket with fillets': punched(spread(ring(2, 0, 32, 0.5), 2, 1)),
  slot: punched(spread(ring(2, 0, 32, 0.5), 1, 0)),
  cone: drilled(32, [2.7, 4], [2.6, 0]),
  ellipse: punched(ring(2.6, 0, 48).map(([x, y]) => [1.03 * x, y])),
  shaft: loft([0, 3, 3, 0].map((r, i) => ring(r, i < 2 ? 0 : 9, 32))),
  'coarse torus': torus(24, 12, 0.5),
  'fine torus': torus(64, 120, 0),
  cube: cube(),
};

test.each(Object.entries(UNBORED))('no bore: %s', (_, triangles) => {
  for (const pose of [identity(), ...poses(2)]) expect(boresIn(moved(triangles, pose))).toEqual([]);
});

test.each([
  ['six digits', (x) => x.toPrecision(6)],
  ['three decimals', (x) => x.toFixed(3)],
  ['two decimals', (x) => x.toFixed(2)],
])('a text file with %s', (_, round) => {
  for (const pose of poses(6)) {
    for (const sides of [12, 32, 64]) {
      const bores = boresIn(rounded(moved(plain(sides), pose), round));
      expect(bores.map(({ diameter }) => Math.abs(diameter / 5.2 - 1) < 1e-3)).toEqual([true]);
    }
  }
});

test('instances count, whether mirrored or scaled, and a stretched one is no longer round', () => {
  const mesh = meshOf(moved(plain(16), translation([40, 0, 0])));
  const nodes = [
    [2, 2, 2],
    [1, 1, 3],
    [-1, 1, 1],
    [4, 5, 1],
  ].map((factors) => placed(mesh, scaling(factors)));
  const figures = finish(boresOf(sceneOfNodes(...nodes))).map(({ diameter, center, depth }) =>
    [diameter, center[0], depth].map((x) => +x.toFixed(3)),
  );
  expect(figures).toEqual([
    [5.2, -40, 4],
    [5.2, 40, 12],
    [10.4, 80, 8],
  ]);
});

test('a wall that is split among meshes is one bore, and stacked parts have one each', () => {
  const shares = [0, 1, 2].map((share) => placed(meshOf(plain(16).filter((_, i) => i % 3 === share))));
  expect(finish(boresOf(sceneOfNodes(...shares)))).toHaveLength(1);
  const mesh = meshOf(plain(16));
  expect(finish(boresOf(sceneOfNodes(placed(mesh), placed(mesh, translation([0, 0, 4])))))).toHaveLength(2);
});

const circlesIn = (triangles, position) =>
  finish(sectionCircles(sceneOfTriangles(moved(triangles, translation([30, 7, 0]))), { axis: 2, sign: 1, position }));

test.each(['5 facets', '8 facets', '200 facets', 'vertices within facets', 'twisted', 'teardrop', 'inside out'])(
  "a section has a hole's own diameter: %s",
  (name) => {
    for (const position of [0.7, 2, 4]) {
      const [{ diameter, center, isHole }] = circlesIn(BORED[name][0], position);
      expect(diameter).toBeCloseTo(5.2, 3);
      expect(length(subtract(center, [30, 7, position]))).toBeLessThan(1e-3);
      expect(isHole).toBe(true);
    }
  },
);

test('a section of a cone is round too, and that of a slot or a nut trap is not', () => {
  const figures = (triangles) => circlesIn(triangles, 1).map(({ diameter, isHole }) => [+diameter.toFixed(3), isHole]);
  expect(figures(drilled(9, [4, 4], [2, 0]))).toEqual([
    [5, true],
    [24, false],
  ]);
  for (const name of ['slot', 'nut trap', 'ellipse', 'pocket with fillets', 'pocket with cut corners'])
    expect(figures(UNBORED[name]).filter(([, isHole]) => isHole)).toEqual([]);
});

test('the knob of a lid that is open below is no bore', () => {
  const profile = [[0, 6], [2, 6], [2, 4], [1, 4], ...steps(20, (i) => [1 + i / 2, 1 - i / 20])].toReversed();
  const lid = loft(profile.map(([radius, z]) => ring(radius, z, 16))).slice(0, -32);
  expect(boresIn(lid.toReversed())).toEqual([]);
});

test('a hole of 360 facets is found in a text file that rounds away their bends', () => {
  const far = rounded(moved(plain(360, 1.07), translation([110, 30, 0])), (x) => x.toPrecision(6));
  const [bore] = boresIn([...far, ...cube()]);
  expect(bore.diameter).toBeCloseTo(2.14, 3);
});
