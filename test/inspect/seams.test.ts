import { expect, test } from 'vitest';
import { differenceOf } from '../../src/analysis/difference/difference.ts';
import { finish } from '../../src/base/steps.ts';
import { drilled, sceneOfTriangles } from '../support/turned-parts.ts';

test('away from a change, the cut surface has no cracks: each edge has its opposite', () => {
  const [before, after] = [3, 2.5].map((radius) => sceneOfTriangles(drilled(12, [radius, 4], [radius, 0])));
  const { positions, triangles } = finish(differenceOf(before, after)).models[1].unchanged;
  const corners = Array.from(triangles, (vertex) => positions.subarray(vertex * 3, vertex * 3 + 3));
  const edges = corners.map((from, i) => [from, corners[i % 3 === 2 ? i - 2 : i + 1]]);
  const known = new Set(edges.map(String));
  const far = edges.filter((ends) => ends.some(([x, y]) => Math.hypot(x, y) > 3.1));
  expect(far.length).toBeGreaterThan(100);
  expect(far.filter((ends) => !known.has(String(ends.toReversed())))).toEqual([]);
});
