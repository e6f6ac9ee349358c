import { expect, test } from 'vitest';
import { formatColor, parseColor } from '../../src/image/css-color.ts';

test.each([
  ['RebeccaPurple', '#663399'],
  [' #F80 ', '#ff8800'],
  ['rgb(1 2 3)', '#010203'],
  ['hsl(120deg 100% 50%)', '#00ff00'],
  ['hsl(270, 50%, 40%)', '#663399'],
  ['hwb(270 20% 40%)', '#663399'],
  ['hwb(0 40% 60%)', '#666666'],
  ['hwb(0 60% 90%)', '#666666'],
])('%s is %s', (text, hex) => expect(formatColor(parseColor(text))).toBe(hex));

test('colors are linear', () => expect(parseColor('#808080')[0]).toBeCloseTo(0.21586, 5));

test('every gray survives the trip to linear and back', () => {
  const grays = Array.from({ length: 256 }, (_, byte) => `#${byte.toString(16).padStart(2, '0').repeat(3)}`);
  expect(grays.map((gray) => formatColor(parseColor(gray)))).toEqual(grays);
});

test.each(['', 'bleu', '#12', 'constructor', 'transparent', '#ff000080', 'hsl(0 .% 50%)'])(
  '"%s" is no opaque color',
  (text) => expect(parseColor(text)).toBeUndefined(),
);
