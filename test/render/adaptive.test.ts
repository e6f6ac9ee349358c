import { expect, test } from 'vitest';
import { finish } from '../../src/base/steps.ts';
import { loadModelFile } from '../../src/files/load.ts';
import { samePositionSteps } from '../../src/geometry/weld.ts';
import { BLACK, box, draw, FLAT_ON, grid, largestDifference, node, polygons, RED, sceneOf, sphere } from './support.ts';

// The reference is the same picture with all samples in every pixel, which asking for a number of them gives.
const SIZE = { width: 400, height: 300 };
function drawBothWays(scene, choices) {
  const [adaptive, full] = [SIZE, { ...SIZE, samplesPerSide: 3 }].map((options) => draw(scene, choices, options));
  const fineCount = adaptive.renderer.buffers.finePixels.marks.reduce((sum, mark) => sum + mark, 0);
  return { adaptive, full, fineShare: fineCount / full.covered().length };
}

const psnr = (one, other) =>
  10 * Math.log10((255 ** 2 * one.length) / one.reduce((sum, value, i) => sum + (value - other[i]) ** 2, 0));

const glass = sceneOf(
  node(sphere(8), { opacity: 0.4, alphaMode: 'blend' }),
  node(box([0.8, 0.3, 0.3]), { bodyColor: RED }),
);

test.each([
  ['locomotive.obj', {}],
  ['gear.obj', { ground: true }],
  ['knot.obj', { shading: 'flat' }],
  ['glass', {}],
])('%s with %j needs many samples in few pixels', async (name, choices) => {
  const scene = name === 'glass' ? glass : (await loadModelFile(`models/${name}`)).scene;
  const { adaptive, full, fineShare } = drawBothWays(scene, { background: BLACK, ...choices });
  expect(psnr(adaptive.data, full.data)).toBeGreaterThan(48);
  expect(fineShare).toBeGreaterThan(0);
  expect(fineShare).toBeLessThan(0.4);
});

test('a wire that is thinner than a pixel has no gaps', () => {
  const { adaptive, full } = drawBothWays(sceneOf(node(box([1, 0.001, 0.001]))), { ...FLAT_ON, rotate: [0, 0, 3] });
  expect(full.covered().length).toBeGreaterThan(300);
  expect(largestDifference(adaptive.data, full.data)).toBe(0);
});

test('nor has a groove in a flat plate, though no face of it turns away', () => {
  const profile = [
    [-1, 0],
    [-0.002, 0],
    [0, -0.003],
    [0.002, 0],
    [1, 0],
  ];
  const plate = grid(1, 4, (column, row) => [2 * column - 1, ...profile[row]]);
  const { adaptive, full } = drawBothWays(sceneOf(node(welded(polygons(plate)))), { ...FLAT_ON, rotate: [0, 0, 1] });
  const smooth = draw(sceneOf(node(grid(1, 1, (column, row) => [2 * column - 1, 2 * row - 1, 0]))), FLAT_ON, SIZE);
  expect(Math.abs(full.pixelOf([0, 0, 0])[1] - smooth.pixelOf([0, 0, 0])[1])).toBeGreaterThan(2);
  expect(largestDifference(adaptive.data, full.data)).toBeLessThanOrEqual(1);
});

/** The same triangles, with one vertex for each position. */
function welded(mesh) {
  const same = finish(samePositionSteps(mesh.positions));
  return { ...mesh, triangles: mesh.triangles.map((vertex) => same[vertex]) };
}
