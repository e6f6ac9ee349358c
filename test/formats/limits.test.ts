import { expect, test } from 'vitest';
import { checkSceneLimits } from '../../src/formats/limits.ts';
import { createMesh } from '../../src/geometry/mesh.ts';
import { createNode } from '../../src/scene/scene.ts';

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
