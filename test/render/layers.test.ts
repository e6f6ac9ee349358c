import fc from 'fast-check';
import { expect, test } from 'vitest';
import { Layers, MAX_LAYERS, NO_LAYER } from '../../src/render/raster/layers.ts';

function idsAt(layers, sample) {
  const ids = [];
  for (let layer = layers.heads[sample]; layer !== NO_LAYER; layer = layers.behind[layer]) ids.push(layers.ids[layer]);
  return ids;
}

test('a sample keeps its nearest layers, in whatever order they come', () => {
  const depthLists = fc.uniqueArray(fc.integer({ min: -500, max: 500 }), { maxLength: 200, size: 'max' });
  const keepsNearest = fc.property(depthLists, (depths) => {
    const layers = new Layers();
    layers.clear({ width: 2, height: 1 });
    for (const depth of depths) layers.insert(0, depth, depth);
    for (const depth of depths.toSorted((a, b) => a - b)) layers.insert(1, depth, depth);
    const nearest = depths.toSorted((a, b) => b - a).slice(0, MAX_LAYERS);
    expect([0, 1].map((sample) => idsAt(layers, sample).slice(0, MAX_LAYERS))).toEqual([nearest, nearest]);
    expect(layers.areAlike(0, 1)).toBe(true);
  });
  fc.assert(keepsNearest, { seed: 7 });
});

test('layers past the cap take no more memory', () => {
  const layers = new Layers();
  layers.clear({ width: 1, height: 1 });
  const room = layers.ids.length;
  for (let depth = 0; depth < 10 * room; depth++) layers.insert(0, depth, depth);
  expect(layers.ids.length).toBe(room);
});
