import { describe, expect, test } from 'vitest';
import { instanceOfEntry } from '../../src/analysis/spatial/entries.ts';
import { forEachInBox } from '../../src/analysis/spatial/in-box.ts';
import { nearestPoint } from '../../src/analysis/spatial/nearest.ts';
import { forEachClosePair } from '../../src/analysis/spatial/pairs.ts';
import { firstHit, windingAt } from '../../src/analysis/spatial/rays.ts';
import { SurfaceHit, spatialIndexOf } from '../../src/analysis/spatial/spatial-index.ts';
import { Vicinity } from '../../src/analysis/spatial/vicinity.ts';
import { finish } from '../../src/base/steps.ts';
import { sequence } from '../../src/geometry/arrays.ts';
import { createMesh } from '../../src/geometry/mesh.ts';
import { scaling, translation } from '../../src/math/matrix.ts';
import { add, cross, dot, length, normalize, scale, subtract, type Vec3, vectorAt } from '../../src/math/vector.ts';
import { createNode, createScene } from '../../src/scene/scene.ts';
import { seededRandom } from '../support/damaged-meshes.ts';
import { cube, meshOf, placed } from '../support/solids.ts';

const next = seededRandom(16);
const random = (): Vec3 => scale([next(2001) - 1000, next(2001) - 1000, next(2001) - 1000], 1e-3);
const indexOf = (...children) => finish(spatialIndexOf(createScene(createNode({ children }))));
const around = (count, make) => Array.from({ length: count }, () => make(random()));

function toSegment(p, a, b) {
  const edge = subtract(b, a);
  const share = Math.min(1, Math.max(0, dot(subtract(p, a), edge) / dot(edge, edge) || 0));
  return length(subtract(p, add(a, scale(edge, share))));
}
const normalOf = ([a, b, c]) => normalize(cross(subtract(b, a), subtract(c, a)));
const isOver = (p, t) => t.every((a, k) => dot(cross(subtract(t[(k + 1) % 3], a), subtract(p, a)), normalOf(t)) > 0);
const toTriangle = (p, t) =>
  isOver(p, t)
    ? Math.abs(dot(subtract(p, t[0]), normalOf(t)))
    : Math.min(...t.map((a, k) => toSegment(p, a, t[(k + 1) % 3])));
function alongRay(p, direction, t) {
  const distance = dot(subtract(t[0], p), normalOf(t)) / dot(direction, normalOf(t));
  return distance >= 0 && isOver(add(p, scale(direction, distance)), t) ? distance : Infinity;
}

describe.each([
  ['small triangles', around(200, (p) => [p, add(p, scale(random(), 0.3)), add(p, scale(random(), 0.3))])],
  [
    'slivers',
    around(200, (p) => [-1, 1, 1].map((end) => add(add(scale(p, 0.1), [end, end, end]), scale(random(), 0.05)))),
  ],
  ['triangles with no area, and copies', [...around(50, (p) => [p, p, random()]), ...around(20, () => cube()).flat()]],
])('%s agree with a search of all', (name, soup) => {
  const index = indexOf(placed(meshOf(soup)));
  const triangles = soup.map((_, entry) => [0, 1, 2].map((k) => vectorAt(index.corners, entry * 3 + k)));
  const hit = new SurfaceHit();

  test('for the nearest point', () => {
    for (const p of around(60, (p) => p)) {
      const distances = triangles.map((t) => toTriangle(p, t));
      const least = Math.min(...distances);
      expect(nearestPoint(index, p, hit, least * 0.99)).toBe(false);
      nearestPoint(index, p, hit, Infinity, (entry) => entry % 2 === 0);
      expect(hit.distance).toBeCloseTo(Math.min(...distances.filter((_, entry) => entry % 2 === 0)), 10);
      nearestPoint(index, p, hit);
      expect(length(subtract(p, vectorAt(hit.point)))).toBeCloseTo(least, 10);
    }
  });

  test('for the nearest point in a vicinity, which answers only if it is sure', () => {
    const vicinity = new Vicinity(index);
    let answers = 0;
    for (const [i, [center]] of triangles.slice(0, 60).entries()) {
      const radius = 0.01 * (1 + (i % 20));
      vicinity.moveTo(Float64Array.from(center), radius);
      for (const point of around(5, (p) => add(center, scale(p, radius / 2)))) {
        if (!vicinity.findNearest(Float64Array.from(point), hit)) continue;
        expect(hit.distance).toBeCloseTo(Math.min(...triangles.map((t) => toTriangle(point, t))), 9);
        answers++;
      }
    }
    expect(answers).toBeGreaterThan(10);
  });

  test('for rays', () => {
    for (const p of around(100, (p) => p)) {
      const direction = subtract(scale(random(), 0.2), p);
      firstHit(index, p, direction, hit, 2, (entry) => entry % 3 > 0);
      const least = Math.min(...triangles.map((t, entry) => (entry % 3 > 0 ? alongRay(p, direction, t) : Infinity)));
      expect(hit.distance).toBeCloseTo(least < 2 ? least : Infinity, 8);
    }
  });

  test('for boxes', () => {
    for (const min of around(20, (p) => p)) {
      const [max, found] = [add(min, [0.4, 0.4, 0.4]), []];
      forEachInBox(index, Float64Array.of(...min, ...max), (entry) => found.push(entry));
      const meets = (t) => [0, 1, 2].every((k) => t.some((p) => p[k] >= min[k]) && t.some((p) => p[k] <= max[k]));
      expect(found.sort((a, b) => a - b)).toEqual(triangles.flatMap((t, entry) => (meets(t) ? [entry] : [])));
    }
  });

  test('for pairs', () => {
    const visited = [];
    finish(
      forEachClosePair(index, { margin: 0, visit: (a, b) => visited.push(`${Math.min(a, b)} ${Math.max(a, b)}`) }),
    );
    const found = new Set(visited);
    expect(found.size).toBe(visited.length);
    const pierces = (t, other) => t.some((p, k) => alongRay(p, subtract(t[(k + 1) % 3], p), other) <= 1);
    const meeting = triangles.flatMap((t, a) =>
      triangles.flatMap((u, b) => (a < b && (pierces(t, u) || pierces(u, t)) ? [`${a} ${b}`] : [])),
    );
    expect(meeting.length).toBeGreaterThan(0);
    expect(meeting.filter((pair) => !found.has(pair))).toEqual([]);
    if (name === 'slivers') expect(index.slabsAt[0]).toBeGreaterThan(0);
  });
});

test('mirrored instances keep their outside, far from the origin too', () => {
  const mesh = meshOf(cube());
  const index = indexOf(placed(mesh, scaling([-1, 1, 1])), placed(mesh, translation([5e6 + 0.001, 0, 0])));
  expect([-0.5, 0.5, 5e6, 5e6 + 0.002].map((x) => windingAt(index, [x, 0.5, 0.5]))).toEqual([1, 0, 0, 1]);
  const hit = new SurfaceHit();
  nearestPoint(index, [5e6, 0.5, 0.5], hit);
  expect(hit.distance).toBeCloseTo(0.001, 8);
  expect(instanceOfEntry(index, hit.entry)).toBe(index.instances[1]);
});

test('a cloud is indexed by its points, and an empty scene holds nothing', () => {
  const positions = new Float32Array(around(500, (p) => p).flat());
  const index = indexOf(placed(createMesh({ positions, points: sequence(500) })));
  const hit = new SurfaceHit();
  for (const p of around(30, (p) => p)) {
    const distances = Array.from({ length: 500 }, (_, i) => length(subtract(p, vectorAt(positions, i))));
    nearestPoint(index, p, hit);
    expect(hit.entry).toBe(distances.indexOf(Math.min(...distances)));
  }
  expect(nearestPoint(indexOf(), [0, 0, 0], hit)).toBe(false);
});

test('too many instanced triangles are refused before memory is taken', () => {
  const node = placed(meshOf(around(1000, () => cube()).flat()));
  expect(() => indexOf(...around(3000, () => node))).toThrow('36,000,000 triangles are too many');
});
