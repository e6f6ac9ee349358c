// Large text, set in Iosevka. Every character takes one letter's width, so formulas and matrices line up.
/// <reference path="./font.d.ts" />
import { readFileSync } from 'node:fs';
import { gunzipSync } from 'node:zlib';
import place from '@fontsource/iosevka/files/iosevka-latin-500-normal.woff2?outlines';
import { mix } from '../math/scalar.ts';
import { type FontGlyph, LETTER_WIDTH } from './glyph.ts';

/** A letter is 500 of the font's own units wide. */
const PIXELS_PER_UNIT = LETTER_WIDTH / 500;
const BASELINE = 12;
/** The font's curves are short: a few straight edges stand in for each. */
const EDGES_PER_CURVE = 4;

let font: string | undefined;

/** The font is read at the first call, so that only a large image with words pays for it. */
export function smoothGlyph(character: string): FontGlyph | undefined {
  font ??= gunzipSync(readFileSync(new URL(place, import.meta.url))).toString('latin1');
  const start = font.indexOf(`\n${character.codePointAt(0)} `);
  if (start < 0) return undefined;
  const contours = font.slice(start, font.indexOf('\n', start + 1)).match(/M[^Z]*/g) ?? [];
  return { advance: LETTER_WIDTH, contours: contours.map(flattened) };
}

function flattened(contour: string): number[] {
  const points: number[] = [];
  for (const [, command, words] of contour.matchAll(/([MLQ])([^MLQ]*)/g)) {
    const values = words
      .split(' ')
      .map((word, i) => (i % 2 ? BASELINE - Number(word) * PIXELS_PER_UNIT : Number(word) * PIXELS_PER_UNIT));
    if (command !== 'Q') {
      points.push(...values);
      continue;
    }
    const start = points.slice(-2);
    for (let step = 1; step <= EDGES_PER_CURVE; step++) {
      const t = step / EDGES_PER_CURVE;
      points.push(...start.map((from, k) => mix(mix(from, values[k], t), mix(values[k], values[k + 2], t), t)));
    }
  }
  return points;
}
