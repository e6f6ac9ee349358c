import { expect, test } from 'vitest';
import { fullTurn, turnedValue } from '../../src/lessons/dials.ts';

test.each([
  [30, 15, 45],
  [37, 30, 45],
  [0, 345, 15],
  [350, 345, 0],
])('a dial at %d turns to the nearest marks, %d and %d', (value, down, up) => {
  expect([-1, 1].map((direction) => turnedValue(fullTurn('x', 0), value, direction))).toEqual([down, up]);
});
