import { expect, test } from 'vitest';
import { finish } from '../../src/base/steps.ts';
import { linearizeColors } from '../../src/formats/colors.ts';

test.each([1, 255, 65_535])('colors that run to %d are told by their values', (full) => {
  const values = Float32Array.of(0, 0.4 * full, full);
  finish(linearizeColors({ values }));
  expect([...values]).toEqual([0, expect.closeTo(((0.4 + 0.055) / 1.055) ** 2.4, 5), 1]);
});
