import { describe, expect, test } from 'vitest';
import { bedFitOf } from '../../src/analysis/print/bed.ts';
import { crossingTrianglesOf } from '../../src/analysis/print/crossings.ts';
import { overhangsOf } from '../../src/analysis/print/overhangs.ts';
import { wallsOf } from '../../src/analysis/print/walls.ts';
import { finish } from '../../src/base/steps.ts';
import { identity, inOrder, transformDirection, transformPoint, translation } from '../../src/math/matrix.ts';
import { rotationAbout, rotationOfAngles } from '../../src/math/rotation.ts';
import { length, subtract } from '../../src/math/vector.ts';
import { createNode, createScene } from '../../src/scene/scene.ts';
import { seededRandom } from '../support/damaged-meshes.ts';
import { cube, meshOf, placed, turned } from '../support/solids.ts';

const moved = (triangles, matrix) => triangles.map((t) => t.map((point) => transformPoint(matrix, point)));
const sceneOf = (...bodies) => createScene(createNode({ children: bodies.map((body) => placed(meshOf(body))) }));
const range = (count) => Array.from({ length: count }, (_, i) => i);
const band = (low, high) =>
  low.flatMap((a, i) => {
    const next = (i + 1) % low.length;
    return [
      [a, low[next], high[next]],
      [a, high[next], high[i]],
    ];
  });
/** Turns a counterclockwise outline of radii and heights about z. */
function lathe(outline, sides = 48) {
  const rings = outline.map(([r, z]) =>
    range(sides).map((i) => [
      r * Math.cos((2 * Math.PI * i) / sides) + 0,
      r * Math.sin((2 * Math.PI * i) / sides) + 0,
      z,
    ]),
  );
  return rings
    .flatMap((ring, i) => band(ring, rings[(i + 1) % rings.length]))
    .filter((t) => new Set(t.map(String)).size === 3);
}
const rod = (r, from, to, sides = 48) =>
  lathe(
    [
      [0, from],
      [r, from],
      [r, to],
      [0, to],
    ],
    sides,
  );
const tube = (inner, outer, height) =>
  lathe([
    [inner, 0],
    [outer, 0],
    [outer, height],
    [inner, height],
  ]);
const ball = (r) =>
  lathe(
    range(17).map((i) => [i % 16 && r * Math.sin((Math.PI * i) / 16), -r * Math.cos((Math.PI * i) / 16)]),
    32,
  );
/** The outline is counterclockwise, and all of it can be seen from its first corner. */
function prism(outline, height) {
  const [low, high] = [0, height].map((z) => outline.map(([x, y]) => [x, y, z]));
  const fan = (ring) => range(ring.length - 2).map((i) => [ring[0], ring[i + 1], ring[i + 2]]);
  return [...band(low, high), ...turned(fan(low)), ...fan(high)];
}
const wedge = (degrees) =>
  prism(
    [
      [0, 0],
      [20, 0],
      [20, 20 * Math.tan((degrees * Math.PI) / 180)],
    ],
    30,
  );
const bore = (r) => turned(rod(r, -20, 20));
const thread = lathe([[0, 0], ...range(13).map((i) => [4 + (i % 2) * 0.866, i / 2]), [0, 6]]);

describe.each([
  ['upright', identity()],
  ['turned', inOrder(rotationOfAngles([31, 47, 113]), translation([70, -40, 90]))],
  ['turned a little', rotationOfAngles([0.3, 1, 45])],
])('%s', (_, pose) => {
  const posed = (bodies) => sceneOf(...bodies.map((body) => moved(body, pose)));

  test.each([
    ['a cube', [cube([0, 0, 0], 10)], 10],
    ['a plate', [cube([0, 0, 0], [50, 40, 0.2])], 0.2],
    ['a plate that is inside out', [turned(cube([0, 0, 0], [50, 40, 0.2]))], 0.2],
    [
      'a plate with a face turned over',
      [cube([0, 0, 0], [50, 40, 0.2]).map((t, i) => (i === 9 ? t.toReversed() : t))],
      0.2,
    ],
    ['a tube', [tube(5, 5.4, 30)], 0.4],
    ['a hollow ball', [ball(10), turned(ball(9.5))], 0.5],
    ['a hollow ball that is inside out', [turned(ball(10)), ball(9.5)], 0.5],
    ['a pin through a block', [cube([-5, -5, 0], 10), rod(0.3, 5, 20)], 0.6],
    ['a pin with five sides', [rod(1, 0, 20, 5)], 1 + Math.cos(Math.PI / 5)],
    ['a pin with three sides', [rod(1, 0, 20, 3)], 1.5],
    ['a rib', [cube([0, 0, 0], [30, 30, 5]), cube([10, 0, 5], [0.3, 30, 8])], 0.3],
    ['a floor under a pocket', [cube([0, 0, 0], [100, 100, 10]), turned(cube([70, 12, 0.25], [2, 2, 5]))], 0.25],
    [
      'crossed bores',
      [cube([-30, -30, -30], 60), bore(3), moved(bore(3), inOrder(rotationAbout('x', 90), translation([6.3, 0, 0])))],
      0.3,
    ],
    [
      'a taper',
      [
        prism(
          [
            [0, 0],
            [30, 0],
            [30, 4],
            [0, 0.5],
          ],
          20,
        ),
      ],
      0.5,
    ],
    [
      'a steep taper',
      [
        prism(
          [
            [0, -0.25],
            [20, -3.5],
            [20, 3.5],
            [0, 0.25],
          ],
          20,
        ),
      ],
      0.52,
    ],
    [
      'a chamfered block',
      [
        prism(
          [
            [0, 0],
            [10, 0],
            [10, 9.8],
            [9.8, 10],
            [0, 10],
          ],
          10,
        ),
      ],
      10,
    ],
    ['two sheets that touch', [cube([0, 0, 0], [20, 20, 0.5]), cube([0, 0, 0.5], [20, 20, 0.5])], 1],
    ['a fin buried in a block', [cube([0, 0, 0], 10), cube([2, 2, 2], [0.1, 5, 5])], 10],
    ['a block that barely sticks out of another', [cube([0, 0, 0], 10), cube([2, 2, 5.1], 5)], 5],
  ])('the thinnest wall of %s', (_, bodies, expected) => {
    const { thinnestWall, findings } = finish(wallsOf(posed(bodies), expected * 0.95));
    expect(Math.abs(thinnestWall / expected - 1)).toBeLessThan(0.02);
    expect(findings).toEqual([]);
  });

  test.each([
    ['an edge of 15 degrees', wedge(15)],
    [
      'an edge that is barely blunted',
      prism(
        [
          [0, 0],
          [20, 0],
          [20, 7],
          [0, 0.1],
        ],
        4,
      ),
    ],
    ['an edge of 30 degrees', wedge(30)],
    [
      'a cone',
      lathe([
        [0, 0],
        [4, 0],
        [0, 20],
      ]),
    ],
    ['a thread', thread],
  ])('%s is no thin wall', (_, body) => {
    expect(finish(wallsOf(posed([body]), 2)).findings).toEqual([]);
  });

  test.each([1, 3, 5, 8])('a blade of %d degrees is as thick as it is halfway', (degrees) => {
    const { thinnestWall } = finish(wallsOf(posed([wedge(degrees)])));
    expect(Math.abs(thinnestWall / (10 * Math.tan((degrees * Math.PI) / 180)) - 1)).toBeLessThan(0.02);
  });

  test.each([
    [
      'a feather that opens out',
      [
        [0, 0],
        [20, 0],
        [17, 0.1],
        [15, 0.6],
        [12, 5],
        [0, 5],
      ],
    ],
    [
      'a burr',
      [
        [0, 0],
        [20.2, 0],
        [20, 0.01],
        [20, 5],
        [0, 5],
      ],
    ],
  ])('%s is no thin wall', (_, outline) => {
    expect(finish(wallsOf(posed([prism(outline, 10)]), 2)).findings).toEqual([]);
  });

  const dome = (rings) =>
    lathe([...range(rings + 1).map((i) => [(2 * i) / rings, 0.1 * ((2 * i) / rings) ** 2 - 0.05]), [2, 3], [0, 3]]);
  test.each([
    ['a shaft too thick', [tube(3, 6, 10), rod(3.05, -4, 17)], 0.05],
    ['cubes with sides in one plane', [cube(), cube([0.5, 0, 0])], 0.5],
    ['a cube and its copy', [cube(), cube()], 1],
    ['a bar through a plate', [cube([0, 0, 0], [20, 20, 2]), cube([12, 2, -3], [4, 3, 9])], 2],
    ['a shallow dent of small triangles', [cube([-10, -10, -5], [20, 20, 5]), dome(41)], 0.05],
  ])('the depth of the crossing of %s', (_, bodies, expected) => {
    const [{ depth }] = finish(crossingTrianglesOf(posed(bodies))).findings;
    expect(Math.abs(depth / expected - 1)).toBeLessThan(0.03);
  });

  test.each([
    [0.001, false],
    [0.005, true],
  ])('blocks of 50 that overlap by %d', (overlap, crosses) => {
    const blocks = [cube([0, 0, 0], 50), cube([10, 10, 50 - overlap], 30)];
    expect(finish(crossingTrianglesOf(posed(blocks))).crossingTriangles > 0).toBe(crosses);
  });

  test('each thin place is one finding, thinnest first', () => {
    const pockets = [turned(cube([70, 12, 0.5], [2, 2, 5])), turned(cube([40, 12, 0.25], [2, 2, 5]))];
    const { findings } = finish(wallsOf(posed([cube([0, 0, 0], [100, 100, 10]), ...pockets]), 0.8));
    expect(findings.map(({ value }) => value.toFixed(2))).toEqual(['0.25', '0.50']);
    expect(length(subtract(findings[0].position, transformPoint(pose, [41, 13, 0.125])))).toBeLessThan(1.5);
  });

  test.each([
    ['a ball', [ball(5)], false],
    ['cubes face to face', [cube(), cube([1, 0, 0])], false],
    ['cubes face to face in one mesh', [[...cube(), ...cube([1, 0, 0]), ...cube([0, 1, 1])]], false],
    ['a small cube on a large one', [cube([0, 0, 0], 10), cube([2, 3, 10]), cube([0, 0, 10])], false],
    ['a shaft in its bore', [tube(3, 6, 10), rod(3, -4, 17)], false],
    ['a cube inside another', [cube([0, 0, 0], 10), cube([2, 3, 4])], false],
    ['sheets that form a T', [cube().slice(0, 2), cube([0, 0.5, 0]).slice(4, 6)], false],
    ['a shaft too thick', [tube(3, 6, 10), rod(3.01, -4, 17)], true],
    ['a flush shaft too thick', [tube(3, 6, 10), rod(3.01, 0, 10)], true],
    ['cubes with sides in one plane', [cube(), cube([0.5, 0, 0])], true],
    ['a cube and its copy', [cube(), cube()], true],
    ['a cube and its copy in one mesh', [[...cube(), ...cube()]], true],
    ['a ball sunk to its equator', [cube([-10, -10, -20], 20), ball(5)], true],
  ])('crossings in %s', (_, bodies, crosses) => {
    expect(finish(crossingTrianglesOf(posed(bodies))).crossingTriangles > 0).toBe(crosses);
  });

  test('a bar through a plate crosses it along its outline, twice', () => {
    const { findings } = finish(
      crossingTrianglesOf(posed([cube([0, 0, 0], [20, 20, 2]), cube([12, 2, -3], [2, 3, 9])])),
    );
    expect(findings.reduce((sum, { size }) => sum + size, 0)).toBeCloseTo(20, 2);
  });

  const funnel = lathe(
    [
      [0, 0],
      [1, 0],
      [6, 5],
      [0, 5],
    ],
    4,
  );
  const ramp = moved(
    prism(
      [
        [0, 0],
        [2, 0],
        [7, 5],
        [0, 5],
      ],
      3,
    ),
    rotationAbout('x', 90),
  );
  test.each([
    ['a cube', [cube()], 45, 0],
    ['a ramp at the limit', [ramp], 45, 0],
    ['a ramp past the limit', [ramp], 44.8, 15 * Math.SQRT2],
    ['a ramp that is inside out', [turned(ramp)], 40, 15 * Math.SQRT2],
    ['upright sides with a limit of 0', [rod(3, 0, 9)], 0, 0],
    ['a funnel within the limit', [funnel], 40, 0],
    ['a top on a leg', [cube([3, 3, 0], [4, 4, 5]), cube([0, 0, 5], [10, 10, 1])], 45, 84],
    ['a top sunk into its leg', [cube([3, 3, 0], [4, 4, 5.5]), cube([0, 0, 5], [10, 10, 1])], 45, 84],
    ['the ceiling of a cavity', [cube([0, 0, 0], 10), turned(cube([2, 2, 2], 3))], 45, 9],
  ])('the overhang of %s', (_, bodies, degrees, expected) => {
    const { overhangArea } = finish(overhangsOf(posed(bodies), transformDirection(pose, [0, 0, 1]), degrees));
    expect(Math.abs(overhangArea - expected)).toBeLessThanOrEqual(0.005 * expected);
  });
});

test('a sheet has no wall, and a box with a hole says that it is open', () => {
  expect(finish(wallsOf(sceneOf(cube().slice(0, 2))))).toMatchObject({ thinnestWall: null, isClosed: false });
  expect(finish(wallsOf(sceneOf(cube().slice(1))))).toMatchObject({ thinnestWall: 1, isClosed: false });
  expect(finish(wallsOf(sceneOf())).thinnestWall).toBe(null);
});

describe('the bed', () => {
  const fit = (size, bed) => finish(bedFitOf(sceneOf(cube([0, 0, 0], size)), 'z', bed));

  test('takes a part as it stands, turned, or across its corners', () => {
    expect(fit([250, 210, 0.1], [250, 210, 0.1])).toMatchObject({ fitsBed: true, turnDegrees: 0 });
    expect(fit([200, 240, 5], [250, 210, 200])).toMatchObject({ fitsBed: true, turnDegrees: 90 });
    expect(fit([10, 10, 201], [250, 210, 200]).fitsBed).toBe(false);
    const longest = 200 * Math.SQRT2 - 10;
    expect([-0.01, 0.01].map((more) => fit([longest + more, 10, 5], [200, 200, 9]).fitsBed)).toEqual([true, false]);
  });

  test('finds a turn at least as good as any of many', () => {
    const next = seededRandom(3);
    for (let round = 0; round < 30; round++) {
      const triangles = range(4).map(() => range(3).map(() => [next(100), next(40), next(9)]));
      const fillAt = (degrees) => {
        const points = moved(triangles, rotationAbout('z', degrees)).flat();
        const span = (k) => Math.max(...points.map((p) => p[k])) - Math.min(...points.map((p) => p[k]));
        return Math.max(span(0) / 10, span(1) / 8);
      };
      const { turnDegrees, size } = finish(bedFitOf(sceneOf(triangles), 'z', [10, 8, 9]));
      expect(fillAt(turnDegrees)).toBeCloseTo(Math.max(size[0] / 10, size[1] / 8), 8);
      expect(fillAt(turnDegrees)).toBeLessThanOrEqual(Math.min(...range(180).map(fillAt)) + 1e-9);
    }
  });
});
