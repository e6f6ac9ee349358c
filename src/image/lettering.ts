// Text in pictures, set in the Galmuri bitmap font. It has the Latin, Greek and Cyrillic alphabets and symbols.
/// <reference path="./font.d.ts" />
import font from 'galmuri/dist/GalmuriMono11.bdf?subset';
import { opaquePixel, type Rgb } from './color.ts';
import type { Image } from './image.ts';

/** In pixels at scale 1. Latin, Greek and Cyrillic letters are this wide; arrows and most math twice that. */
export const LETTER_WIDTH = 6;
export const LINE_HEIGHT = 16;
const BASELINE = 13;

export interface Lettering {
  readonly color: Rgb;
  /** Fills the line behind the text. */
  readonly background?: Rgb;
  /** A rim of one font pixel around each letter, for a background that is not known. */
  readonly halo?: Rgb;
  /** A whole number. */
  readonly scale?: number;
}

interface Glyph {
  readonly advance: number;
  /** From the top left of its place in the line. */
  readonly dots: readonly (readonly [x: number, y: number])[];
}

const glyphs = new Map<string, Glyph | undefined>();

/** Rows of hex digits, whose highest bit is at the left. */
const dotsOf = (left: number, top: number, rows: readonly string[]): Glyph['dots'] =>
  rows.flatMap((hex, row) =>
    Array.from({ length: hex.length * 4 }, (_, x) => x)
      .filter((x) => Number.parseInt(hex[x >> 2], 16) & (8 >> (x & 3)))
      .map((x) => [left + x, top + row] as const),
  );

function readGlyph(character: string): Glyph | undefined {
  const start = font.indexOf(`\n${character.codePointAt(0)} `);
  if (start < 0) return undefined;
  const [, advance, left, ascent, ...rows] = font.slice(start + 1, font.indexOf('\n', start + 1)).split(' ');
  return { advance: Number(advance), dots: dotsOf(Number(left), BASELINE - Number(ascent), rows) };
}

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

function narrowGlyph(character: string): Glyph | undefined {
  if (!Object.hasOwn(NARROW_SIGNS, character)) return undefined;
  const [top, rows] = NARROW_SIGNS[character];
  return { advance: LETTER_WIDTH, dots: dotsOf(-2, top, rows.split(' ')) };
}

/** A character that the font lacks is shown by its plain form, such as 2 for ₂, or else by a box. */
function glyphsOf(text: string): Glyph[] {
  return [...text.normalize().replace(/[\p{Mn}\p{Cc}\p{Cf}]/gu, '')].flatMap((character) => {
    if (!glyphs.has(character)) {
      glyphs.set(
        character,
        narrowGlyph(character) ?? readGlyph(character) ?? readGlyph(character.normalize('NFKD')) ?? readGlyph('□'),
      );
    }
    return glyphs.get(character) ?? [];
  });
}

/** In pixels. */
export const letteringWidth = (text: string, scale = 1): number =>
  scale * glyphsOf(text).reduce((sum, { advance }) => sum + advance, 0);

function fill(
  { width, height, data }: Image,
  x: number,
  y: number,
  across: number,
  down: number,
  pixel: Uint8Array,
): void {
  for (let row = Math.max(0, y); row < Math.min(height, y + down); row++) {
    for (let column = Math.max(0, x); column < Math.min(width, x + across); column++) {
      data.set(pixel, (row * width + column) * 4);
    }
  }
}

/** Paints one line with its top left corner at a whole pixel. What falls outside the image is lost. */
export function paintText(image: Image, text: string, left: number, top: number, lettering: Lettering): void {
  const { color, background, halo, scale = 1 } = lettering;
  function paintDots(dotColor: Rgb, rim: number): void {
    const side = (1 + 2 * rim) * scale;
    const pixel = opaquePixel(dotColor);
    let pen = 0;
    for (const { advance, dots } of glyphsOf(text)) {
      for (const [x, y] of dots)
        fill(image, left + (pen + x - rim) * scale, top + (y - rim) * scale, side, side, pixel);
      pen += advance;
    }
  }
  if (background) fill(image, left, top, letteringWidth(text, scale), LINE_HEIGHT * scale, opaquePixel(background));
  if (halo) paintDots(halo, 1);
  paintDots(color, 0);
}
