import { expect, test } from 'vitest';
import { faceNormals } from '../../src/geometry/face-normals.ts';
import { NO_VALUE } from '../../src/geometry/mesh.ts';
import { shadingNormals } from '../../src/geometry/normals.ts';
import { cross, dot, normalize, scale, subtract, vectorAt } from '../../src/math/vector.ts';
import { box, polygons, range, seeded, sphere, square } from '../render/support.ts';
import { rotate } from '../support/reference-renderer.ts';

/** Every corner of a triangle with an area: where it is, its normal, and its face's. */
function cornersOf(mesh) {
  const { values, indices } = shadingNormals(mesh);
  const position = (corner) => vectorAt(mesh.positions, mesh.triangles[corner]);
  return range(mesh.triangles.length)
    .map((corner) => {
      const [a, b, c] = range(3).map((k) => position(corner - (corner % 3) + k));
      const face = normalize(cross(subtract(b, a), subtract(c, a)));
      return { position: position(corner), normal: vectorAt(values, indices[corner]), face };
    })
    .filter(({ face }) => dot(face, face) > 0);
}

const degreesBetween = (a, b) => (Math.atan2(Math.hypot(...cross(a, b)), dot(a, b)) * 180) / Math.PI;
const worstOf = (corners, expected) =>
  corners.reduce(
    (worst, corner) =>
      Math.max(
        worst,
        degreesBetween(corner.normal, expected(corner)),
        1e3 * Math.abs(Math.hypot(...corner.normal) - 1),
      ),
    0,
  );

/** How far the normals lean from their faces, where two equal triangles meet at an angle. */
function leanAtFold(degrees, groups?) {
  const [low, high, tip] = [
    [0, -1, 0],
    [0, 1, 0],
    [1, 0, 0],
  ];
  const faces = [
    [low, high, [-1, 0, 0]],
    [high, low, rotate(tip, [0, degrees, 0])],
  ];
  return worstOf(
    cornersOf(polygons(faces, { smoothingGroups: groups && Uint32Array.from(groups) })),
    ({ face }) => face,
  );
}

test.each([
  [10, undefined, 5],
  [39, undefined, 19.5],
  [41, undefined, 0],
  [170, undefined, 0],
  [60, [3, 3], 30],
  [90, [3, 3], 0],
  [10, [1, 2], 0],
  [10, [0, 0], 0],
  [10, [NO_VALUE, NO_VALUE], 5],
  [60, [NO_VALUE, NO_VALUE], 0],
])('at a fold of %d degrees with smoothing groups %j, normals lean by %d', (degrees, groups, lean) => {
  expect(leanAtFold(degrees, groups)).toBeCloseTo(lean, 2);
});

test.each([1e-6, 1, 1e6])('at a scale of %d, a box is sharp and a sphere smooth', (size) => {
  const sized = (faces) => polygons(faces.map((face) => face.map((point) => scale(point, size))));
  expect(worstOf(cornersOf(sized(box())), ({ face }) => face)).toBeLessThan(0.01);
  expect(worstOf(cornersOf(sized(sphere())), ({ position }) => position)).toBeLessThan(2.5);
});

test('faces wound at random, or doubled back to back, are still smoothed', () => {
  const random = seeded(4);
  const mixed = sphere().map((face) => (random() < 0.5 ? face : face.toReversed()));
  const doubled = sphere().flatMap((face) => [face, face.toReversed()]);
  for (const faces of [mixed, doubled]) {
    const outOrIn = ({ position, face }) => scale(position, Math.sign(dot(position, face)));
    const corners = cornersOf(polygons(faces));
    // Unsmoothed, they would be off by 5.3 degrees at the equator, and by 3.7 at the poles.
    expect(worstOf(corners, outOrIn)).toBeLessThan(4);
    expect(
      worstOf(
        corners.filter(({ position }) => Math.abs(position[1]) < 0.7),
        outOrIn,
      ),
    ).toBeLessThan(1);
  }
});

test.each([
  ['zero', [0, 0, 0], 1],
  ['not a number', [Number.NaN, 0, 1], 1],
  ['infinite', [Infinity, 0, 0], 1],
  ['missing', [1, 0, 0], NO_VALUE],
])('a normal that is %s is computed, and the others are kept at unit length', (_, broken, index) => {
  const normals = { values: Float32Array.of(0, 3, 4, ...broken), indices: Uint32Array.of(0, index, 0) };
  const corners = cornersOf(polygons([square().slice(0, 3)], { normals }));
  const expected = [0, 0.6, 0.8, 0, 0, 1, 0, 0.6, 0.8];
  expect(corners.flatMap(({ normal }) => normal)).toEqual(expected.map((value) => expect.closeTo(value, 6)));
});

test('a triangle with no area does not disturb its neighbors', () => {
  const [a, b] = square();
  expect(worstOf(cornersOf(polygons([square(), [a, b, b], [a, a, a]])), () => [0, 0, 1])).toBeLessThan(0.01);
});

test('the tip of a cone with twenty thousand sides keeps the normal of each side', () => {
  const count = 20_000;
  const rim = (i) => rotate([1, 0, 0], [0, 0, (360 * (i % count)) / count]);
  const cone = polygons(range(count).map((i) => [[0, 0, 1], rim(i), rim(i + 1)]));
  expect(worstOf(cornersOf(cone), ({ face }) => face)).toBeLessThan(2);
});

test('a face has its unit normal and its area, or zeros', () => {
  const mesh = { positions: Float32Array.of(0, 0, 0, 3, 0, 0, 0, 4, 0), triangles: Uint32Array.of(0, 1, 2, 0, 1, 1) };
  expect([...faceNormals(mesh)].join()).toBe('0,0,1,6,0,0,0,0');
});
