import { readFileSync } from 'node:fs';
import { expect, test } from 'vitest';
import { buildScene, describe, loadModel, render } from '../../src/index.ts';

const load = (text) => loadModel(Buffer.from(text));
const loadNodes = (nodes) => load(`version: 1\nscene: [${nodes}]`);

test.each([
  ['box: [1, 2, 3]', [1, 2, 3], 6],
  ['sphere: 2', [4, 4, 4], (4 / 3) * Math.PI * 8],
  ['cylinder: {radius: 2, height: 3}', [4, 3, 4], Math.PI * 4 * 3],
  ['cone: {radius: 2, height: 3}', [4, 3, 4], Math.PI * 4],
])('%s is closed and centered, and has its volume', async (solid, size, volume) => {
  const facts = describe(await loadNodes(`{${solid}}`));
  expect(facts).toMatchObject({ watertight: true, bodies: 1, insideOutBodies: 0 });
  expect(facts.bounds.max).toEqual(size.map((side) => expect.closeTo(side / 2, 6)));
  expect(facts.bounds.min).toEqual(size.map((side) => expect.closeTo(-side / 2, 6)));
  expect(facts.volume / volume).toBeCloseTo(1, 2);
});

test("a cone's tip is up, and its side is lit by its slope and its material", () => {
  const material = { bodyColor: 'red', specularity: 0 };
  const cone = buildScene({ scene: [{ cone: { radius: 3, height: 4 }, material }] });
  const options = { size: [21, 21], view: 'front', plain: true, illumination: 'lambert', ambient: 0 };
  const middleUnder = (light) => [...render(cone, { ...options, light }).data.subarray(220 * 4, 221 * 4)];
  // The normal there is (0, 3, 4) / 5, and 0.6 is 203 in sRGB.
  expect(middleUnder([0, 3, 4])).toEqual([expect.closeTo(255, -0.5), 0, 0, 255]);
  expect(middleUnder([0, 1, 0])).toEqual([expect.closeTo(203, -0.5), 0, 0, 255]);
});

test('a demo is the bundled model with its materials, wherever the scene is', async () => {
  const { triangles, bounds, materials } = describe(await loadModel('models/gear.obj'));
  expect(describe(await loadNodes('{demo: gear}'))).toMatchObject({ triangles, bounds, materials, notes: [] });
  await expect(loadNodes('{demo: ../gear}')).rejects.toThrow('no bundled model is named "../gear"');
  expect(() => buildScene({ scene: [{ demo: 'gear' }] })).toThrow('read it with loadModel');
});

test('every example of the manual opens with no other file, and the arm takes fifteen lines', async () => {
  const blocks = readFileSync('docs/scene-files.md', 'utf8').matchAll(/```yaml\n(.*?)\n```/gs);
  const examples = [...blocks].map(([, text]) => text);
  const facts = (await Promise.all(examples.map(load))).map((model) => describe(model));
  expect(facts.flatMap(({ notes }) => notes)).toEqual([]);
  expect(examples[0].split('\n').length).toBeLessThanOrEqual(15);
  expect(facts[0]).toMatchObject({ bodies: 6, watertight: true, clips: [{ duration: 2 }] });
});
