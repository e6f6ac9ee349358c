import { expect, test } from 'vitest';
import { slicesOf } from '../../src/detail/levels.ts';
import { simplify } from '../../src/detail/simplify/simplify.ts';
import { sequence } from '../../src/geometry/arrays.ts';
import { createMesh } from '../../src/geometry/mesh.ts';
import { range, seeded } from '../render/support.ts';

async function fieldsInLevels(mesh) {
  const fields = [];
  for await (const { delivery } of simplify([{ mesh, isWhole: false }]))
    for (const piece of delivery?.pieces ?? []) fields.push(piece.mesh.fields);
  expect(fields.length).toBeGreaterThan(1);
  return fields;
}

test("a surface's levels have only the labels that it has", async () => {
  const side = 40;
  const places = range(side * side).map((i) => [i % side, Math.floor(i / side)]);
  const quads = places.flatMap(([x, y], i) => (x < side - 1 && y < side - 1 ? [i] : []));
  const mesh = createMesh({
    positions: Float32Array.from(places.flatMap(([x, y]) => [x, y, 3 * Math.sin(x / 5) * Math.cos(y / 7)])),
    triangles: Uint32Array.from(quads.flatMap((i) => [i, i + 1, i + side, i + 1, i + side + 1, i + side])),
    fields: [{ name: 'label', width: 1, values: Float32Array.from(places, ([x, y]) => (x * y > 300 ? 90 : 10)) }],
  });
  const labels = (await fieldsInLevels(mesh)).flatMap(([{ values }]) => [...values].map(Math.round));
  expect(new Set(labels)).toEqual(new Set([10, 90]));
});

test("a cloud's levels keep small whole numbers small, with labels as they are and amounts as their means", async () => {
  const [count, random] = [5000, seeded(1)];
  const values = new Uint8Array(count).map((_, i) => (i % 2 ? 200 : 100));
  const positions = new Float32Array(count * 3).map(() => random(0, 1));
  const fields = ['class', 'intensity'].map((name) => ({ name, width: 1, values }));
  const [labels, amounts] = (await fieldsInLevels(createMesh({ positions, points: sequence(count), fields }))).at(-1);
  expect(new Set(labels.values)).toEqual(new Set([100, 200]));
  expect(amounts.values).toBeInstanceOf(Uint8Array);
  expect(amounts.values.toSorted()[amounts.values.length >> 1]).toBeCloseTo(150, -1);
});

test('the slices of a large cloud have each point once, with its own value', () => {
  const count = 600_000;
  const positions = new Float32Array(count * 3).map((_, i) => Math.floor(i / 3));
  const fields = [{ name: 'place', width: 1, values: Float32Array.from(sequence(count)) }];
  const slices = slicesOf(createMesh({ positions, points: sequence(count), fields }));
  const found = slices.flatMap((slice) =>
    Array.from(slice.points, (i) => slice.positions[i * 3] + slice.fields[0].values[i]),
  );
  expect([slices.length > 1, found.length, found.findIndex((sum, i) => sum !== 2 * i)]).toEqual([true, count, -1]);
});
