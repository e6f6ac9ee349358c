import { expect, test } from 'vitest';
import { decodeMipmaps } from '../../src/image/decode-image.ts';
import { jpegBlockMeans } from '../../src/image/jpeg-blocks.ts';
import { encoded } from '../support/codecs.ts';

/** Neither side is a whole number of units of 16. */
const [width, height] = [88, 56];

function jpegOf(colorAt, options = {}) {
  const data = new Uint8Array(4 * width * height).fill(255);
  for (let i = 0; i < width * height; i++) data.set(colorAt(i % width, Math.floor(i / width)), 4 * i);
  const usual = { quality: 90, baseline: true, progressive: false, auto_subsample: false };
  return encoded('jpeg', 'mozjpeg_enc', { width, height, data }, { ...usual, ...options });
}

const eighthOf = async (file, kind, mayEstimate) => (await decodeMipmaps(file, [kind], 77, mayEstimate))[0][0].data;

const ramps = (x, y) => [60 + 2 * x, 200 - 2 * y, 120].map((value) => value - (x % 5 === 0 ? 50 : 0));
const checks = (color) => (x, y) => ((x + y) % 2 ? color : [255, 255, 255]);

test.each([
  ['lines over ramps', ramps, {}],
  ['color at full size', ramps, { chroma_subsample: 1 }],
  ['gray', ramps, { color_space: 1 }],
  ['black and white checks, which are lighter than the mean of their bytes', checks([0, 0, 0]), {}],
  ['red and white checks at full size', checks([255, 0, 0]), { chroma_subsample: 1 }],
])('the block means of %s are within 40 dB of those of the decoded pixels', async (_, colorAt, options) => {
  const file = await jpegOf(colorAt, options);
  for (const kind of ['color', 'data']) {
    const [exact, { data }] = [
      await eighthOf(file, kind, false),
      jpegBlockMeans(file, width, height, kind === 'color'),
    ];
    const meanSquare = data.reduce((sum, byte, at) => sum + (byte - exact[at]) ** 2, 0) / (0.75 * data.length);
    expect(meanSquare).toBeLessThan(255 ** 2 / 1e4);
    expect(await eighthOf(file, kind, true)).toEqual(data);
  }
});

test.each([
  ['a progressive picture', ramps, { baseline: false, progressive: true }],
  ['a picture in RGB', ramps, { color_space: 2, chroma_subsample: 1 }],
  ['vivid checks that are finer than their color', checks([0, 0, 255]), {}],
])('%s is decoded whole', async (_, colorAt, options) => {
  const file = await jpegOf(colorAt, options);
  expect(await eighthOf(file, 'color', true)).toEqual(await eighthOf(file, 'color', false));
});

test('a file that is cut off at any length is left to the library', async () => {
  const file = await jpegOf(ramps);
  for (let length = 0; length < file.length - 2; length += 37)
    expect(() => jpegBlockMeans(file.subarray(0, length), width, height, true)).toThrow();
});
