import { ditherThreshold } from '../image/dither.ts';
import { clamp } from '../math/scalar.ts';
import type { ColorDepth } from './capabilities.ts';
import { blueOf, type CellColor, CLEAR, greenOf, INDEXED, INK, lightnessOf, packColor, redOf } from './cell-color.ts';
import { BACKGROUND, CELL, type Cells, FOREGROUND, type GlyphSet } from './cells.ts';
import { Mixer } from './mixer.ts';

// Themes differ on the first 16 colors. These are xterm's, as 0xBBGGRR.
const BASIC = [
  0x000000, 0x0000cd, 0x00cd00, 0x00cdcd, 0xee0000, 0xcd00cd, 0xcdcd00, 0xe5e5e5, 0x7f7f7f, 0x0000ff, 0x00ff00,
  0x00ffff, 0xff5c5c, 0xff00ff, 0xffff00, 0xffffff,
];
const CUBE = 16;
const GRAYS = 232;

/** The sRGB of each of the 256 colors: the basic ones, a cube of 6 levels a side, and 24 grays. */
const PALETTE = new Int32Array(256).map((_, index) => {
  if (index < CUBE) return BASIC[index];
  if (index >= GRAYS) return 0x010101 * (8 + 10 * (index - GRAYS));
  const level = (stride: number): number => [0, 95, 135, 175, 215, 255][Math.floor((index - CUBE) / stride) % 6];
  return packColor(level(36), level(6), level(1));
});

export const srgbOf = (color: CellColor): CellColor => (color >= INDEXED ? PALETTE[color - INDEXED] : color);

/** The nearest of the palette's 24 grays. */
export function nearestGray(color: CellColor): CellColor {
  const mean = (redOf(color) + greenOf(color) + blueOf(color)) / 3;
  return INDEXED + GRAYS + clamp(Math.round((mean - 8) / 10), 0, 23);
}

const mixers: Partial<Record<ColorDepth, Mixer>> = {};

function mixerFor(depth: '256' | '16'): Mixer {
  mixers[depth] ??= depth === '16' ? new Mixer(PALETTE.subarray(0, CUBE), 0) : new Mixer(PALETTE, CUBE);
  return mixers[depth];
}

/** The best single color of a depth, for text. */
export const nearestColor = (color: CellColor, depth: Exclude<ColorDepth, 'none'>): CellColor =>
  depth === 'truecolor' ? color : mixerFor(depth).pick(color, 0.5);

const BLACK = INDEXED;
const DARK_GRAY = INDEXED + 8;

/** Turns the sRGB colors of cells into those of a smaller depth, with an ordered dither. */
export function reduceColors(
  { columns, rows, data }: Cells,
  glyphs: GlyphSet,
  depth: ColorDepth,
  isOnLight: boolean,
): void {
  // Without color, a display of thin glyphs has drawn them in ink already.
  if (depth === 'truecolor' || (depth === 'none' && !glyphs.areBlocks)) return;
  const mixer = depth === 'none' ? undefined : mixerFor(depth);
  const reduce = (color: CellColor, threshold: number): CellColor => {
    if (color < 0) return color;
    if (!mixer) return lightnessOf(color) > threshold !== isOnLight ? INK : CLEAR;
    if (glyphs.areBlocks) return mixer.pick(color, threshold);
    // Thin glyphs cannot mix their colors, and black ones would vanish.
    const nearest = mixer.pick(color, 0.5);
    return nearest === BLACK && !isOnLight ? DARK_GRAY : nearest;
  };
  for (let row = 0, at = 0; row < rows; row++) {
    for (let column = 0; column < columns; column++, at += CELL) {
      if ((data[at + FOREGROUND] & data[at + BACKGROUND]) < 0) continue;
      data[at + FOREGROUND] = reduce(data[at + FOREGROUND], ditherThreshold(column, 2 * row));
      data[at + BACKGROUND] = reduce(data[at + BACKGROUND], ditherThreshold(column, 2 * row + 1));
    }
  }
}
