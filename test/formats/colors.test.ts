import { expect, test } from 'vitest';
import { finish } from '../../src/base/steps.ts';
import { linearizeColors, normalizeAlphas } from '../../src/formats/colors.ts';

test.each([1, 255, 65_535])('colors that run to %d are told by their values', (full) => {
  const values = Float32Array.of(0, 0.4 * full, full);
  finish(linearizeColors({ values }));
  expect([...values]).toEqual([0, expect.closeTo(((0.4 + 0.055) / 1.055) ** 2.4, 5), 1]);
});

test('an alpha of 2 among fractions is full, and does not make the others bytes', () => {
  expect([...normalizeAlphas({ values: Float32Array.of(1, 2, 0.5) }).values]).toEqual([1, 1, 0.5]);
});
