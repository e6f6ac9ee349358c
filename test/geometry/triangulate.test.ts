import fc from 'fast-check';
import { expect, test } from 'vitest';
import { sequence } from '../../src/geometry/arrays.ts';
import { triangulateBySweep } from '../../src/geometry/sweep.ts';
import { diagonalsOf, triangulate } from '../../src/geometry/triangulate.ts';
import { transformDirection } from '../../src/math/matrix.ts';
import { rotationOfAngles } from '../../src/math/rotation.ts';
import { add, cross, dot, subtract } from '../../src/math/vector.ts';

test('a star in any plane is tiled with its winding kept, and only its sides are not diagonals', () => {
  const radii = fc.array(fc.integer({ min: 100, max: 1000 }), { minLength: 4, maxLength: 30 });
  const angle = fc.integer({ min: 0, max: 359 });
  const property = fc.property(radii, fc.tuple(angle, angle, angle), (radii, angles) => {
    const size = radii.length;
    const [turn, step] = [rotationOfAngles(angles), (2 * Math.PI) / size];
    const corners = radii.map((radius, i) =>
      add(transformDirection(turn, [radius * Math.cos(i * step), radius * Math.sin(i * step), 0]), [5e6, 0, 0]),
    );
    const out = new Uint32Array((size - 2) * 3);
    triangulate(Float64Array.from(corners.flat()), sequence(size), 0, size, out, 0);

    let [area, sides] = [0, 0];
    for (let at = 0; at < out.length; at += 3) {
      const [a, b, c] = [0, 1, 2].map((k) => corners[out[at + k]]);
      const signed = dot(cross(subtract(b, a), subtract(c, a)), transformDirection(turn, [0, 0, 1])) / 2;
      expect(signed).toBeGreaterThan(-1e-3);
      area += Math.abs(signed);
      sides += [1, 2, 4].filter((bit) => !(diagonalsOf(out, at, size) & bit)).length;
    }
    expect(area).toBeCloseTo(
      radii.reduce((sum, r, i) => sum + (r * radii[(i + 1) % size] * Math.sin(step)) / 2, 0),
      2,
    );
    expect(sides).toBe(size);
  });
  fc.assert(property, { seed: 1, numRuns: 200 });
});

const shoelace = (ring) =>
  ring.reduce((sum, [x, y], i) => sum + x * ring[(i + 1) % ring.length][1] - y * ring[(i + 1) % ring.length][0], 0) / 2;

function tile(ring) {
  const out = new Uint32Array((ring.length - 2) * 3);
  const isTiled = triangulate(
    Float64Array.from(ring.flatMap(([x, y]) => [x, y, 0])),
    sequence(ring.length),
    0,
    ring.length,
    out,
    0,
  );
  return { isTiled, triangles: Array.from({ length: out.length / 3 }, (_, i) => [...out.subarray(i * 3, i * 3 + 3)]) };
}

const areaOf = (ring, triangles) =>
  triangles.reduce((sum, triangle) => sum + Math.abs(shoelace(triangle.map((i) => ring[i]))), 0);

test('any ring of corners, however repeated, flat or crossed, becomes a disk without cracks', () => {
  const coordinate = fc.integer({ min: 0, max: 4 });
  const property = fc.property(fc.array(fc.tuple(coordinate, coordinate), { minLength: 4, maxLength: 14 }), (ring) => {
    const edges = tile(ring).triangles.flatMap(([a, b, c]) => [
      [a, b],
      [b, c],
      [c, a],
    ]);
    const names = new Set(edges.map(String));
    const unpaired = edges.filter(([a, b]) => !names.has(`${b},${a}`)).sort((a, b) => a[0] - b[0]);
    expect(names.size).toBe(edges.length);
    expect(unpaired).toEqual(ring.map((_, i) => [i, (i + 1) % ring.length]));
  });
  fc.assert(property, { seed: 1, numRuns: 1500 });
});

test('corners along a side make no flat triangles', () => {
  const ring = [
    [0, 0],
    [1, 0],
    [2, 0],
    [2, 1],
    [2, 2],
    [1, 2],
    [0, 2],
    [0, 1],
  ];
  for (const triangle of tile(ring).triangles) expect(shoelace(triangle.map((i) => ring[i]))).toBeGreaterThan(0);
});

test('the sweep tiles skylines, which have level sides and repeated corners, at every quarter turn', () => {
  const height = fc.integer({ min: 1, max: 4 });
  const property = fc.property(fc.array(fc.tuple(height, height), { minLength: 1, maxLength: 12 }), (columns) => {
    const below = columns.flatMap(([depth], x) => [
      [x, -depth],
      [x + 1, -depth],
    ]);
    const above = columns.flatMap(([, top], x) => [
      [x, top],
      [x + 1, top],
    ]);
    let ring = [...below, ...above.reverse()];
    for (let turn = 0; turn < 4; turn++, ring = ring.map(([x, y]) => [-y, x])) {
      const corners = triangulateBySweep(Float64Array.from(ring.flat()));
      const triangles = Array.from({ length: corners.length / 3 }, (_, i) => corners.slice(i * 3, i * 3 + 3));
      expect(areaOf(ring, triangles)).toBe(shoelace(ring));
    }
  });
  fc.assert(property, { seed: 1, numRuns: 300 });
});

test.each([
  ['circle', () => 1],
  ['jagged star', (i) => 1 + ((i * 7919) % 101) / 50],
])('a %s of 30,000 corners, rounded as in a file, is tiled', (_, radiusAt) => {
  const ring = Array.from({ length: 30_000 }, (_, i) =>
    [Math.cos, Math.sin].map((along) => Number((radiusAt(i) * along((2 * Math.PI * i) / 30_000)).toFixed(6))),
  );
  const { isTiled, triangles } = tile(ring);
  expect(isTiled).toBe(true);
  expect(areaOf(ring, triangles)).toBeCloseTo(shoelace(ring), 6);
});
