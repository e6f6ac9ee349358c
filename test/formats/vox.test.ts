import { VOXLoader } from 'three/examples/jsm/loaders/VOXLoader.js';
import { expect, test } from 'vitest';
import { InputError } from '../../src/base/errors.ts';
import { readVoxChunks } from '../../src/formats/vox/chunks.ts';
import { instancesOf } from '../scene-file/support.ts';
import { boundsOf } from '../support/converted.ts';
import { readWith } from '../support/usd.ts';

/** Numbers, strings and dictionaries, as the format stores them. */
function encoded(value) {
  if (Buffer.isBuffer(value)) return value;
  if (Array.isArray(value)) return Buffer.concat(value.map(encoded));
  if (typeof value === 'number') return Buffer.from(Int32Array.of(value).buffer);
  if (typeof value === 'string') return encoded([value.length, Buffer.from(value)]);
  return encoded([Object.keys(value).length, Object.entries(value)]);
}
const chunk = (id, ...content) => encoded([Buffer.from(id), encoded(content).length, 0, content]);
const vox = (...chunks) => encoded([Buffer.from('VOX '), 150, Buffer.from('MAIN'), 0, encoded(chunks).length, chunks]);
const model = (size, voxels) => [chunk('SIZE', size), chunk('XYZI', voxels.length, Buffer.from(voxels.flat()))];
const transform = (id, child, frame = {}, attributes = {}, layer = 0) =>
  chunk('nTRN', id, attributes, child, -1, layer, 1, frame);
const shape = (id) => chunk('nSHP', id, {}, 1, 0, {});
const BAR = model(
  [3, 1, 1],
  [0, 1, 2].map((x) => [x, 0, 0, 1]),
);

test('only outer faces are drawn, flat, facing out, and in the palette of the file', async () => {
  const { scene, units, notes } = await readWith(vox(BAR, chunk('RGBA', Buffer.alloc(1024).fill(255, 1, 2))));
  const [{ mesh }] = instancesOf(scene);
  expect([boundsOf(scene), scene.view.up, units, notes]).toEqual([[0, 0, 0, 3, 1, 1], 'z', undefined, []]);
  expect([mesh.triangles.length / 3, mesh.positions.length / 3, mesh.isFaceted]).toEqual([28, 16, true]);
  const { values, indices } = mesh.bodyColors;
  expect([...values.subarray(3 * indices[0], 3 * indices[0] + 3)]).toEqual([0, 1, 0]);
  let volume = 0;
  for (let at = 0; at < mesh.triangles.length; at += 3) {
    const [a, b, c] = [0, 1, 2].map((k) => mesh.positions.subarray(3 * mesh.triangles[at + k]));
    for (const [i, j, k] of ['012', '120', '201']) volume += (a[i] * (b[j] * c[k] - b[k] * c[j])) / 6;
  }
  expect(volume).toBeCloseTo(3);
});

test("the default palette is the same as in three.js's table", () => {
  const file = vox(BAR);
  const [{ palette }] = new VOXLoader().parse(new Uint8Array(file).buffer).chunks;
  expect(readVoxChunks(file).palette).toEqual(
    Array.from(palette, (abgr) => [0, 8, 16].map((shift) => (abgr >> shift) & 255)),
  );
});

test('a model turns about its middle voxel, and what is hidden is left out', async () => {
  const quarterTurn = String(0b001_00_01);
  const file = vox(
    BAR,
    [transform(0, 1), chunk('nGRP', 1, {}, 3, 2, 3, 4), shape(5)],
    transform(2, 5, { _t: '10 20 30', _r: quarterTurn }),
    transform(3, 5, {}, { _hidden: '1' }),
    transform(4, 5, {}, {}, 7),
    chunk('LAYR', 7, { _hidden: '1' }, -1),
  );
  expect(boundsOf((await readWith(file)).scene)).toEqual([9, 19, 30, 10, 22, 31]);
});

test('the frames of an animation are not drawn over each other', async () => {
  const { scene, notes } = await readWith(vox(chunk('PACK', 2), BAR, BAR));
  expect([instancesOf(scene).length, notes]).toEqual([1, ['showing only the first frame of 1 animation']]);
});

test('a cycle, and a file cut at any length, give one line', async () => {
  const file = vox(BAR, transform(0, 1), transform(1, 0));
  await expect(readWith(file)).rejects.toThrow('a cycle');
  for (let length = 12; length < file.length; length++) {
    await expect(readWith(file.subarray(0, length))).rejects.toBeInstanceOf(InputError);
  }
});
