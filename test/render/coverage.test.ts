import { describe, expect, test } from 'vitest';
import { scaling } from '../../src/math/matrix.ts';
import { zOfDepth } from '../../src/render/camera/camera.ts';
import {
  BLUE,
  box,
  draw,
  FLAT_ON,
  GREEN,
  glowing,
  grid,
  node,
  PLAIN,
  RED,
  range,
  sceneOf,
  seeded,
  square,
  WHITE,
} from './support.ts';

const SIDE = 32;
const FRAME = sceneOf(node([square()]));
const { lens } = draw(FRAME, { ...PLAIN, ...FLAT_ON }, { width: SIDE });
/** The point that lands on a pixel's center. `FRAME` has a radius of √2. */
const centerOf = (x, y) => [
  (Math.SQRT2 * (x + 0.5 - lens.centerX)) / lens.scaleX,
  (Math.SQRT2 * (y + 0.5 - lens.centerY)) / lens.scaleY,
  0,
];

/** Each layer lets half of the light through, so alpha counts the writes to a pixel. */
function countWrites(faces, chosen, options = {}) {
  const scene = sceneOf(node(faces, glowing(WHITE, { alphaMode: 'blend', opacity: 0.5 })));
  const picture = draw(scene, { ...PLAIN, ...chosen }, { width: SIDE, ...options });
  return picture.places().map(([x, y]) => Math.round(-Math.log2(1 - picture.at(x, y)[3] / 255)) + 0);
}

/** Splits each quadrilateral along either diagonal, and winds each triangle either way. */
const shuffled = (quads, random) =>
  quads
    .map(([a, b, c, d]) => (random() < 0.5 ? [a, b, c, d] : [b, c, d, a]))
    .flatMap(([a, b, c, d]) => [
      [a, b, c],
      [a, c, d],
    ])
    .map((triangle) => (random() < 0.5 ? triangle : triangle.toReversed()));

const ONCE = range(SIDE * SIDE).fill(1);

describe('each pixel of a tiled surface is written once', () => {
  test('where two surfaces overlap, the count is two', () => {
    expect(countWrites([square(9), square(9, 0.1)], FLAT_ON, { framedBy: FRAME })).toEqual(ONCE.map(() => 2));
  });

  test.each([
    ['on the centers of pixels', 5, (random) => Math.round(random(-1, 1))],
    ['on centers and corners', 3, (random) => Math.round(random(-1, 1)) / 2],
    ['anywhere', 4, (random) => random(-0.9, 0.9)],
    ['closer together than pixels', 0.6, (random) => random(-0.14, 0.14)],
  ])('with vertices %s', (_, step, jitter) => {
    for (const random of range(step < 1 ? 1 : 6).map(seeded)) {
      const count = Math.ceil((SIDE + 6) / step);
      const quads = grid(count, count, (i, j) =>
        centerOf(i * step - 3 + jitter(random), j * step - 3 + jitter(random)),
      );
      expect(countWrites(shuffled(quads, random), FLAT_ON, { framedBy: FRAME })).toEqual(ONCE);
    }
  });

  test.each([0.02, 0.2, 1, 50])('from inside a closed box, which the near plane cuts, at zoom %d', (zoom) => {
    for (const random of range(8).map(seeded)) {
      const rotate = range(3).map(() => random(-180, 180));
      expect(countWrites(shuffled(box(), random), { eye: random(0.05, 0.4), zoom, rotate })).toEqual(ONCE);
    }
  });

  test.each([1e3, 1e4, 1e6])('at the hub of a fan whose rim is far off the canvas, at zoom %d', (zoom) => {
    for (const random of range(8).map(seeded)) {
      const rim = range(11)
        .map((i) => (2 * Math.PI * (i + random(0, 0.9))) / 11)
        .map((a) => [Math.cos(a), Math.sin(a), 0]);
      const fan = rim.map((point, i) => [[0, 0, 0], point, rim[(i + 1) % rim.length]]);
      const rotate = [random(-60, 60), random(-60, 60), 0];
      expect(countWrites(fan, { zoom, rotate }, { framedBy: FRAME, width: SIDE })).toEqual(ONCE);
    }
  });
});

test.each([
  [
    'a square',
    [
      [2, 3],
      [7, 3],
      [7, 9],
      [2, 9],
    ],
    (x, y) => x >= 2 && x < 7 && y >= 3 && y < 9,
  ],
  [
    'a triangle with a top edge',
    [
      [2, 2],
      [9, 2],
      [2, 9],
    ],
    (x, y) => x >= 2 && y >= 2 && x + y < 11,
  ],
  [
    'a triangle with a bottom edge',
    [
      [9, 2],
      [9, 9],
      [2, 9],
    ],
    (x, y) => x < 9 && y < 9 && x + y >= 11,
  ],
])('%s owns the centers on its top and left edges, and no others', (_, corners, isOwned) => {
  const face = corners.map(([x, y]) => centerOf(x, y));
  const expected = range(SIDE * SIDE).map((i) => +isOwned(i % SIDE, Math.floor(i / SIDE)));
  for (const wound of [face, face.toReversed()]) {
    expect(countWrites([wound], FLAT_ON, { framedBy: FRAME })).toEqual(expected);
  }
});

describe('depth', () => {
  const colorsIn = (picture) => new Set(picture.covered().map((place) => picture.at(...place).join()));

  test('the nearer of two crossing triangles wins in either order', () => {
    const leaning = (slope, color) =>
      node(
        [
          [
            [-1, -1, -slope],
            [1, -1, slope],
            [0, 1, 0],
          ],
        ],
        glowing(color),
      );
    const pair = [leaning(0.5, RED), leaning(-0.5, GREEN)];
    for (const nodes of [pair, pair.toReversed()]) {
      const picture = draw(sceneOf(...nodes), { ...PLAIN, ...FLAT_ON });
      const expected = picture.covered().map(([x]) => (x < picture.width / 2 ? [0, 255, 0, 255] : [255, 0, 0, 255]));
      expect(expected.length).toBeGreaterThan(900);
      expect(picture.covered().map((place) => picture.at(...place))).toEqual(expected);
    }
  });

  test('with the eye at 5, halfway on the screen between z = 3 and z = −5 is z = 5/3, and not −1', () => {
    // The ends project to x = −1 and x = 1, and the frame has a radius of 5.
    const ramp = node(
      [
        [
          [-0.4, -1, 3],
          [2, -1, -5],
          [2, 1, -5],
          [-0.4, 1, 3],
        ],
      ],
      glowing(RED),
    );
    const framedBy = sceneOf(
      node([
        [
          [-3, -4, 0],
          [3, -4, 0],
          [3, 4, 0],
        ],
      ]),
    );
    const middle = (...nodes) => draw(sceneOf(...nodes), { ...PLAIN, eye: 1 }, { width: 49, framedBy });
    expect(5 * zOfDepth(middle(ramp).renderer.depthAt(24, 24), 1)).toBeCloseTo(5 / 3, 2);
    expect(middle(ramp, node([square(1, 1.6)], glowing(BLUE))).at(24, 24)).toEqual([255, 0, 0, 255]);
    expect(middle(ramp, node([square(1, 1.7)], glowing(BLUE))).at(24, 24)).toEqual([0, 0, 255, 255]);
  });

  test.each([1, -1])('the front wins a tie with a back that is split otherwise, under a scale of %d', (sign) => {
    const mirror = scaling([sign, 1, 1]);
    const pair = [node([square()], glowing(RED), mirror), node([square().reverse()], glowing(BLUE), mirror)];
    for (const random of range(12).map(seeded)) {
      const [x, y, z] = [random(-60, 60), random(-60, 60), random(0, 360)];
      for (const nodes of [pair, pair.toReversed()]) {
        expect(colorsIn(draw(sceneOf(...nodes), { ...PLAIN, rotate: [x, y, z] }, { width: 24 }))).toEqual(
          new Set(['255,0,0,255']),
        );
        expect(colorsIn(draw(sceneOf(...nodes), { ...PLAIN, rotate: [x, y + 180, z] }, { width: 24 }))).toEqual(
          new Set(['0,0,255,255']),
        );
      }
    }
  });
});
