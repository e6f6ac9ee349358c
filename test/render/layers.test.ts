import fc from 'fast-check';
import { expect, test } from 'vitest';
import { Layers, MAX_LAYERS } from '../../src/render/raster/layers.ts';

function idsAt(layers, sample) {
  const ids = new Int32Array(MAX_LAYERS);
  return [...ids.subarray(0, layers.read(sample, ids))];
}

test('a sample keeps its nearest layers, in whatever order they come', () => {
  const depthLists = fc.uniqueArray(fc.integer({ min: -500, max: 500 }), { maxLength: 200, size: 'max' });
  const keepsNearest = fc.property(depthLists, (depths) => {
    const layers = new Layers();
    layers.clear({ width: 2, length: 2 });
    for (const depth of depths) layers.insert(0, depth, depth);
    for (const depth of depths.toSorted((a, b) => a - b)) layers.insert(1, depth, depth);
    const nearest = depths.toSorted((a, b) => b - a).slice(0, MAX_LAYERS);
    expect([0, 1].map((sample) => idsAt(layers, sample))).toEqual([nearest, nearest]);
    expect(layers.areAlike(0, 1)).toBe(true);
  });
  fc.assert(keepsNearest, { seed: 7 });
});

test('layers past the cap take no more memory', () => {
  const layers = new Layers();
  layers.clear({ width: 1, length: 1 });
  for (let depth = 0; depth < 1000; depth++) layers.insert(0, depth, depth);
  expect(layers.size).toBe(MAX_LAYERS);
});
