import { expect, test } from 'vitest';
import { finish } from '../../src/base/steps.ts';
import { loadModelFile } from '../../src/files/load.ts';
import { createImage } from '../../src/image/image.ts';
import { occlusionShrink } from '../../src/render/effects/occlusion.ts';
import { createFrame } from '../../src/render/frame.ts';
import { Renderer } from '../../src/render/renderer.ts';
import { createNode, createScene } from '../../src/scene/scene.ts';
import { resolveView } from '../../src/scene/view.ts';
import { read } from '../support/models.ts';
import { randomSplats, splatPly } from '../support/splat-files.ts';
import { box, dots, node, range, seeded, sphere } from './support.ts';

const CANVAS = { width: 240, height: 390, pixelAspect: 1 };
const { scene: locomotive } = await loadModelFile('models/locomotive.obj');
const glass = createScene(
  createNode({ children: [node(sphere(), { opacity: 0.4, alphaMode: 'blend' }), node(box([0.4, 0.5, 0.4]))] }),
);

test.each([
  ['shadows, occlusion and outlines', locomotive, { zoom: 1.8 }],
  ['the ground', locomotive, { ground: true, background: [0.1, 0.2, 0.3] }],
  ['edges', locomotive, { style: 'edges', zoom: 2 }],
  ['triangles that reach behind the eye', locomotive, { eye: 0.7 }],
  ['a plain view', locomotive, { plain: true, zoom: 2 }],
  ['a drawing', locomotive, { style: 'drawing', zoom: 1.5 }],
  ['hidden lines', locomotive, { style: 'hidden-line', zoom: 1.5 }],
  ['vertices', locomotive, { style: 'points', zoom: 1.5 }],
  ['a cloud', createScene(node(dots(sphere().flat()))), { zoom: 1.2 }],
  ['see-through faces', glass, { zoom: 1.4 }],
])('bands leave no seam in %s, in whatever order they are drawn', (_, scene, choices) => {
  const view = resolveView(scene, choices);
  const whole = new Renderer().render(scene, view, CANVAS).data;
  const bands = new Renderer().inBands(scene, view, CANVAS, 1);
  const fromTheBottom = range(bands.count).map((i) => bands.run(bands.count - 1 - i).data);
  const joined = Buffer.concat(fromTheBottom.reverse());
  expect(bands.count).toBeGreaterThan(1);
  expect(joined.length).toBe(whole.length);
  expect(whole.filter((byte, i) => byte !== joined[i]).length).toBe(0);
});

test('bands leave no seam where occlusion comes from a smaller picture', () => {
  const [view, canvas] = [resolveView(locomotive, { zoom: 1.8 }), { width: 420, height: 500, pixelAspect: 1 }];
  const whole = new Renderer().render(locomotive, view, canvas).data;
  const bands = new Renderer().inBands(locomotive, view, canvas, 500_000);
  expect(occlusionShrink(createFrame(locomotive, view, canvas, {}))).toBe(2);
  expect(bands.count).toBeGreaterThan(2);
  expect(Buffer.concat(range(bands.count).map((i) => bands.run(i).data)).equals(whole)).toBe(true);
});

const SPLATS = randomSplats(300, seeded(5));
const withDistantSplat = SPLATS.with(0, { ...SPLATS[0], position: [0, 0.8, 1e6] });

test.each([
  ['that reach past the picture', SPLATS, { zoom: 2.5 }],
  ['of which one is far away', withDistantSplat, { ortho: true, view: 'back' }],
])('bands of splats %s differ from the whole only by rounding', async (_, splats, choices) => {
  const { scene } = await read(splatPly(splats));
  const view = resolveView(scene, { ...choices, background: [0, 0, 0] });
  const whole = new Renderer().render(scene, view, CANVAS).data;
  const bands = new Renderer().inBands(scene, view, CANVAS, 100_000);
  const joined = Buffer.concat(range(bands.count).map((i) => bands.run(i).data));
  expect(bands.count).toBeGreaterThan(2);
  expect(whole.filter((byte, i) => !(Math.abs(byte - joined[i]) <= 1)).length).toBe(0);
});

test('a picture larger than a 4K screen lands in its part of a page, band below band', () => {
  const scene = createScene(node(box([1, 1, 1])));
  const view = resolveView(scene, { plain: true, view: 'front', ortho: true, zoom: 3 });
  const [canvas, page] = [{ width: 2900, height: 2900, pixelAspect: 1 }, createImage(2903, 2905)];
  finish(new Renderer().renderInto(page, [1, 2], scene, view, canvas, {}));
  const covered = (x, y) => page.data[(y * page.width + x) * 4 + 3] === 255;
  expect(range(page.height).filter((y) => !covered(1, y))).toEqual([0, 1, 2902, 2903, 2904]);
  expect(range(page.width).filter((x) => !covered(x, 2901))).toEqual([0, 2901, 2902]);
});
