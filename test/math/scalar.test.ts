import { expect, test } from 'vitest';
import { roundStep } from '../../src/math/scalar.ts';

test('a round step is the largest of 1, 2 and 5 times a power of ten that fits', () => {
  const limits = [1, 1.99, 2, 2.5, 4.99, 5, 9.99, 0.03, 700];
  expect(limits.map(roundStep)).toEqual([1, 1, 2, 2, 2, 5, 5, 0.02, 500]);
});
