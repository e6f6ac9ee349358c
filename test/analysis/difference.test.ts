import { describe, expect, test } from 'vitest';
import { differenceOf, isSameShape } from '../../src/analysis/difference/difference.ts';
import { finish } from '../../src/base/steps.ts';
import { scaling, translation } from '../../src/math/matrix.ts';
import { cross, length, subtract, vectorAt } from '../../src/math/vector.ts';
import { createNode, createScene } from '../../src/scene/scene.ts';
import { seeded } from '../render/support.ts';
import { cube, meshOf, placed, turned } from '../support/solids.ts';
import { cloud, drilled, fannedPrism, PLACEMENTS, quad, shattered, solid, wires } from './difference-solids.ts';

const PLATE = cube([0, 0, 0], [40, 40, 4]);

/** Also holds the quick answer to the full one. */
function compare(a, b, tolerance?) {
  const difference = finish(differenceOf(a, b, tolerance));
  if (difference.directions === 'both') expect(finish(isSameShape(a, b, tolerance))).toBe(difference.same);
  return difference;
}

const expectNear = (value, truth, share = 1e-3) => expect(Math.abs(value / truth - 1)).toBeLessThan(share);
const kindsOf = ({ regions }) => regions.map(({ kind }) => kind);

function areaOf({ positions, triangles }) {
  let area = 0;
  for (let at = 0; at < triangles.length; at += 3) {
    const [a, b, c] = [0, 1, 2].map((k) => vectorAt(positions, triangles[at + k]));
    area += length(cross(subtract(b, a), subtract(c, a))) / 2;
  }
  return area;
}

describe.each(PLACEMENTS)('$name', ({ scene, point }) => {
  const between = (a, b, tolerance?) => compare(scene(a), scene(b), tolerance);

  test.each([
    ['itself', PLATE, PLATE],
    ['its faces cut at random', shattered(PLATE, seeded(1), 3), shattered(PLATE, seeded(2), 4)],
    ['caps fanned from another corner', fannedPrism(60, 0), fannedPrism(60, 17)],
    ['a copy that is inside out', PLATE, turned(PLATE)],
  ])('a solid is the same as %s', (_, a, b) => {
    const { same, regions, maxDistance, tolerance } = between(a, b);
    expect({ same, regions }).toEqual({ same: true, regions: [] });
    expect(maxDistance).toBeLessThan(tolerance / 100);
    expect(between(a, b, 0).same).toBe(true);
  });

  test.each([0.001, 0.05, 1, 5])('a cube of 10 that grows by %d on every side', (gap) => {
    const side = 10 + 2 * gap;
    const difference = between(shattered(cube([0, 0, 0], 10), seeded(3), 1), cube([-gap, -gap, -gap], side), gap / 2);
    // A large face has a square at the gap, four strips along the edges, and four small squares at the corners.
    const [strip, corner] = [(Math.SQRT2 + Math.asinh(1)) / 2, 1.280789275];
    const area = 100 + side ** 2;
    const sum = gap * (200 + 40 * gap * strip + 4 * gap ** 2 * corner);
    const squares = gap ** 2 * (200 + (40 * gap * 4) / 3 + (4 * gap ** 2 * 5) / 3);
    expectNear(difference.maxDistance, gap * Math.sqrt(3));
    expectNear(difference.meanDistance, sum / area);
    expectNear(difference.rmsDistance, Math.sqrt(squares / area));
    expect(kindsOf(difference)).toEqual(['added']);
  });

  test('a cube that gets taller, whose old top is nearest to the walls along its rim', () => {
    const difference = between(cube([0, 0, 0], 10), cube([0, 0, 0], [10, 10, 11]));
    // The new top, the new walls, and a frustum over the old top.
    expectNear(difference.meanDistance, (100 + 20 + (1000 - 512) / 6) / 1240);
    expectNear(difference.maxDistance, 1);
    expect(kindsOf(difference)).toEqual(['added']);
  });

  test('a hole that moves by 0.5 adds one region and removes one', () => {
    const difference = between(drilled([20, 20], 2.5), drilled([20.5, 20], 2.5));
    expect(kindsOf(difference).sort()).toEqual(['added', 'removed']);
    for (const { kind, center, maxDistance } of difference.regions) {
      // The old corner of the hole is 0.5 inside the new one, where it faces two sides.
      expectNear(maxDistance, 0.5);
      expect(length(subtract(center, point([kind === 'added' ? 19 : 21.5, 20, 2])))).toBeLessThan(1);
    }
  });

  test('a filled hole is as far as its middle is from its wall, though every vertex lies on the other surface', () => {
    const difference = between(drilled([20, 20], 3), PLATE);
    expectNear(difference.maxDistance, 3 * Math.cos(Math.PI / 64));
    expect(kindsOf(difference)).toEqual(['added']);
  });

  test('a tiny pocket in a huge triangle is found, and is cut out of that triangle for the picture', () => {
    const { regions, models } = between(PLATE, drilled([27, 11], 0.05, 0.02), 0.005);
    expect(regions).toMatchObject([{ kind: 'removed' }]);
    expectNear(regions[0].maxDistance, 0.02);
    expect(length(subtract(regions[0].center, point([27, 11, 3.99])))).toBeLessThan(0.02);
    const [{ changed, unchanged, distances }] = models;
    expectNear(areaOf(changed), Math.PI * 0.045 ** 2, 0.03);
    expectNear(areaOf(changed) + areaOf(unchanged), 3840, 1e-6);
    expect(distances.length).toBe(changed.positions.length / 3);
    expectNear(Math.min(...distances), -0.02);
    expectNear(Math.max(...distances), -0.005);
  });

  test('a missing triangle is as far as its inscribed circle is wide, and leaves no inside', () => {
    const difference = between(cube([0, 0, 0], 10), cube([0, 0, 0], 10).slice(1));
    expectNear(difference.maxDistance, 10 - 5 * Math.SQRT2);
    expect(kindsOf(difference)).toEqual(['moved']);
  });

  test('the other diagonal of a bent quad is another shape', () => {
    const [a, b, c, d] = [
      [0, 0, 0],
      [10, 0, 0.1],
      [10, 10, 0],
      [0, 10, 0.1],
    ];
    expectNear(between(quad(a, b, c, d), quad(b, c, d, a)).maxDistance, 0.1);
  });

  test('specks and cavities are regions of their own, the farthest first', () => {
    const specks = [...cube([10, 10, 5], 0.01), ...turned(cube([30, 8, 1.5], 0.01)), ...cube([11, 10, 7], 0.01)];
    const { regions } = between(PLATE, [...PLATE, ...specks]);
    expect(kindsOf({ regions })).toEqual(['added', 'removed', 'added']);
    for (const [i, distance] of [3.01, 1.51, 1.01].entries()) expectNear(regions[i].maxDistance, distance);
  });

  test('the verdict turns at the tolerance, and the figures do not depend on it', () => {
    const [within, beyond] = [0.5005, 0.4995].map((tolerance) =>
      between(drilled([20, 20], 2.5), drilled([20.5, 20], 2.5), tolerance),
    );
    expect([within.same, beyond.same]).toEqual([true, false]);
    expectNear(within.maxDistance, 0.5);
    expectNear(within.meanDistance, between(drilled([20, 20], 2.5), drilled([20.5, 20], 2.5)).meanDistance);
  });
});

test('the default tolerance is 1e-4 of the larger diagonal', () => {
  expectNear(compare(solid(cube()), solid(cube([0, 0, 0], [3, 4, 12]))).tolerance, 13e-4, 1e-9);
});

test('swapping the models swaps added and removed, whichever way their faces look', () => {
  const [small, large] = [cube([1, 1, 1], 8), cube([0, 0, 0], 10)];
  expect(kindsOf(compare(solid(large), solid(small)))).toEqual(['removed']);
  expect(kindsOf(compare(solid(turned(small)), solid(turned(large))))).toEqual(['added']);
});

test('instances count where they stand, and a mirrored one is drawn from its front', () => {
  const mesh = meshOf(cube());
  const scene = createScene(
    createNode({ children: [placed(mesh, translation([3, 0, 0])), placed(mesh, scaling([-1, 1, 1]))] }),
  );
  const { same, models } = compare(scene, solid([...cube([3, 0, 0]), ...cube([-1, 0, 0])]));
  expect(same).toBe(true);
  const { positions, triangles } = models[0].unchanged;
  let volume = 0;
  for (let at = 0; at < triangles.length; at += 3) {
    const [a, b, c] = [0, 1, 2].map((k) => vectorAt(positions, triangles[at + k]));
    volume += cross(a, b).reduce((sum, value, k) => sum + value * c[k], 0) / 6;
  }
  expectNear(volume, 2);
});

describe('points and lines', () => {
  const grid = (height) =>
    Array.from({ length: 400 }, (_, i) => [10 + (i % 20), 10 + Math.floor(i / 20)]).map(([x, y]) => [
      x,
      y,
      height(x, y),
    ]);
  // Nine points stand out of the plate, and four are sunk into it.
  const dented = grid((x, y) => (x < 13 && y < 13 ? 4.5 : x > 27 && y > 27 ? 3.75 : 4));

  test('a cloud is measured to a mesh, and not the mesh to the gaps in the cloud', () => {
    expect(compare(solid(PLATE), cloud(grid(() => 4)))).toMatchObject({ same: true, directions: 'second to first' });
    const difference = compare(solid(PLATE), cloud(dented));
    expect(difference.regions).toMatchObject([
      { kind: 'added', maxDistance: 0.5, center: [11, 11, 4.5] },
      { kind: 'removed', maxDistance: 0.25 },
    ]);
    expectNear(difference.meanDistance, (9 * 0.5 + 4 * 0.25) / 400);
    expectNear(difference.rmsDistance, Math.sqrt((9 * 0.25 + 4 * 0.0625) / 400));
    expect(difference.models[1].changed.points.length).toBe(13);
    expectNear(areaOf(difference.models[0].unchanged), 3840);
    expect(kindsOf(compare(cloud(dented), solid(PLATE)))).toEqual(['removed', 'added']);
  });

  test('a cloud is never the same shape as a mesh', () => {
    expect(finish(isSameShape(solid(PLATE), cloud(grid(() => 4))))).toBe(false);
  });

  test('two clouds are measured both ways', () => {
    const flat = grid(() => 4);
    expect(compare(cloud(flat), cloud(flat.toReversed())).same).toBe(true);
    expect(kindsOf(compare(cloud(flat), cloud(dented)))).toEqual(['moved', 'moved']);
    expect(compare(cloud(flat), cloud(flat.slice(1)))).toMatchObject({ same: false, maxDistance: 1 });
  });

  test('lines are measured along their length', () => {
    const along = (...xs) => wires(xs.map((x) => [x, x, 0]));
    expect(compare(along(0, 10), along(0, 3, 10, 3)).same).toBe(true);
    const difference = compare(along(0, 10), along(0, 3, 5, 10));
    expectNear(difference.maxDistance, Math.SQRT2);
    expectNear(difference.meanDistance, Math.SQRT2 / 18);
    expect(kindsOf(difference)).toEqual(['moved']);
  });

  test('a stray line beside a solid is a difference', () => {
    const line = wires([
      [0, 0, 5],
      [0, 0, 6],
    ]).root;
    const difference = compare(solid(PLATE), createScene(createNode({ children: [solid(PLATE).root, line] })));
    expect(difference).toMatchObject({ same: false, maxDistance: 2 });
  });
});

test('a model with nothing in it has no distance to another', () => {
  const empty = createScene(createNode({}));
  expect(() => compare(empty, solid(PLATE))).toThrow('the first model has nothing to compare');
  expect(finish(isSameShape(solid(PLATE), empty))).toBe(false);
});
