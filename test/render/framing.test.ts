import { describe, expect, test } from 'vitest';
import { translation } from '../../src/math/matrix.ts';
import { createCamera, projectPoint } from '../../src/render/camera/camera.ts';
import { turnAboutUp } from '../../src/scene/orientation.ts';
import { resolveView, VIEW_NAMES } from '../../src/scene/view.ts';
import { rotate } from '../support/reference-renderer.ts';
import { box, dots, draw, node, PLAIN, range, sceneOf, seeded, sphere, square } from './support.ts';

const CANVAS = { width: 80, height: 46, pixelAspect: 1 };

/** How far the farthest point is from the middle of the canvas, where 1 is its edge. */
function reachOf(points, camera) {
  const places = points.map((point) => projectPoint(camera, point));
  return Math.max(...places.flatMap(([x, y]) => [Math.abs(x / 40 - 1), Math.abs(y / 23 - 1)]));
}

function randomPoints(random) {
  const size = range(3).map(() => 10 ** random(-1, 1));
  return range(30).map(() => size.map((extent) => Math.fround(7 + random(-extent, extent))));
}

test('a point lands at e / (e − z) times its x and y', () => {
  const scene = sceneOf(node(sphere(4)));
  const camera = createCamera(scene, resolveView(scene, { view: 'front', eye: 5, rotate: [10, 20, 30] }), CANVAS);
  const [x, y, z] = rotate([0.3, -0.4, 0.6], [10, 20, 30]);
  const magnified = (camera.lens.scaleX * 5) / (5 - z);
  expect(projectPoint(camera, [0.3, -0.4, 0.6])).toEqual(
    [40 + x * magnified, 23 - y * magnified, z].map((value) => expect.closeTo(value, 4)),
  );
});

test.each(VIEW_NAMES)('fitted to a turn, the %s view never crops, nearly touches, and holds still', (name) => {
  for (const [i, random] of range(6).map(seeded).entries()) {
    const points = randomPoints(random);
    const scene = sceneOf(node(dots(points)));
    const tilt = i < 4 ? [0, 0, 0] : [random(-90, 90), 0, random(-90, 90)];
    const start = resolveView(scene, {
      view: name,
      fit: 'turn',
      up: i % 2 ? 'y' : 'z',
      ortho: i === 2,
      eye: i === 3 ? 1.6 : 4,
      rotate: tilt,
    });
    const cameras = range(72).map((step) =>
      createCamera(scene, { ...start, rotate: turnAboutUp(start, 5 * step) }, CANVAS),
    );
    const reach = Math.max(...cameras.map((camera) => reachOf(points, camera)));
    expect(reach).toBeLessThanOrEqual(1);
    if (i < 4) expect(reach).toBeGreaterThan(0.9);
    for (const field of ['scaleX', 'centerX', 'centerY']) {
      const values = cameras.map(({ lens }) => lens[field]);
      expect(Math.max(...values) - Math.min(...values)).toBeLessThan(0.01);
    }
  }
});

test.each(VIEW_NAMES)('fitted to itself, the %s view fills the canvas', (view) => {
  for (const random of range(10).map(seeded)) {
    const points = randomPoints(random);
    const scene = sceneOf(node(dots(points)));
    const reach = reachOf(
      points,
      createCamera(scene, resolveView(scene, { view, rotate: [0, random(0, 90), 0] }), CANVAS),
    );
    expect(reach).toBeGreaterThan(0.93);
    expect(reach).toBeLessThanOrEqual(1);
  }
});

test('zoom magnifies, pan moves by model radii, and tall pixels keep a sphere round', () => {
  const scene = sceneOf(node(sphere(8)));
  const marginsWith = (chosen, options) =>
    draw(scene, { ...PLAIN, ortho: true, zoom: 0.5, ...chosen }, { width: 50, ...options }).margins();
  expect(marginsWith({})).toEqual([13, 13, 13, 13]);
  expect(marginsWith({ pan: [0.5, 1] })).toEqual([19, 7, 1, 25]);
  expect(marginsWith({}, { width: 100, height: 50, pixelAspect: 0.5 })).toEqual([26, 26, 13, 13]);
});

describe('far from the bulk of a model', () => {
  const ball = node(sphere(16));

  test.each([
    [
      'points',
      dots([
        [90, 0, 0],
        [0, -40, 70],
      ]),
    ],
    ['triangles', [square(0.01, 60), square(0.01, 0, -50)]],
  ])('stray %s do not shrink it', (_, strays) => {
    expect(draw(sceneOf(ball, node(strays))).covered().length).toBeGreaterThan(0.6 * 48 * 48);
  });

  test.each([
    ['a mast', box([0.01, 5, 0.01], [0, 5.9, 0])],
    ['a floor', [square(12, -1)]],
    ['a second body', box([0.5, 0.5, 0.5], [15, 0, 0])],
  ])('%s stays in the picture', (_, faces) => {
    const scene = sceneOf(ball, node(faces));
    expect(reachOf(faces.flat(), createCamera(scene, resolveView(scene, {}), CANVAS))).toBeLessThanOrEqual(1);
  });
});

test('a large model that turns under --fit view is fitted as in a still', () => {
  const random = seeded(8);
  const cloud = dots(range(25_000).map(() => [random(-1, 1), random(-2, 2) * random(), random(-1, 1) ** 3]));
  const placed = () => sceneOf(node(cloud), node(box([0.5, 0.5, 3]), {}, translation([1, 0, 0])));
  const turning = placed();
  for (let frame = 0; frame < 16; frame++) {
    const view = resolveView(turning, { fit: 'view', eye: 2, rotate: range(3).map(() => random(0, 360)) });
    expect(createCamera(turning, view, CANVAS).lens).toEqual(createCamera(placed(), view, CANVAS).lens);
  }
});
