import { expect, test } from 'vitest';
import { BLACK, WHITE } from '../../src/image/color.ts';
import { createImage } from '../../src/image/image.ts';
import { LETTER_WIDTH, LINE_HEIGHT, letteringWidth, paintText } from '../../src/image/lettering.ts';

function painted(text, options = {}, left = 0, top = 0) {
  const { scale = 1 } = options as { scale?: number };
  const image = createImage(letteringWidth(text, scale), LINE_HEIGHT * scale);
  paintText(image, text, left, top, { color: WHITE, ...options });
  const mark = (at) => (image.data[at * 4 + 3] === 0 ? ' ' : image.data[at * 4] ? '#' : '.');
  return Array.from({ length: image.height }, (_, y) =>
    Array.from({ length: image.width }, (_, x) => mark(y * image.width + x)).join(''),
  );
}

test('an L is a stem on the left and a foot to the right', () => {
  const rows = painted('L').filter((row) => row.includes('#'));
  expect(new Set(rows.slice(0, -1))).toEqual(new Set(['#     ']));
  expect(rows.at(-1)).toBe('##### ');
});

test('letters, Greek, math, arrows and other scripts each have their own shape', () => {
  const characters = [...'aAgé_θπ×≤√→←Ж□'];
  expect(new Set(characters.map((character) => painted(character).join())).size).toBe(characters.length);
  expect(letteringWidth('gear.obj')).toBe(8 * LETTER_WIDTH);
});

test('what the font lacks is shown by its plain form or a box', () => {
  expect(painted('ᵀ')).toEqual(painted('T'));
  expect(painted('e\u0301\x1b')).toEqual(painted('é'));
  expect(painted('🦆日한')).toEqual(painted('□□□'));
});

test('the image clips the text', () => {
  const rows = painted('Ag');
  expect(painted('Ag', {}, -2, -5).slice(0, -5)).toEqual(rows.slice(5).map((row) => `${row.slice(2)}  `));
});

test('a halo and a background leave the letters whole', () => {
  const rows = painted(' o ');
  expect(painted(' o ', { background: BLACK })).toEqual(rows.map((row) => row.replaceAll(' ', '.')));
  const rimmed = painted(' o ', { halo: BLACK });
  expect(rimmed.map((row) => row.replaceAll('.', ' '))).toEqual(rows);
  expect(rimmed.join()).not.toMatch(/ #|# /);
});
