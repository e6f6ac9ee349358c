import { describe, expect, test } from 'vitest';
import { TextureCollector } from '../../src/formats/textures.ts';
import { buildMipmap } from '../../src/image/mipmap.ts';
import { encodePng } from '../../src/image/png.ts';
import { sampleTexture } from '../../src/image/sample-texture.ts';
import { encoded } from '../support/codecs.ts';
import { decodeImage } from '../support/decode-image.ts';

const imageOf = (width, height, pixel) => ({
  width,
  height,
  data: Uint8Array.from(
    Array.from({ length: width * height }, (_, i) => pixel(i % width, Math.floor(i / width))).flat(),
  ),
});
const gray = (byte) => [byte, byte, byte, 255];

describe('mipmaps', () => {
  const last = (image, kind) => [...buildMipmap(image, kind).at(-1).data];

  test('color is averaged as light, and data as numbers', () => {
    const checks = imageOf(2, 2, (x, y) => gray(x === y ? 255 : 0));
    expect([last(checks, 'color'), last(checks, 'data')]).toEqual([gray(188), gray(128)]);
  });

  test('clear pixels lend no color where alpha is used', () => {
    expect(
      last(
        imageOf(2, 1, (x) => (x ? [255, 0, 0, 255] : [0, 255, 0, 0])),
        'color-alpha',
      ),
    ).toEqual([255, 0, 0, 128]);
  });

  test.each([
    [5, 1],
    [7, 3],
    [1, 11],
    [6, 5],
  ])('every pixel of %i × %i counts equally', (width, height) => {
    for (let lit = 0; lit < width * height; lit++) {
      const [mean] = last(
        imageOf(width, height, (x, y) => gray(y * width + x === lit ? 255 : 0)),
        'data',
      );
      expect(Math.abs(mean - 255 / (width * height))).toBeLessThanOrEqual(1);
    }
  });

  test('levels past the budget are dropped', () => {
    expect(
      buildMipmap(
        imageOf(8, 8, () => gray(9)),
        'color',
        20,
      ).map(({ width }) => width),
    ).toEqual([4, 2, 1]);
  });
});

describe('sampling', () => {
  function red(image, query, fields = {}) {
    const map = {
      texture: { levels: buildMipmap(image, 'data') },
      wrapU: 'repeat',
      wrapV: 'repeat',
      uvTransform: [1, 0, 0, 0, 1, 0],
      ...fields,
    };
    const out = new Float64Array(4);
    sampleTexture(
      map,
      Float64Array.from({ length: 6 }, (_, i) => query[i] ?? 0),
      false,
      out,
    );
    return Math.round(255 * out[0]);
  }
  const ramp = imageOf(4, 1, (x) => gray(60 * x));
  const stripes = imageOf(64, 64, (x) => gray(x % 2 ? 200 : 0));

  test.each([
    ['repeat', 0, 180],
    ['clamp', 180, 0],
    ['mirror', 180, 0],
  ])('%s', (wrapU, after, before) => {
    expect([red(ramp, [1.125], { wrapU }), red(ramp, [-0.125], { wrapU })]).toEqual([after, before]);
  });

  test('a mirror runs backward', () => expect(red(ramp, [1.625], { wrapU: 'mirror' })).toBe(60));

  test('a palette keeps its colors, unless the file asks for blending', () => {
    expect([red(ramp, [0.49]), red(ramp, [0.5], { isPixelated: false })]).toEqual([60, 90]);
  });

  test('fine stripes are an even gray from afar, and stay sharp when only their length is shortened', () => {
    for (const u of [0.1, 0.33, 0.7]) expect(red(stripes, [u, 0.5, 0.1, 0, 0, 0.1])).toBe(100);
    expect(red(stripes, [1.5 / 64, 0.5, 1 / 64, 0, 0, 4 / 64])).toBe(200);
  });

  test.each([NaN, Infinity, -1e300])('a query with %d gives a color', (value) => {
    for (let i = 0; i < 6; i++)
      expect(
        red(
          imageOf(64, 64, () => gray(50)),
          [0, 0, 1, 0, 0, 1].with(i, value),
        ),
      ).toBe(50);
  });
});

describe('decoding', async () => {
  const image = imageOf(32, 16, (x) => (x < 16 ? [200, 30, 30, 255] : [30, 30, 200, 255]));
  const png = Buffer.from(encodePng(image));
  const files = {
    png,
    'padded png': Buffer.concat([png, Buffer.alloc(3)]),
    jpeg: await encoded('jpeg', 'mozjpeg_enc', image),
    webp: await encoded('webp', 'webp_enc_simd', image),
    'lossless webp': await encoded('webp', 'webp_enc_simd', image, { lossless: 1 }),
  };

  async function notesOf(...sources) {
    const [textures, notes] = [new TextureCollector(), []];
    for (const [i, source] of sources.entries()) textures.add(`t${i}`, source, 'color');
    await textures.load(notes);
    return notes;
  }

  test.each(Object.keys(files))('%s', async (name) => {
    const { width, height, data } = await decodeImage(files[name]);
    expect([width, height]).toEqual([32, 16]);
    for (const at of [0, 2, 124, 126]) expect(Math.abs(data[at] - image.data[at])).toBeLessThan(8);
  });

  test.each(['png', 'jpeg', 'webp'])('%s cut at any length is decoded or noted', async (name) => {
    const notes = await notesOf(...Array.from(files[name], (_, length) => files[name].subarray(0, length)));
    expect(notes.map((note) => note.replace(/^\d+ |:.*/g, ''))).toEqual([
      'textures are not PNG, JPEG, WebP, KTX2, TGA or BMP',
      'textures are damaged',
    ]);
  });

  test('damaged JPEGs do not spoil the next', async () => {
    const cut = files.jpeg.subarray(0, files.jpeg.indexOf(Buffer.of(0xff, 0xda)));
    for (let i = 0; i < 150; i++) await expect(decodeImage(cut)).rejects.toBeDefined();
    expect((await decodeImage(files.jpeg)).width).toBe(32);
  });

  test('each kind of failure is noted once', async () => {
    const claiming = (side) =>
      Buffer.concat([png.subarray(0, 16), Buffer.from(Uint32Array.of(side, side).buffer).swap32(), png.subarray(24)]);
    expect(
      await notesOf(undefined, async () => undefined, Buffer.from('GIF89a'), claiming(20_000), claiming(4000)),
    ).toEqual([
      '2 textures are missing: t0, …',
      '1 texture is not PNG, JPEG, WebP, KTX2, TGA or BMP: t2',
      '1 texture is over 16,384 pixels a side: t3',
      '1 texture is damaged: t4',
    ]);
  });

  test('a picture is read once for all its uses, however large', async () => {
    const large = encodePng({ width: 600, height: 600, data: new Uint8Array(4 * 600 * 600).fill(7) });
    const textures = new TextureCollector();
    let reads = 0;
    const [color, data] = ['color', 'data'].map((kind) => textures.add('a', async () => ++reads && large, kind));
    await Promise.all([textures.load([]), textures.load([])]);
    expect([reads, color.levels.length, data.levels[0].width]).toEqual([1, 10, 600]);
  });
});
