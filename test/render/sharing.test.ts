import { expect, test } from 'vitest';
import { finish } from '../../src/base/steps.ts';
import { Renderer } from '../../src/render/renderer.ts';
import { resolveView } from '../../src/scene/view.ts';
import { BLUE, box, node, RED, sceneOf, sphere } from './support.ts';

// Large enough that shading takes several steps. Both number their triangles from 1, so stale ones would be found.
const CANVAS = { width: 400, height: 300, pixelAspect: 1 };
const OPTIONS = { samplesPerSide: 1 };
const cube = sceneOf(node(box(), { bodyColor: RED }));
const ball = sceneOf(node(sphere(4), { bodyColor: BLUE }));

const begin = (renderer, scene, chosen = {}) =>
  renderer.renderInSteps(scene, resolveView(scene, { zoom: 2, ...chosen }), CANVAS, OPTIONS);
const drawnAlone = (scene, chosen) => Buffer.from(finish(begin(new Renderer(), scene, chosen)).data);

test.each([
  ['two scenes', [cube, {}], [ball, {}]],
  ['one material in two views', [cube, {}], [cube, { bodyColor: BLUE, rotate: [0, 40, 0] }]],
])('two renderers that take turns at every step draw %s as each does alone', (_, ...frames) => {
  const underWay = frames.map(([scene, chosen]) => begin(new Renderer(), scene, chosen));
  const images = [];
  while (!images[0] || !images[1]) {
    for (const [i, steps] of underWay.entries()) images[i] ??= steps.next().value;
  }
  for (const [i, [scene, chosen]] of frames.entries()) {
    expect(drawnAlone(scene, chosen).equals(images[i].data), `frame ${i}`).toBe(true);
  }
});

test('a frame that is superseded after any of its steps throws, and leaves the newer one right', () => {
  const stepCount = [...begin(new Renderer(), cube)].length;
  const expected = drawnAlone(ball);
  expect(stepCount).toBeGreaterThan(4);
  for (let taken = 1; taken <= stepCount; taken++) {
    const renderer = new Renderer();
    const [older, newer] = [begin(renderer, cube), begin(renderer, ball)];
    for (let step = 0; step < taken; step++) older.next();
    newer.next();
    expect(() => older.next()).toThrow('superseded');
    expect(expected.equals(finish(newer).data), `after ${taken} steps`).toBe(true);
  }
});

test('bands throw once their renderer has begun another frame', () => {
  const renderer = new Renderer();
  const bands = renderer.inBands(cube, resolveView(cube, { plain: true }), CANVAS, 40_000);
  bands.run(0);
  finish(begin(renderer, ball));
  expect(() => bands.run(1)).toThrow('superseded');
});
