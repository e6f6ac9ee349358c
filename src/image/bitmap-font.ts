// Small text, set in Galmuri, which is sharp at this one size. It has the Latin, Greek and Cyrillic alphabets and symbols.
/// <reference path="./font.d.ts" />
import font from 'galmuri/dist/GalmuriMono11.bdf?subset';
import { type FontGlyph, LETTER_WIDTH } from './glyph.ts';

const BASELINE = 13;

/** Signs of formulas that the font draws two letters wide, or lacks. Each is a top row, then rows of six bits in hex. */
const NARROW_SIGNS: Readonly<Record<string, readonly [top: number, rows: string]>> = {
  '−': [7, '3e'],
  '≤': [4, '06 18 20 18 06 00 3e'],
  '⁴': [1, '04 0c 14 24 3e 04'],
  '→': [5, '08 04 3e 04 08'],
  '│': [1, '08 08 08 08 08 08 08 08 08 08 08 08 08 08'],
  '├': [1, '08 08 08 08 08 08 0f 08 08 08 08 08 08 08'],
  '└': [1, '08 08 08 08 08 08 0f'],
  '█': [3, '3f 3f 3f 3f 3f 3f 3f 3f 3f 3f'],
};

const square = (x: number, y: number): number[] => [x, y, x + 1, y, x + 1, y + 1, x, y + 1];

/** Rows of hex digits, whose highest bit is at the left. */
const dotsOf = (left: number, top: number, rows: readonly string[]): FontGlyph['contours'] =>
  rows.flatMap((hex, row) =>
    Array.from({ length: hex.length * 4 }, (_, x) => x)
      .filter((x) => Number.parseInt(hex[x >> 2], 16) & (8 >> (x & 3)))
      .map((x) => square(left + x, top + row)),
  );

export function bitmapGlyph(character: string): FontGlyph | undefined {
  if (Object.hasOwn(NARROW_SIGNS, character)) {
    const [top, rows] = NARROW_SIGNS[character];
    return { advance: LETTER_WIDTH, contours: dotsOf(-2, top, rows.split(' ')) };
  }
  const start = font.indexOf(`\n${character.codePointAt(0)} `);
  if (start < 0) return undefined;
  const [, advance, left, ascent, ...rows] = font.slice(start + 1, font.indexOf('\n', start + 1)).split(' ');
  return { advance: Number(advance), contours: dotsOf(Number(left), BASELINE - Number(ascent), rows) };
}
