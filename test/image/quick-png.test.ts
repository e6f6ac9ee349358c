import { inflateSync } from 'node:zlib';
import { PNG } from 'pngjs';
import { expect, test } from 'vitest';
import { codeLengths } from '../../src/image/huffman.ts';
import { PaletteSearch } from '../../src/image/palette.ts';
import { encodeQuickPng } from '../../src/image/quick-png.ts';
import { ball, imageOf } from '../support/pictures.ts';

let seed = 1;
function randomByte() {
  seed = (seed * 48271) % 2147483647;
  return seed & 255;
}
const randomColor = () => [randomByte(), randomByte(), randomByte()];

function expectExact(image) {
  const file = encodeQuickPng(image);
  // zlib checks the sum, which pngjs does not.
  expect(inflateSync(file.subarray(41, -16)).length).toBe(image.data.length + image.height);
  expect(PNG.sync.read(file).data.equals(image.data)).toBe(true);
}

test.each([
  ['a ball', ball({ width: 90, height: 70 })],
  ['noise', imageOf({ width: 61, height: 47 }, () => [...randomColor(), randomByte()])],
  ['one pixel', imageOf({ width: 1, height: 1 }, () => [1, 2, 3, 4])],
  [
    'a wide white row',
    imageOf({ width: 16_000, height: 1 }, (x) => (x % 2 ? [255, 255, 255, 255] : [255, 255, 254, 255])),
  ],
])('a quick PNG of %s reads back exactly', (_, image) => expectExact(image));

test('runs of every length read back exactly', () => {
  for (const alpha of [0, 255]) {
    expectExact(imageOf({ width: 300, height: 600 }, (x, y) => (y % 2 && x === y >> 1 ? [9, 9, 9, alpha] : undefined)));
  }
});

test('counts that grow like Fibonacci numbers get a complete code of at most 15 bits', () => {
  const counts = [1, 1];
  while (counts.length < 30) counts.push(counts.at(-1) + counts.at(-2));
  const lengths = [...codeLengths(Int32Array.from(counts))];
  expect(Math.max(...lengths)).toBeLessThanOrEqual(15);
  expect(lengths.reduce((sum, length) => sum + 2 ** -length, 0)).toBe(1);
});

test('the search of a palette finds what trying every entry finds', () => {
  const palette = Array.from({ length: 200 }, randomColor);
  const search = new PaletteSearch(palette);
  for (const color of [[0, 0, 0], [255, 255, 255], ...Array.from({ length: 500 }, randomColor)]) {
    const distances = palette.map((entry) => entry.reduce((sum, value, i) => sum + (value - color[i]) ** 2, 0));
    expect(search.nearest(...color)).toBe(distances.indexOf(Math.min(...distances)));
  }
});
