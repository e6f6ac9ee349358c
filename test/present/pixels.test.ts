import { expect, test } from 'vitest';
import { Pixels } from '../../src/present/pixels.ts';

test('the ends of two rows are no neighbors, so a faint wire at one side stays', () => {
  const [clear, solid, faint] = [0, 255, 64].map((alpha) => [255, 255, 255, alpha]);
  const pixelsOf = (...pixels) => new Pixels({ width: 3, height: 2, data: Uint8Array.from(pixels.flat()) }, undefined);
  expect(pixelsOf(clear, clear, solid, faint, clear, clear).colorAt(3)).toBe(0xffffff);
  expect(pixelsOf(clear, clear, faint, solid, clear, clear).colorAt(2)).toBe(0xffffff);
});
