import { expect, test } from 'vitest';
import { scaling } from '../../src/math/matrix.ts';
import { Renderer } from '../../src/render/renderer.ts';
import { ILLUMINATIONS, resolveView, SHADINGS, STYLES } from '../../src/scene/view.ts';
import {
  box,
  dots,
  draw,
  lamp,
  largestDifference,
  node,
  RED,
  range,
  sceneOf,
  seeded,
  segments,
  sphere,
  square,
  sun,
} from './support.ts';

const cube = sceneOf(node(box()));
const point = [1, 2, 3];

test('a reused renderer gives the same bytes as a fresh one, whatever it drew before', () => {
  const random = seeded(5);
  const pick = (choices) => choices[Math.floor(random(0, choices.length))];
  const scenes = [
    cube,
    sceneOf(node(sphere(6)), node(box([1.5, 0.2, 0.4]), { bodyColor: RED })),
    sceneOf(node(box(), { alphaMode: 'blend', opacity: 0.4 }), node([square(0.5)])),
    sceneOf(node(dots(range(200).map(() => range(3).map(() => random()))))),
    sceneOf(node(segments(box().flat())), node([square(0.3)])),
  ];
  const renderer = new Renderer();
  for (let frame = 0; frame < 150; frame++) {
    const scene = pick(scenes);
    const view = resolveView(scene, {
      ...{ style: pick([...STYLES, 'solid', 'solid']), shading: pick(SHADINGS), illumination: pick(ILLUMINATIONS) },
      ...{ rotate: [random(0, 90), random(0, 90), 0], zoom: pick([0.3, 1, 4]), eye: pick([4, 4, 0.5]) },
      ...{
        pan: [pick([0, 0, 0.8, 9]), 0],
        plain: random() < 0.2,
        ground: random() < 0.2,
        background: pick([undefined, RED]),
      },
    });
    const canvas = { width: pick([7, 24, 24, 33]), height: pick([16, 16, 24]), pixelAspect: 1 };
    const options = { isMoving: random() < 0.5 };
    const reused = renderer.render(scene, view, canvas, options).data;
    expect(largestDifference(reused, new Renderer().render(scene, view, canvas, options).data), `frame ${frame}`).toBe(
      0,
    );
  }
});

test.each(STYLES)('in the %s style, shapes with no size draw as little as they should', (style) => {
  for (const chosen of [{ style }, { style, fit: 'turn' }, { style, plain: true }]) {
    const lone = draw(sceneOf(node(dots([point]))), chosen, { width: 17 });
    expect(lone.at(8, 8)[3]).toBeGreaterThan(128);
    expect(lone.covered().length).toBeLessThan(10);
    expect(draw(sceneOf(node([[point, point, point]])), chosen, { width: 17 }).covered().length).toBeLessThan(10);
    expect(
      draw(
        sceneOf(
          node([
            [
              [0, 0, 0],
              [1, 1, 1],
              [2, 2, 2],
            ],
          ]),
        ),
        chosen,
        { width: 17 },
      ).covered().length,
    ).toBeLessThan(60);
    expect(draw(sceneOf(), chosen, { width: 17 }).covered()).toEqual([]);
  }
});

test.each([
  [1, 1],
  [1, 40],
  [40, 1],
])('a canvas of %d by %d shows the model', (width, height) => {
  for (const style of ['solid', 'edges', 'wire', 'hidden-line']) {
    expect(draw(cube, { style }, { width, height }).covered().length, style).toBeGreaterThan(0);
  }
});

test.each([
  { zoom: 1e3 },
  { zoom: 1e9 },
  { zoom: 1e3, ortho: true, ground: true },
  { eye: 0.3 },
  { eye: 0.001 },
  { zoom: 3, lights: [lamp([0, 0, 0]), sun([0, 0, 0])] },
])('with %j a cube fills the canvas, and no pixel is black', (chosen) => {
  const picture = draw(cube, chosen, { width: 24 });
  expect(picture.covered(255).filter((place) => picture.at(...place)[0] > 0).length).toBe(24 * 24);
});

test.each([1e-6, 1e6])('the default picture is the same at a scale of %d', (size) => {
  const faces = [...box([1, 0.2, 1]), ...box([0.3, 0.6, 0.3], [0, 0.6, 0])];
  const [scaled, usual] = [size, 1].map((factor) => draw(sceneOf(node(faces, {}, scaling([factor, factor, factor])))));
  expect(largestDifference(scaled.data, usual.data)).toBeLessThanOrEqual(2);
});

test('a copy of a scene, as a worker gets one, draws the same', () => {
  const random = seeded(2);
  const cloud = sceneOf(node(dots(range(200).map(() => range(3).map(() => random())))));
  expect(largestDifference(draw(structuredClone(cloud)).data, draw(cloud).data)).toBe(0);
});
