import fc from 'fast-check';
import { expect, test } from 'vitest';
import { BLACK, WHITE } from '../../src/image/color.ts';
import { Coverage } from '../../src/image/coverage.ts';
import { createImage } from '../../src/image/image.ts';
import { LETTER_WIDTH, LINE_HEIGHT, letteringWidth, paintText } from '../../src/image/lettering.ts';

function alphas(text, scale, options = {}, left = 0) {
  const image = createImage(Math.ceil(letteringWidth(text, scale)), Math.ceil(LINE_HEIGHT * scale));
  paintText(image, text, left, 0, { color: WHITE, scale, ...options });
  return Array.from({ length: image.height }, (_, y) =>
    Array.from({ length: image.width }, (_, x) => image.data[(y * image.width + x) * 4 + 3]),
  );
}

function sharesOf(points, side) {
  const coverage = new Coverage(side, side);
  coverage.addPolygon(points, 0, 0, 1);
  return [...coverage.toMask().shares];
}

test('the shares of a triangle add up to its area', () => {
  const coordinate = fc.integer({ min: 0, max: 128 }).map((sixteenths) => sixteenths / 16);
  const property = fc.property(fc.array(coordinate, { minLength: 6, maxLength: 6 }), (points) => {
    const [ax, ay, bx, by, cx, cy] = points;
    const area = Math.abs((bx - ax) * (cy - ay) - (cx - ax) * (by - ay)) / 2;
    expect(sharesOf(points, 8).reduce((sum, share) => sum + share / 255, 0)).toBeCloseTo(area, 1);
  });
  fc.assert(property, { seed: 1 });
});

test('a diagonal halves the pixels that it crosses, also where the shape leaves the mask', () => {
  expect(sharesOf([-3, -3, 5, 5, -3, 5], 2)).toEqual([128, 0, 255, 128]);
});

test.each([2, 2.7, 4])('at scale %d, each sign has its own smooth shape and the width of a letter', (scale) => {
  const characters = [...'aTé24×·−°²⁴₂ᵀ≤≥≈∞Øπαθ√←→↑↓├└│─█…Ж□'];
  expect(new Set(characters.map((character) => alphas(character, scale).join())).size).toBe(characters.length);
  expect(letteringWidth(characters.join(''), scale)).toBeCloseTo(characters.length * LETTER_WIDTH * scale);
  expect(new Set(alphas('θ', scale).flat()).size).toBeGreaterThan(20);
  expect(alphas('🦆日', scale)).toEqual(alphas('□□', scale));
});

test('a bar of blocks has no seams at a scale that is not whole', () => {
  expect(new Set(alphas('█████', 2.7)[20].slice(0, 80))).toEqual(new Set([255]));
});

test('a halo lies all around a letter, and the image clips both', () => {
  const [bare, rimmed] = [alphas(' o ', 3), alphas(' o ', 3, { halo: BLACK })];
  const span = (rows) => [rows[26].findIndex(Boolean), rows[26].findLastIndex(Boolean)];
  expect(span(rimmed)).toEqual([span(bare)[0] - 3, span(bare)[1] + 3]);
  const moved = alphas(' o ', 3, { halo: BLACK }, -25);
  expect(moved.map((row) => row.slice(0, -25))).toEqual(rimmed.map((row) => row.slice(25)));
});
