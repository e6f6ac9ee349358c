import { describe, expect, test } from 'vitest';
import { normalize } from '../../src/math/vector.ts';
import { decode } from '../support/reference-renderer.ts';
import {
  BLACK,
  box,
  dots,
  draw,
  FLAT_ON,
  grid,
  lamp,
  largestDifference,
  NO_EFFECTS,
  node,
  range,
  sceneOf,
  seeded,
  sphere,
  square,
  sun,
  WHITE,
} from './support.ts';

const ball = sceneOf(node(sphere()));

/** The picture with some effects, and the share of the light that they leave at a pixel. */
function withEffects(scene, effects, chosen, options = {}) {
  const [on, off] = [effects, {}].map((some) => draw(scene, { ...NO_EFFECTS, ...chosen, ...some }, options));
  const keptAt = (place) => decode(on.at(...place)[1]) / decode(off.at(...place)[1]);
  return { ...on, keptAt, keptOf: (point) => keptAt(on.placeOf(point)), change: largestDifference(on.data, off.data) };
}

describe.each([{ isMoving: false }, { isMoving: true }])('with %j', (options) => {
  // The bounds are centered on the origin, and the radius is 1.5.
  const roofed = sceneOf(node([square(1, -0.5), square(0.2, 0.5)]));

  test.each([
    ['directional', sun([0.5, 0.25, 1]), [-0.5, -0.25], 0.2],
    // It is at (0.6, 0.3, 2.5), three units above the floor and two above the roof.
    ['point', lamp([0.4, 0.2, 2.5 / 1.5]), [-0.3, -0.15], 0.3],
  ])('the shadow of a %s light falls where geometry puts it', (_, light, center, half) => {
    for (const pan of [
      [0, 0],
      [0.1, -0.05],
    ]) {
      const picture = withEffects(
        roofed,
        { shadows: true },
        { ...FLAT_ON, pan, lights: [light] },
        { width: 96, ...options },
      );
      for (const [x, y] of range(27 * 27).map((i) => [(i % 27) / 15 - 0.9, Math.floor(i / 27) / 15 - 0.9])) {
        const isUnderRoof = Math.max(Math.abs(x), Math.abs(y)) < 0.24;
        const outside = Math.max(Math.abs(x - center[0]), Math.abs(y - center[1])) - half;
        if (outside > 0.09) expect(picture.keptOf([x, y, -0.5])).toBe(1);
        else if (outside < -0.09 && !isUnderRoof) expect(picture.keptOf([x, y, -0.5])).toBeLessThan(0.6);
      }
    }
  });

  test('a flat plane has no occlusion, outline or acne, from any side and in any light', () => {
    const plane = sceneOf(node(grid(3, 3, (x, y) => [x, y, 0])));
    for (const [i, random] of range(16).map(seeded).entries()) {
      const vector = [random(-2, 2), random(-2, 2), random(0.5, 2)];
      const chosen = {
        view: 'front',
        rotate: [random(-80, 80), random(-80, 80), random(0, 360)],
        ortho: i % 3 === 0,
        zoom: i % 4 ? 1 : 5,
      };
      const lights = [i % 2 ? sun(vector) : lamp(vector)];
      const picture = withEffects(
        plane,
        { shadows: true, occlusion: true, outlines: true },
        { ...chosen, lights },
        options,
      );
      expect(picture.change, JSON.stringify(picture.view)).toBeLessThanOrEqual(1);
    }
  });

  test('a sphere does not shadow or occlude itself', () => {
    for (const random of range(4).map(seeded)) {
      const keyLight = { vector: [random(-1, 1), random(-1, 1), random(-0.5, 1)] };
      expect(withEffects(ball, { shadows: true, occlusion: true }, { keyLight }, options).change).toBeLessThanOrEqual(
        3,
      );
    }
  });

  test('something far in front of a wall leaves no halo on it', () => {
    const scene = sceneOf(node([square(1, -1), square(0.3, 1)]));
    const picture = withEffects(scene, { occlusion: true }, FLAT_ON, { width: 64, ...options });
    expect(Math.min(...picture.covered(255).map(picture.keptAt))).toBeGreaterThan(0.96);
  });

  const folded = (depth) => sceneOf(node(grid(2, 1, (i, j) => [i - 1, 2 * j - 1, i === 1 ? depth : 0])));

  test('a corner is darker than its walls, and a ridge is not', () => {
    const [corner, ridge] = [-1, 1].map((depth) => withEffects(folded(depth), { occlusion: true }, FLAT_ON, options));
    expect(corner.keptOf([0.02, 0, 0])).toBeLessThan(0.7);
    expect(corner.keptOf([0.6, 0, 0])).toBe(1);
    expect(ridge.change).toBeLessThanOrEqual(1);
  });

  test('outlines mark a crease, and a step between faces that are lit alike', () => {
    const crease = withEffects(folded(-1), { outlines: true }, FLAT_ON, options);
    expect(crease.keptOf([0.02, 0, 0])).toBeLessThan(0.92);
    expect(crease.keptOf([0.3, 0, 0])).toBe(1);
    const step = withEffects(roofed, { outlines: true }, FLAT_ON, options);
    const marked = range(48).filter((x) => step.keptAt([x, 24]) < 0.95);
    expect(marked.some((x) => x < 24) && marked.some((x) => x > 24)).toBe(true);
    for (const x of marked) expect(Math.abs(Math.abs(x + 0.5 - 24) - (0.2 / 1.5) * step.lens.scaleX)).toBeLessThan(1.5);
  });

  test('a mast of a third of a pixel shows along its whole length', () => {
    const mast = sceneOf(node(box([0.008, 1, 0.008])));
    for (const x of range(6)) {
      const picture = draw(mast, { ...FLAT_ON, pan: [x * 0.0071, 0], rotate: [0, 45, 0] }, { width: 48, ...options });
      expect(new Set(picture.covered().map(([, y]) => y)).size).toBeGreaterThan(44);
    }
  });
});

test('the ground lies under the model and takes its shadow, and does not hide it from below', () => {
  const [lit, unshadowed] = [true, false].map((shadows) =>
    draw(ball, { ground: true, shadows, view: 'front', rotate: [30, 0, 0] }),
  );
  const lower = lit.covered(255).filter(([, y]) => y > 30);
  expect(lower.filter((place) => lit.at(...place)[1] < unshadowed.at(...place)[1] - 20).length).toBeGreaterThan(30);
  const [fromBelow, bare] = [true, false].map((ground) => draw(ball, { ground, view: 'bottom' }));
  expect(largestDifference(fromBelow.at(24, 24), bare.at(24, 24))).toBeLessThan(8);
});

test.each([
  ['black', { bodyColor: BLACK }],
  ['white', { bodyColor: WHITE }],
  ['metal', { bodyColor: [0.9, 0.6, 0.2], metallic: 1, roughness: 0.05 }],
])('a %s cube shows three different faces, on black and on white', (_, material) => {
  for (const background of [BLACK, WHITE]) {
    const picture = draw(sceneOf(node(box(), material)), { background });
    const faces = [
      [1, 0, 0],
      [0, 1, 0],
      [0, 0, 1],
    ]
      .map((point) => picture.pixelOf(point)[1])
      .sort((a, b) => a - b);
    expect(faces[0]).toBeGreaterThan(20);
    expect(faces[2]).toBeLessThan(245);
    expect(Math.min(faces[1] - faces[0], faces[2] - faces[1]), String(faces)).toBeGreaterThanOrEqual(4);
  }
});

describe('a point cloud', () => {
  const spiral = (count) =>
    range(count).map((i) => {
      const y = 1 - (2 * i + 1) / count;
      return [Math.sqrt(1 - y * y) * Math.cos(2.399963 * i), y, Math.sqrt(1 - y * y) * Math.sin(2.399963 * i)];
    });

  test.each([6000, 20_000])('of %d points on a sphere closes into a surface that is lit', (count) => {
    const picture = draw(
      sceneOf(node(dots(spiral(count)), { bodyColor: [0.3, 0.3, 0.3] })),
      { ...FLAT_ON, keyLight: { vector: [1, 0, 0.5] } },
      { width: 96 },
    );
    const inner = picture.places().filter(([x, y]) => Math.hypot(x - 47.5, y - 47.5) < 40);
    expect(inner.filter((place) => picture.at(...place)[3] < 200).length).toBeLessThan(inner.length / 50);
    const light = (side) =>
      inner.filter(([x]) => side * (x - 47.5) > 15).reduce((sum, place) => sum + decode(picture.at(...place)[1]), 0);
    expect(light(1)).toBeGreaterThan(1.3 * light(-1));
  });

  test('with no color is blue below and red above', () => {
    const picture = draw(sceneOf(node(dots(spiral(6000)))), FLAT_ON);
    const [low, high] = [-2, 2].map((y) => picture.pixelOf(normalize([0, y, 1])));
    expect(low[2]).toBeGreaterThan(low[0] + 40);
    expect(high[0]).toBeGreaterThan(high[2] + 40);
  });
});
