import { expect, test } from 'vitest';
import { checkSceneLimits } from '../../src/formats/limits.ts';
import { createMesh } from '../../src/geometry/mesh.ts';
import { createNode } from '../../src/scene/scene.ts';
import { read } from '../support/models.ts';

/** `levels` of nodes over a mesh, each holding the one below it `copies` times. */
function tower(levels, copies, points = 1) {
  let node = createNode({ mesh: createMesh({ positions: new Float32Array(3), points: new Uint32Array(points) }) });
  for (let level = 0; level < levels; level++) node = createNode({ children: Array(copies).fill(node) });
  return node;
}

test('counts every instance, but visits each node once', () => {
  expect(checkSceneLimits(tower(6, 10, 100))).toMatchObject({ primitives: 1e8, nodes: { length: 7 } });
  expect(checkSceneLimits(tower(1000, 1)).primitives).toBe(1);
});

test('refuses what is past a limit', () => {
  expect(() => checkSceneLimits(tower(6, 10, 101))).toThrow('100 million triangles');
  expect(() => checkSceneLimits(tower(200, 2))).toThrow('10 million node instances');
  expect(() => checkSceneLimits(tower(50_000, 1))).toThrow('1,000 nodes deep');
});

test('refuses a cycle', () => {
  const children = [];
  children.push(createNode({ name: 'arm', children }));
  expect(() => checkSceneLimits(children[0])).toThrow('a cycle of nodes: arm contains itself');
});

const HUGE = Array(12).fill('{scale: 1e30}').join();
const sceneWith = (steps) => read(`version: 1\nscene: [{point: [1, 1, 1], transform: [${steps}]}]`, '.yaml');

test.each([
  ['past infinity', HUGE],
  ['to no number', `{rotate: [0, 0, 45]}, {scale: [1, -1, 1]}, ${HUGE}`],
  ['only while they play', Array(3).fill('{scale: {keyframes: {0: 1, 1: 1e30, 2: 1}}}').join()],
])('refuses transforms that overflow %s', async (_, steps) => {
  await expect(sceneWith(steps)).rejects.toThrow('coordinates past 1e70');
});

test('judges a deep chain of transforms by where it ends', async () => {
  const turns = `${'{transform: [{rotate: [45, 45, 0]}], children: ['.repeat(200)}{point: [1, 1, 1]}${']}'.repeat(200)}`;
  expect((await read(`version: 1\nscene: [${turns}]`, '.yaml')).format).toBe('scene');
});

const TRIANGLE = 'triangle: [[0, 0, 0], [1, 0, 0], [0, 1, 0]]';
const scaled = (factors) => `version: 1\nscene:\n  - ${TRIANGLE}\n    transform: [{scale: [${factors}]}]\n`;

test.each([
  ['v 0 0 0\nv 1 1 1\nv 2 2 2\nf 1 2 3\n', '.obj', true],
  ['v 0 0 0\nv 1 1 1\nv 2 2 2\nf 1 2 3\nl 1 2\n', '.obj', false],
  ['v 0 0 0\nv 1 1 1\nv 2 2 2\nv 0 1 0\nf 1 2 3\nf 1 2 4\n', '.obj', false],
  [scaled([0, 0, 0]), '.yaml', true],
  [scaled([1, 1, 0]), '.yaml', false],
])('says why a picture is empty: %j', async (text, extension, isEmpty) => {
  const { notes } = await read(text, extension);
  expect(notes).toEqual(isEmpty ? ['no triangle has any area'] : []);
});
