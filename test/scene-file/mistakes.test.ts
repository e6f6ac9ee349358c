import { mkdtempSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import fc from 'fast-check';
import { expect, onTestFinished, test } from 'vitest';
import { sceneContents } from '../../src/analysis/measure.ts';
import { InputError } from '../../src/base/errors.ts';
import { loadModelFile } from '../../src/files/load.ts';
import { read, sceneOf } from './support.ts';

const POINT = 'point: [0, 0, 0]';
const node = (keys) => `scene:\n  - ${POINT}\n    ${keys}`;
const lines = (count, lineAt) => Array.from({ length: count }, (_, i) => lineAt(i)).join('\n');

test.each([
  [node('transfrom: []'), 'line 4: scene[0].transfrom: unknown key; did you mean "transform"?'],
  [node('material: {BodyColour: red}'), 'line 4: scene[0].material.BodyColour: unknown key; did you mean "bodyColor"?'],
  [node('material: {color: red}'), /unknown key; write bodyColor$/],
  [node('material:\n      bodyColor: #f00'), /^line 5: .*put a hex code in quotes/],
  [node('material: {bodyColor: bleu}'), /expected an opaque CSS color.*found "bleu"/],
  [node('material: {roughness: 30}'), /expected a number from 0 to 1, but found 30$/],
  [node('material: oak'), /no material is named "oak"; there are none/],
  [node('line: []'), /^line 4: scene\[0\].line: this node already has a point|already has a line/],
  [node('up: z'), /only a model has an up axis/],
  [node('transform: {scale: 2}'), /expected a list of steps/],
  [node('transform: [{scale: 2, rotate: [0, 0, 0]}]'), /transform\[0\]: each step of the list is one of/],
  [node('transform: [{shear: {xx: 1}}]'), /shear.xx: unknown key/],
  [node('transform: [{matrix: [[1,0,0,0], [0,1,0,0], [0,0,1,0], [5,0,0,1]]}]'), /last row must be/],
  [node('transform: [{scale: {keyframs: {0: 1}}}]'), /did you mean "keyframes"/],
  [node('transform: [{scale: {keyframes: {}}}]'), /at least one keyframe/],
  [node('transform: [{scale: {keyframes: {-1: 1}}}]'), /time in seconds/],
  [node('transform: [{scale: {keyframes: {1: 1, "1.0": 2}}}]'), /two keyframes have this time/],
  [node('transform:\n    - scale:\n        keyframes:\n          0: 1\n          0.50: x'), /^line 8: .*found "x"/],
  ['scene:\n  - point: [0,5, 1, 0]', /^line 3: scene\[0\].point: expected a list of 3 numbers.*a list of 4 items/],
  [
    'scene:\n  - triangle:\n    - [0, 0, 0]\n    - [1, .nan, 0]\n    - [0, 1, 0]',
    /^line 5: scene\[0\].triangle\[1\]\[1\]: expected a number, but found NaN/,
  ],
  ['scene: [{triangle: [[0, 0, 0]]}]', /expected a list of 3 vertices, but found a list of 1 item$/],
  ['scene: [{point: {bodyColor: red}}]', /a vertex needs a position/],
  ['scene: [{name: empty}]', /a node needs children or one of/],
  ['scene: [{mesh: {positions: [0, 0, 0], triangles: [0, 0, 1]}}]', /triangles\[2\]: expected a number from 0 to 0/],
  ['scene: [{mesh: {positions: [0, 0, 0, 1, 1, 1], lines: [0, 0.5]}}]', /whole number, but found 0.5/],
  ['scene: [{mesh: {positions: [0, 0, 0, 1, 1, 1], normals: [0, 0, 1]}}]', /one for each of 2 positions/],
  [
    `define: {wheel: {${POINT}}}\nscene: [{use: weel}]`,
    /^line 3: .*no definition is named "weel"; did you mean "wheel"/,
  ],
  ['scene: [{use: constructor}]', /no definition is named "constructor"/],
  ['scene:\n  - model: gone.obj', 'line 3: scene[0].model: gone.obj: not found'],
  [`scene: [{${POINT}}]\nlights: [{color: red}]`, /^line 3: lights\[0\]: a light has either/],
  [`scene: [{${POINT}}]\nlights: [{direction: [0, 0, 0]}]`, /is no direction/],
  [`scene: [{${POINT}}]\nlook: {shading: gourand}`, /did you mean "gouraud"/],
  [`scene: [{${POINT}}]\nscene: []`, /^line 3: duplicated mapping key/],
  [`scene:\n\t- ${POINT}`, /^line 3: .*tab/],
  [`scene: [{${POINT}}]\n---\nscene: []`, /one YAML document/],
  ['scenes: []', /did you mean "scene"/],
  ['', /"scene" key is missing/],
  ['scene: []', /^no geometry/],
  ['scene: [{"\\e[2J": 1}]', /^line 2: scene\[0\].\[2J: unknown key/],
])('%j', (text, message) => expect(sceneOf(text)).rejects.toThrow(message));

test.each([
  [`scene: [{${POINT}}]`, /start the file with "version: 1"/],
  ['version: 2\nshaders: []\nscene: []', /^line 1: version: expected 1, the only version/],
  ['{"name": "app", "version": "0.1.0"}', /^not a scene file/],
  ['# nothing', /^not a scene file/],
  ['[1, 2]', /^not a scene file/],
  ['```yaml\nversion: 1\n```', 'line 1: this is not YAML or JSON, at "```yaml"'],
  ['version:\u00a01\nscene: []', /^line 1: a no-break space/],
])('%j', (text, message) => expect(read(text)).rejects.toThrow(message));

test('cycles are refused', async () => {
  await expect(sceneOf('define:\n  a: {use: b}\n  b: [{use: a}]\nscene: []')).rejects.toThrow(
    'line 4: define.b[0].use: a cycle: "a" contains itself',
  );
  await expect(sceneOf('scene:\n  - &a {children: [*a]}')).rejects.toThrow(/^line 3: a cycle/);

  const folder = mkdtempSync(join(tmpdir(), 'ttymesh-'));
  onTestFinished(() => rmSync(folder, { recursive: true }));
  writeFileSync(join(folder, 'a.yaml'), 'version: 1\nscene: [{model: b.yaml}]');
  writeFileSync(join(folder, 'b.yaml'), 'version: 1\nscene: [{model: a.yaml}]');
  await expect(loadModelFile(join(folder, 'a.yaml'))).rejects.toThrow(/a\.yaml: includes itself$/);
});

test('a few lines that stand for too much are refused', async () => {
  const aliases = lines(30, (i) => `  n${i + 1}: &n${i + 1} {children: [*n${i}, *n${i}, *n${i}]}`);
  await expect(sceneOf(`define:\n  n0: &n0 {${POINT}}\n${aliases}\nscene: [*n30]`)).rejects.toThrow(/aliases repeat/);
  const uses = lines(60, (i) => `  n${i + 1}: [{use: n${i}, material: {roughness: ${i / 60}}}, {use: n${i}}]`);
  await expect(sceneOf(`define:\n  n0: {${POINT}}\n${uses}\nscene: [{use: n60}]`)).rejects.toThrow(/10 million node/);
});

test('nodes nest 500 deep in the text, and 1,000 through definitions', async () => {
  const nested = (depth) => `scene: [${'{children: ['.repeat(depth - 1)}{${POINT}}${']}'.repeat(depth - 1)}]`;
  const chained = (depth) =>
    `define:\n${lines(depth - 2, (i) => `  n${i}: {use: n${i + 1}}`)}\n  n${depth - 2}: {${POINT}}\nscene: [{use: n0}]`;
  for (const text of [nested(500), chained(1000)]) expect(sceneContents(await sceneOf(text)).points).toBe(1);
  for (const depth of [1001, 8000]) await expect(sceneOf(chained(depth))).rejects.toThrow(/over 1,000 nodes deep/);
  await expect(sceneOf(nested(8000))).rejects.toThrow(/^line 2: over 500 nodes are written inside each other/);
});

test('any value in any place is read, or refused in one line', async () => {
  const sound = () => ({
    version: 1,
    materials: { m: { bodyColor: 'red', opacity: 1 } },
    define: { d: [{ polygon: [[0, 0, 0], [1, 0, 0], { position: [0, 1, 0], normal: [0, 0, 1], roughness: 1 }] }] },
    lights: [{ direction: { keyframes: { 0: [0, 0, 1] }, interpolation: 'step' }, color: 'red' }],
    camera: { pan: [0, 0], ortho: true },
    scene: [
      { use: 'd', material: 'm', transform: [{ shear: { xy: 1 } }, { scale: 2 }], children: [{ point: [0, 0, 0] }] },
      { mesh: { positions: [[0, 0, 0]], points: [0] }, name: 'n' },
    ],
  });
  const places = (parent) =>
    Object.entries(parent).flatMap(([key, value]) => [
      { parent, key },
      ...(typeof value === 'object' ? places(value) : []),
    ]);
  const isHandled = fc.asyncProperty(fc.nat(), fc.jsonValue({ maxDepth: 2 }), async (choice, value) => {
    const description = sound();
    const { parent, key } = places(description)[choice % places(description).length];
    parent[key] = value;
    const outcome = await read(JSON.stringify(description, null, 1)).catch((error) => error);
    if (outcome instanceof Error)
      expect([outcome instanceof InputError, outcome.message]).toEqual([true, expect.stringMatching(/^.+$/)]);
  });
  await fc.assert(isHandled, { seed: 1, numRuns: 400 });
});
