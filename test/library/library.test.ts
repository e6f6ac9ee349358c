import { expect, test } from 'vitest';
import { sceneContents } from '../../src/analysis/measure.ts';
import { linearToByte } from '../../src/image/color.ts';
import { buildScene, describe, diff, InputError, loadModel, render, toText } from '../../src/index.ts';
import { instancesOf } from '../scene-file/support.ts';

const square = {
  polygon: [
    [-1, -1, 0],
    [1, -1, 0],
    [1, 1, 0],
    [-1, 1, 0],
  ],
};
const scene = buildScene({ scene: [square] });
const FLAT = { size: [9, 9], view: 'front', plain: true, illumination: 'lambert', bodyColor: 'white' };
const centerOf = ({ data }) => [...data.subarray(40 * 4, 41 * 4)];

test('lights are vectors or text, alone or in a list', () => {
  const dim = linearToByte(0.6);
  expect(centerOf(render(scene, { ...FLAT, light: [0, 4, 3] }))).toEqual([dim, dim, dim, 255]);
  expect(centerOf(render(scene, { ...FLAT, light: ['0,4,3:red', '0,0,1:blue'] }))).toEqual([dim, 0, 255, 255]);
  expect(centerOf(render(scene, { ...FLAT, pointLight: '0,0,1:lime', zoom: undefined }))).toEqual([0, 255, 0, 255]);
});

test('an image stays as it is when another is drawn', () => {
  const first = render(scene, { ...FLAT, light: '0,0,1:red' });
  render(scene, { ...FLAT, light: '0,0,1:blue' });
  expect(centerOf(first)).toEqual([255, 0, 0, 255]);
});

test.each([
  [{ bodyColour: 'red' }, TypeError, 'unknown option bodyColour; did you mean "bodyColor"?'],
  [{ zoom: -1 }, RangeError, /^zoom takes a number from/],
  [{ zoom: null }, RangeError, /^zoom takes/],
  [{ rotate: [1, 2] }, RangeError, /^rotate takes 3 numbers/],
  [{ size: [0.5, 10] }, RangeError, /^size takes/],
  [{ size: [16_000, 10], display: 'ascii' }, RangeError, /pixels a side/],
  [{ plain: 'no' }, RangeError, /true or false/],
  [{ light: [0, 0, 0] }, RangeError, /^light takes a direction/],
  [{ display: 'auto' }, RangeError, /asks no terminal/],
  [{ clip: 1 }, RangeError, 'there is no clip 1'],
])('%j is refused', (options, kind, message) => {
  expect(() => render(scene, options)).toThrow(kind);
  expect(() => render(scene, options)).toThrow(message);
});

test('mistakes in code are named', async () => {
  const loading = loadModel('missing.obj');
  expect(() => render(loading)).toThrow(/once awaited/);
  await expect(loading).rejects.toThrow(InputError);
  expect(() => buildScene({ scene: [{ model: 'a.obj' }] })).toThrow(
    /^scene\[0\].model: expected a scene from loadModel/,
  );
  const loop = { children: [] };
  loop.children.push(loop);
  expect(() => buildScene({ scene: [loop] })).toThrow(/a cycle/);
});

test('a node object that is listed twice is two instances of one mesh, and its arrays are copied', async () => {
  const positions = Float32Array.of(0, 0, 0, 1, 0, 0, 0, 1, 0);
  const node = { mesh: { positions, triangles: Uint8Array.of(0, 1, 2) } };
  const built = buildScene({ scene: [node, node, { model: await loadModel('models/box.obj') }] });
  positions.fill(7);
  const [first, second] = instancesOf(built);
  expect(first.mesh).toBe(second.mesh);
  expect([...first.mesh.positions]).toEqual([0, 0, 0, 1, 0, 0, 0, 1, 0]);
  expect(sceneContents(built).triangles).toBe(12);
});

test('any image becomes text, whatever its height', async () => {
  const lines = (await toText(render(scene, FLAT))).replace(/\x1b\[[\d;]*m/g, '').split('\n');
  expect(lines).toHaveLength(5 + 1);
  expect(Math.max(...lines.map((line) => line.length))).toBeLessThanOrEqual(9);
  expect(await toText(render(scene, FLAT), { colors: 'none' })).toMatch(/^[ -~\n]*[!-~][ -~\n]*$/);
});

const block = (width, x = 0) => {
  const positions = [0, 1].flatMap((i) => [0, 1].flatMap((j) => [0, 1].flatMap((k) => [x + i * width, j * 4, k * 6])));
  const quads = [
    [0, 1, 3, 2],
    [4, 6, 7, 5],
    [0, 4, 5, 1],
    [2, 3, 7, 6],
    [0, 2, 6, 4],
    [1, 5, 7, 3],
  ];
  return buildScene({
    scene: [{ mesh: { positions, triangles: quads.flatMap(([a, b, c, d]) => [a, b, c, a, c, d]) } }],
  });
};

test('describe answers the questions of info, and refuses others', () => {
  expect(describe(block(2), { minWall: 3, bed: [5, 5, 5], crossings: true })).toMatchObject({
    volume: 48,
    thinnestWall: expect.closeTo(2, 5),
    fitsBed: false,
    crossingTriangles: 0,
  });
  expect(() => describe(block(2), { zoom: 2 })).toThrow(TypeError);
  expect(() => describe(block(2), { minWall: -1 })).toThrow(RangeError);
});

test('diff measures what was added, and takes a tolerance', () => {
  expect(diff(block(2), block(2.5))).toMatchObject({
    same: false,
    maxDistance: expect.closeTo(0.5, 5),
    regions: [{ kind: 'added' }],
  });
  expect(diff(block(2), block(2.5), { tolerance: 0.6 }).same).toBe(true);
});

test.each([
  [{ together: [block(2, 10)], box: true }, '12 x 4 x 6'],
  [{ diff: block(2.5) }, 'added'],
  [{ measure: [[1, 2, 6], '0,0,0:2,4,6'] }, String(Number(Math.hypot(2, 4, 6).toFixed(3)))],
])('render takes several scenes and measurements: %#', (options, words) => {
  const { labels } = render(block(2), { ...options, display: 'half' });
  expect(labels.map(({ text }) => text).join('')).toContain(words);
});
