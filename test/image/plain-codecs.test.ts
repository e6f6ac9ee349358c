import fc from 'fast-check';
import { describe, expect, test } from 'vitest';
import { readImageHeader } from '../../src/image/image-header.ts';
import { decodeImage } from '../support/decode-image.ts';

// Each picture is 2 × 2: red and green above, blue and white below.
const [RED, GREEN, BLUE, WHITE] = [
  [255, 0, 0],
  [0, 255, 0],
  [0, 0, 255],
  [255, 255, 255],
];
const FROM_TOP = [RED, GREEN, BLUE, WHITE];
const FROM_BOTTOM = [BLUE, WHITE, RED, GREEN];
const rgba = (alphas = [255, 255, 255, 255]) => FROM_TOP.flatMap((color, i) => [...color, alphas[i]]);
const bgr = (color) => color.toReversed();
const word = (value) => [value & 255, (value >> 8) & 255];
const long = (value) => [...word(value), ...word(value >> 16)];
const packed = ([r, g, b], topBit = 0) => word((topBit << 15) | ((r >> 3) << 10) | ((g >> 3) << 5) | (b >> 3));
const pixelsOf = async (file) => [...(await decodeImage(file)).data];

function tga(type, depth, descriptor, pixels, { palette = [], id = [], size = [2, 2] } = {}) {
  const paletteFields = [0, 0, ...word(palette.length), 8 * (palette[0]?.length ?? 0)];
  const header = [id.length, palette.length && 1, type, ...paletteFields, ...long(0), ...size.flatMap(word)];
  return Buffer.from([...header, depth, descriptor, ...id, ...palette.flat(), ...pixels.flat()]);
}

function bmp(depth, rows, { height = 2, compression = 0, extra = [], palette = [] } = {}) {
  const sizes = [40 + extra.length, 2, height].flatMap(long);
  const info = [...sizes, ...word(1), ...word(depth), ...[compression, 0, 0, 0, palette.length, 0].flatMap(long)];
  const head = [...info, ...extra, ...palette.flatMap((color) => [...bgr(color), 0])];
  return Buffer.from([66, 77, ...long(0), ...long(0), ...long(14 + head.length), ...head, ...rows.flat()]);
}

describe('TGA', () => {
  test.each(
    Object.entries({
      'from the bottom left': tga(2, 24, 0, FROM_BOTTOM.map(bgr)),
      'from the bottom right': tga(2, 24, 0x10, FROM_TOP.toReversed().map(bgr)),
      'from the top left, with an id': tga(2, 24, 0x20, FROM_TOP.map(bgr), { id: [65, 66] }),
      'from the top right': tga(2, 24, 0x30, FROM_BOTTOM.toReversed().map(bgr)),
      'in runs': tga(10, 24, 0x20, [0x80, bgr(RED), 2, ...FROM_TOP.slice(1).map(bgr)]),
      'with a palette': tga(1, 8, 0, [2, 3, 0, 1], { palette: FROM_TOP.map(bgr) }),
      'with a 16-bit palette': tga(1, 8, 0, [2, 3, 0, 1], { palette: FROM_TOP.map((color) => packed(color)) }),
      'in 16 bits': tga(
        2,
        16,
        0x20,
        FROM_TOP.map((color) => packed(color)),
      ),
      'with alpha left at 0': tga(
        2,
        32,
        0x28,
        FROM_TOP.map((color) => [...bgr(color), 0]),
      ),
    }),
  )('%s', async (_, file) => expect(await pixelsOf(file)).toEqual(rgba()));

  test('keeps alpha of eight bits and of one', async () => {
    const deep = tga(
      2,
      32,
      0x28,
      FROM_TOP.map((color, i) => [...bgr(color), 80 * i]),
    );
    expect(await pixelsOf(deep)).toEqual(rgba([0, 80, 160, 240]));
    const shallow = tga(
      2,
      16,
      0x21,
      FROM_TOP.map((color, i) => packed(color, i & 1)),
    );
    expect(await pixelsOf(shallow)).toEqual(rgba([0, 255, 0, 255]));
  });

  test('reads gray, and the smallest file', async () => {
    expect(await pixelsOf(tga(3, 8, 0, [90], { size: [1, 1] }))).toEqual([90, 90, 90, 255]);
  });

  test('refuses a size that its bytes cannot hold, and runs that stop short', async () => {
    expect(() => readImageHeader(tga(10, 32, 8, [255, 1, 2, 3, 4], { size: [4000, 4000] }))).toThrow('damaged');
    await expect(decodeImage(tga(10, 24, 0, [0x80, bgr(RED)], { id: Array(20).fill(65) }))).rejects.toThrow();
  });

  test('takes neither text nor random bytes for a picture', () => {
    const contents = fc.oneof(fc.string({ minLength: 40 }), fc.uint8Array({ minLength: 40 }));
    const refuses = (content) => void expect(() => readImageHeader(Buffer.from(content))).toThrow('not PNG');
    fc.assert(fc.property(contents, refuses), { seed: 1, numRuns: 500 });
    refuses(new Uint8Array(100));
    refuses('BMW service history, kept since the year 2011');
  });
});

describe('BMP', () => {
  const padded = ([a, b, c, d]) => [bgr(a), bgr(b), 0, 0, bgr(c), bgr(d), 0, 0];
  const wide = (alphaOf) => FROM_BOTTOM.map((color) => [...bgr(color), alphaOf(FROM_TOP.indexOf(color))]);

  test.each(
    Object.entries({
      'from the bottom': bmp(24, padded(FROM_BOTTOM)),
      'from the top': bmp(24, padded(FROM_TOP), { height: -2 }),
      'with a palette': bmp(4, [0x23, 0, 0, 0, 0x01, 0, 0, 0], { palette: FROM_TOP }),
      'in runs': bmp(8, [1, 2, 1, 3, 0, 0, 1, 0, 1, 1, 0, 1], { palette: FROM_TOP, compression: 1 }),
      'with a spare byte': bmp(
        32,
        wide(() => 0),
      ),
      'with masks that do not count': bmp(
        32,
        wide(() => 0),
        { extra: Array(84).fill(0) },
      ),
    }),
  )('%s', async (_, file) => expect(await pixelsOf(file)).toEqual(rgba()));

  test('keeps alpha that has a mask', async () => {
    const extra = [0xff0000, 0xff00, 0xff, 0xff000000].flatMap(long);
    expect(
      await pixelsOf(
        bmp(
          32,
          wide((i) => 80 * i),
          { compression: 3, extra },
        ),
      ),
    ).toEqual(rgba([0, 80, 160, 240]));
  });

  test('refuses a size that its bytes cannot hold', async () => {
    expect(() => readImageHeader(bmp(24, [], { height: 16_000 }))).toThrow('damaged');
    await expect(decodeImage(bmp(24, padded(FROM_TOP), { height: 3 }))).rejects.toThrow();
  });
});
