import { readFileSync } from 'node:fs';
import { load } from 'js-yaml';
import { describe, expect, test } from 'vitest';
import { sceneArea, sceneContents } from '../../src/analysis/measure.ts';
import { transformPoint } from '../../src/math/matrix.ts';
import { valueAt } from '../../src/scene/keyframes.ts';
import { DEFAULT_MATERIAL } from '../../src/scene/material.ts';
import { sceneBounds } from '../../src/scene/world-points.ts';
import { instancesOf, read, sceneOf } from './support.ts';

const TRIANGLE = 'triangle: [[0, 0, 0], [1, 0, 0], [0, 1, 0]]';
const [RED, LIME, BLUE] = [
  [1, 0, 0],
  [0, 1, 0],
  [0, 0, 1],
];
const bodyColors = (scene) =>
  instancesOf(scene).flatMap(({ materials }) => materials.map(({ bodyColor }) => bodyColor));

describe('a version 1 file keeps its meaning', async () => {
  const { scene, format, notes } = await read(readFileSync('test/scene-file/version-1.yaml'), {
    'box.obj': readFileSync('models/box.obj'),
  });

  test('geometry', () => {
    expect({ format, notes }).toEqual({ format: 'scene', notes: [] });
    expect(sceneContents(scene)).toMatchObject({ triangles: 4 + 2 + 2 + 1 + 10 + 1, lines: 3, points: 2 });
    expect(sceneArea(scene)).toBeCloseTo(2 + 2 + 4 + 0.5 + 5 + 0.5, 9);
    expect(sceneBounds(scene)).toEqual({ min: [0, 0, -1], max: [13, 5, 3] });
  });

  test('materials', () => {
    const glass = { bodyColor: RED, surfaceColor: LIME, specularity: 0.5, roughness: 0.125, emission: BLUE };
    const used = instancesOf(scene).flatMap(({ materials }) => materials.filter(({ name }) => name === 'glass'));
    expect(used).toMatchObject(Array(2).fill({ ...glass, opacity: 0.75, alphaMode: 'blend' }));
  });

  test('camera and look', () => {
    expect(scene.view).toEqual({
      up: 'y',
      ...{ shadows: false, occlusion: false, outlines: false, ground: true },
      ...{ view: 'front', rotate: [10, 20, 30], zoom: 1.5, pan: [0.1, -0.2], eye: 6, ortho: true, fit: 'turn' },
      ...{
        style: 'edges',
        shading: 'gouraud',
        illumination: 'phong',
        ambient: 0.25,
        background: [0, 0, 0],
        plain: true,
      },
    });
  });

  test('lights and keyframes', () => {
    expect(scene.clips).toMatchObject([{ duration: 4 }]);
    expect(sceneBounds(scene, [{ clip: 0, time: 0.5 }]).min[1]).toBe(-2);
    const lightsAt = (time) =>
      scene.lights.map(({ kind, space, vector, color }) => [
        kind,
        space,
        ...[vector, color].map((list) => valueAt(list, { clip: 0, time })),
      ]);
    expect(lightsAt(0.5)).toEqual([
      ['directional', 'screen', [0, 0, 1], [1, 1, 1]],
      ['point', 'scene', [4 * (3 / 16 - 2 / 64), 0, 0], [2, 0, 0]],
    ]);
    expect(lightsAt(3)[1]).toEqual(['point', 'scene', [4, 0, 0], [0, 0, 2]]);
  });
});

describe('the ways to save a file', () => {
  const text = readFileSync('models/triangles-3.yaml', 'utf8');
  const utf16 = Buffer.from(`\ufeff${text}`, 'utf16le');
  test.each([
    ['CRLF', text.replaceAll('\n', '\r\n')],
    ['CR', text.replaceAll('\n', '\r')],
    ['a BOM', `\ufeff${text}`],
    ['UTF-16 LE', utf16],
    ['UTF-16 BE', Buffer.from(utf16).swap16()],
    ['document markers', `---\n${text}---\n`],
    ['JSON on one line', JSON.stringify(load(text))],
    ['JSON with tabs', JSON.stringify(load(text), null, '\t')],
  ])('%s, with no extension', async (_, content) => {
    expect((await read(content, {}, '')).scene).toEqual((await read(text)).scene);
  });
});

describe('transforms', () => {
  test.each([
    ['{scale: 2}, {translate: [1, 0, 0]}', [3, 4, 6]],
    ['{translate: [1, 0, 0]}, {scale: 2}', [4, 4, 6]],
    ['{rotate: [90, 0, 90]}', [3, 1, 2]],
    ['{shear: {xy: 10, zx: 100}}', [21, 2, 103]],
    ['{matrix: [[0, 1, 0, 5], [1, 0, 0, 6], [0, 0, 2, 7]]}', [7, 7, 13]],
    ['{shear: {keyframes: {1: {xy: 1}, 2: {}}}}', [3, 2, 3]],
  ])('%s', async (steps, expected) => {
    const [{ matrix }] = instancesOf(await sceneOf(`scene: [{${TRIANGLE}, transform: [${steps}]}]`));
    expect(transformPoint(matrix, [1, 2, 3])).toEqual(expected);
  });

  test('keyframes come in any order, and the last ends the loop', async () => {
    const scene = await sceneOf(`scene: [{${TRIANGLE}, transform: [{scale: {keyframes: {2.5: 6, 0: 1, .5: 2}}}]}]`);
    expect(scene.clips[0].duration).toBe(2.5);
    expect([0.25, 1.5].map((time) => sceneBounds(scene, [{ clip: 0, time }]).max[0])).toEqual([1.5, 4]);
  });
});

describe('sharing and inheritance', () => {
  test('instances share a mesh, and each takes the nearest material', async () => {
    const scene = await sceneOf(`
define:
  bare: {${TRIANGLE}}
  blue: {use: bare, material: {bodyColor: blue}}
scene:
  - use: bare
  - material: {bodyColor: red}
    children: [{use: bare}, {use: blue}, {use: bare, material: {bodyColor: lime}}]`);
    expect(bodyColors(scene)).toEqual([DEFAULT_MATERIAL.bodyColor, RED, BLUE, LIME]);
    expect(new Set(instancesOf(scene).map(({ mesh }) => mesh)).size).toBe(1);
  });

  test('a vertex takes what it leaves out from the material of each instance', async () => {
    const scene = await sceneOf(`
define:
  tip: {triangle: [{position: [0, 0, 0], bodyColor: blue}, [1, 0, 0], [0, 1, 0]]}
scene: [{use: tip, material: {bodyColor: red}}, {use: tip, material: {bodyColor: lime}}]`);
    const [first, second] = instancesOf(scene).map(({ mesh }) => mesh);
    expect([...first.bodyColors.values]).toEqual([...BLUE, ...RED, ...RED]);
    expect([...second.bodyColors.values]).toEqual([...BLUE, ...LIME, ...LIME]);
    expect(first.positions).toBe(second.positions);
    expect(first.roughnesses).toBeUndefined();
  });

  test('loose shapes become one mesh, with a part for each material', async () => {
    const shapes = Array.from(
      { length: 300 },
      (_, i) => `{${TRIANGLE}, material: {bodyColor: ${i % 2 ? 'red' : 'blue'}}}`,
    );
    const scene = await sceneOf(`scene: [${shapes}]`);
    expect(instancesOf(scene)).toHaveLength(1);
    expect(bodyColors(scene)).toEqual([BLUE, RED]);
    expect(sceneContents(scene).triangles).toBe(300);
  });

  test('a concave polygon keeps its area, and its vertices their colors when one is needless', async () => {
    const corners = [
      [2, 1],
      [2, 1],
      [1, 1],
      [1, 2],
      [0, 2],
      [0, 0],
      [2, 0],
    ];
    const vertices = corners.map(([x, y]) => `{position: [${x}, ${y}, 0], specularity: ${x / 2}}`);
    const scene = await sceneOf(`scene: [{polygon: [${vertices}]}]`);
    const [{ mesh }] = instancesOf(scene);
    expect(sceneArea(scene)).toBe(3);
    expect([...mesh.specularities.values]).toEqual([...mesh.positions.filter((_, i) => i % 3 === 0).map((x) => x / 2)]);
  });

  test('survey coordinates keep their digits', async () => {
    const { min, max } = sceneBounds(await sceneOf('scene: [{line: [[4684683.677, 0, 0], [4684683.678, 0, 0]]}]'));
    expect(max[0] - min[0]).toBeCloseTo(0.001, 8);
  });

  test('aliases and merge keys work', async () => {
    const scene = await sceneOf(
      `scene: [&a {${TRIANGLE}, material: {bodyColor: red}}, {<<: *a, transform: [{scale: 2}]}]`,
    );
    expect(bodyColors(scene)).toEqual([RED, RED]);
    expect(sceneArea(scene)).toBe(2.5);
  });
});

describe('models', () => {
  const files = {
    'two.obj': 'mtllib two.mtl\nv 0 0 0\nv 1 0 0\nv 0 0 2\nf 1 2 3\nusemtl red\nf 3 2 1\n',
    'two.mtl': 'newmtl red\nKd 1 0 0\n',
    'lost.obj': 'mtllib lost.mtl\nv 0 0 0\nv 1 0 0\nv 0 0 2\nusemtl red\nf 1 2 3\n',
    'tall.yaml':
      'version: 1\nup: z\nscene: [{line: [[0, 0, 0], [0, 0, 2]], transform: [{scale: {keyframes: {0: 1, 3: 2}}}]}]',
  };

  test('a model keeps its own materials, unless its node gives one', async () => {
    const inherited = await sceneOf('scene: [{material: {bodyColor: blue}, children: [{model: two.obj}]}]', files);
    expect(bodyColors(inherited)).toEqual([BLUE, RED]);
    const given = await sceneOf('scene: [{model: two.obj, material: {bodyColor: lime}}, {model: two.obj}]', files);
    expect(bodyColors(given)).toEqual([LIME, LIME, DEFAULT_MATERIAL.bodyColor, RED]);
    expect(new Set(instancesOf(given).map(({ mesh }) => mesh)).size).toBe(1);
  });

  test.each([
    ['scene: [{model: tall.yaml}]', [0, 2, 0]],
    ['scene: [{model: tall.yaml, up: y}]', [0, 0, 2]],
    ['up: z\nscene: [{model: tall.yaml}]', [0, 0, 2]],
    ['up: x\nscene: [{model: tall.yaml}]', [2, 0, 0]],
  ])('a model stands upright: %j', async (text, top) => {
    expect(sceneBounds(await sceneOf(text, files)).max.map((value) => value + 0)).toEqual(top);
  });

  test("a model's animation plays", async () => {
    const scene = await sceneOf('scene: [{model: tall.yaml}]', files);
    expect(scene.clips[0].duration).toBe(3);
    expect(sceneBounds(scene, [{ clip: 0, time: 1.5 }]).max[1]).toBe(3);
  });

  test("a model's notes are the scene's, once", async () => {
    const { notes } = await read('version: 1\nscene: [{model: lost.obj}, {model: lost.obj}]', files);
    expect(notes).toEqual([expect.stringMatching(/^lost\.obj: .*lost\.mtl/)]);
  });

  test("a model's textures load with the scene's", async () => {
    const obj = 'mtllib two.mtl\nv 0 0 0\nv 1 0 0\nv 0 0 2\nvt 0 0\nusemtl red\nf 1/1 2/1 3/1\n';
    const textured = { 'two.obj': obj, 'two.mtl': 'newmtl red\nmap_Kd gone.png\n' };
    const model = await read('version: 1\nscene: [{model: two.obj}]', textured);
    await model.loadTextures();
    expect(model.notes).toEqual([expect.stringMatching(/^two\.obj: .*gone\.png/)]);
  });
});
