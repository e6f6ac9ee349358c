import { expect, test } from 'vitest';
import { LevelsOfDetail } from '../../src/detail/details.ts';
import { occlusionReach } from '../../src/render/effects/occlusion.ts';
import { createFrame } from '../../src/render/frame.ts';
import { Renderer } from '../../src/render/renderer.ts';
import { resolveView } from '../../src/scene/view.ts';
import { box, draw, largestDifference, NO_EFFECTS, node, range, sceneOf, segments, square } from './support.ts';

const cube = sceneOf(node(box()));

test.each([
  [16_384, 1],
  [1, 16_384],
])('a canvas of %d by %d needs no margin wider than itself, however far it is zoomed in', (width, height) => {
  const frame = createFrame(cube, resolveView(cube, { zoom: 1e4 }), { width, height, pixelAspect: 1 }, {});
  expect(occlusionReach(frame)).toBeLessThanOrEqual(1);
  expect(draw(cube, { zoom: 1e5 }, { width, height }).covered(255)).toHaveLength(16_384);
});

test('lines look the same in the points style as in the wire style', () => {
  const lines = sceneOf(node(segments(box().flat())));
  expect(largestDifference(draw(lines, { style: 'points' }).data, draw(lines, { style: 'wire' }).data)).toBe(0);
});

test.each([0.3, 0.15])('with the eye at %d, a step in depth still has a thin outline', (eye) => {
  const scene = sceneOf(node([square(1, -0.1), square(0.02, 0.1)]));
  const [outlined, bare] = [true, false].map((outlines) =>
    draw(scene, { ...NO_EFFECTS, view: 'front', eye, outlines }, { width: 200 }),
  );
  // A row crosses two outlines. Each is 1/130 of the fitted radius, about a pixel, and touches at most two.
  const changed = range(200).filter((x) => outlined.at(x, 100)[1] !== bare.at(x, 100)[1]);
  expect(changed.length).toBeGreaterThanOrEqual(2);
  expect(changed.length).toBeLessThanOrEqual(4);
});

test('a moving frame keeps no shadow map from another framing', () => {
  const scene = sceneOf(node([...box([1, 0.1, 1]), ...box([0.2, 0.6, 0.2], [0, 0.6, 0])]));
  const framedBy = sceneOf(node(box([1, 0.1, 1])), node(box([0.2, 0.8, 0.2], [0, 0.6, 0])));
  const shoot = (renderer, options = {}) =>
    renderer.render(scene, view, { width: 64, height: 64, pixelAspect: 1 }, { isMoving: true, ...options }).data;
  const view = resolveView(scene, {});
  const reused = new Renderer(new LevelsOfDetail());
  shoot(reused, { framedBy });
  expect(largestDifference(shoot(reused), shoot(new Renderer(new LevelsOfDetail())))).toBe(0);
});
