import { expect, test } from 'vitest';
import { factsOf } from '../../src/analysis/facts.ts';
import { closedBox, closedCylinder, closedSphere } from '../../src/geometry/primitives.ts';
import { createNode, createScene } from '../../src/scene/scene.ts';

test.each([
  ['box', closedBox([1, 2, 3]), [1, 2, 3], 6, 22],
  ['cylinder', closedCylinder(2, 3), [4, 3, 4], 12 * Math.PI, 20 * Math.PI],
  ['sphere', closedSphere(2), [4, 4, 4], (32 / 3) * Math.PI, 16 * Math.PI],
])('a %s is closed, faces outward and has its true size', (_, mesh, size, volume, area) => {
  const facts = factsOf({ scene: createScene(createNode({ mesh })), format: '', notes: [] });
  expect(facts).toMatchObject({ watertight: true, bodies: 1, insideOutBodies: 0, size, hasTextureCoordinates: true });
  expect(facts.bounds.max).toEqual(size.map((side) => side / 2));
  expect(Object.values(facts.defects).filter(Boolean)).toEqual([]);
  expect(facts.volume / volume).toBeCloseTo(1, 2);
  expect(facts.area / area).toBeCloseTo(1, 2);
});
