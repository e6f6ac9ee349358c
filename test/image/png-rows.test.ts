import { deflateSync } from 'node:zlib';
import fc from 'fast-check';
import { PNG } from 'pngjs';
import { expect, test } from 'vitest';
import { LINEAR_OF_BYTE, linearToByte } from '../../src/image/color.ts';
import { buildMipmap } from '../../src/image/mipmap.ts';
import { chunk, uint32s } from '../../src/image/png.ts';
import { decodePngRows } from '../../src/image/png-rows.ts';

const CHANNELS = { 0: 1, 2: 3, 3: 1, 4: 2, 6: 4 };
const DEPTHS = { 0: [1, 2, 4, 8, 16], 2: [8, 16], 3: [1, 2, 4, 8], 4: [8, 16], 6: [8, 16] };
const KINDS = Object.entries(DEPTHS).flatMap(([type, depths]) => depths.map((depth) => [+type, depth]));
const PASSES = ['0088', '4088', '0448', '2044', '0224', '1022', '0112'].map((digits) => [...digits].map(Number));

function randomBytes(length, seed, mask = 255) {
  let state = seed;
  return Uint8Array.from({ length }, () => {
    state = (Math.imul(state, 1664525) + 1013904223) | 0;
    return (state >>> 24) & mask;
  });
}

/** Any bytes are a valid row under any filter. */
function randomPng({ type, depth, width, height, isInterlaced = false, hasClear = false, seed = 1 }) {
  const rows = (isInterlaced ? PASSES : [[0, 0, 1, 1]]).flatMap(([left, top, across, down], pass) => {
    const length = Math.ceil((Math.ceil((width - left) / across) * depth * CHANNELS[type]) / 8);
    const count = length > 0 ? Math.max(0, Math.ceil((height - top) / down)) : 0;
    const rowAt = (_, y) => [Math.abs(seed + y) % 5, ...randomBytes(length, seed + 99 * y + pass, hasClear ? 1 : 255)];
    return Array.from({ length: count }, rowAt);
  });
  const packed = deflateSync(Buffer.from(rows.flat()));
  const clear = type === 3 ? randomBytes(2 ** depth - 1, seed) : new Uint8Array(2 * CHANNELS[type]);
  return Buffer.concat([
    Buffer.from('\x89PNG\r\n\x1a\n', 'latin1'),
    chunk('IHDR', uint32s(width, height), Uint8Array.of(depth, type, 0, 0, +isInterlaced)),
    ...(type === 3 ? [chunk('PLTE', randomBytes(3 * 2 ** depth, seed))] : []),
    ...(hasClear && type < 4 ? [chunk('tRNS', clear)] : []),
    chunk('IDAT', packed.subarray(0, 5)),
    chunk('IDAT', packed.subarray(5)),
    chunk('IEND'),
  ]);
}

async function pixelsOf(file) {
  const rows = [];
  await decodePngRows(file, (row) => rows.push(Buffer.from(row)));
  return Buffer.concat(rows);
}

const side = fc.integer({ min: 1, max: 19 });

test.each(KINDS)('color type %i with %i bits gives what pngjs gives', (type, depth) => {
  const shapes = { width: side, height: side, isInterlaced: fc.boolean(), hasClear: fc.boolean(), seed: fc.nat(1e6) };
  const agrees = async (shape) => {
    const file = randomPng({ type, depth, ...shape });
    return (await pixelsOf(file)).equals(Buffer.from(PNG.sync.read(file).data));
  };
  return fc.assert(fc.asyncProperty(fc.record(shapes), agrees), { seed: 1, numRuns: 20 });
});

test('rows may lie across the pieces that zlib gives', async () => {
  const file = randomPng({ type: 6, depth: 8, width: 401, height: 400 });
  expect((await pixelsOf(file)).equals(PNG.sync.read(file).data)).toBe(true);
});

test('a changed byte among the pixels is found', async () => {
  const file = randomPng({ type: 2, depth: 8, width: 9, height: 9 });
  file[file.length - 40] ^= 1;
  await expect(pixelsOf(file)).rejects.toThrow();
});

test.each(['color', 'data'])('a %s texel of a picture with even sides is the mean of four', (kind) => {
  const [whole, half] = buildMipmap({ width: 8, height: 6, data: randomBytes(8 * 6 * 4, 5) }, kind);
  const expected = half.data.map((_, at) => {
    const corner = 64 * (at >> 4) + 8 * ((at >> 2) & 3) + (at & 3);
    const mean = (decode) => [0, 4, 32, 36].reduce((sum, step) => sum + decode(whole.data[corner + step]) / 4, 0);
    return kind === 'data' || at % 4 === 3
      ? Math.round(mean(Number))
      : linearToByte(mean((byte) => LINEAR_OF_BYTE[byte]));
  });
  expect(half.data).toEqual(expected);
});

test('the levels that are kept do not depend on how many are left out', () => {
  const agrees = (width, height, kind, maxPixels) => {
    const image = { width, height, data: randomBytes(4 * width * height, width) };
    const fits = (level) => level.width * level.height <= maxPixels;
    expect(buildMipmap(image, kind, maxPixels)).toEqual(buildMipmap(image, kind).filter(fits));
  };
  const kinds = fc.constantFrom('color', 'color-alpha', 'data', [1, 0, 0]);
  fc.assert(fc.property(side, side, kinds, side, agrees), { seed: 1 });
});
