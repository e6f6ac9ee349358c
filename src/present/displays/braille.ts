import { ditherThreshold } from '../../image/dither.ts';
import { CLEAR, INK, lightnessOf } from '../cell-color.ts';
import { setCell } from '../cells.ts';
import type { CellDisplay } from '../displays.ts';
import { CellPixels, strengthen } from './cell-pixels.ts';

/** Braille's bit for each pixel, in reading order. */
const DOTS = [0x01, 0x08, 0x02, 0x10, 0x04, 0x20, 0x40, 0x80];
const ALL = 0xff;

const patch = new CellPixels(4);

/** The dots of a filled cell, as dense as the surface is far from the background's lightness. */
function stipple(isOnLight: boolean, gain: number): number {
  let mask = 0;
  for (let i = 0; i < DOTS.length; i++) {
    const lightness = lightnessOf(patch.colors[i]);
    const threshold = ditherThreshold(2 * patch.column + (i & 1), i >> 1);
    mask |= +(gain * (isOnLight ? 1 - lightness : lightness) > threshold) << i;
  }
  return mask;
}

/** Eight dots to a cell, in one color. Lines and outlines keep every dot. */
export const braille: CellDisplay = {
  glyphs: {
    characters: Array.from({ length: 256 }, (_, mask) =>
      String.fromCharCode(DOTS.reduce((code, dot, i) => code + ((mask >> i) & 1) * dot, 0x2800)),
    ),
    areBlocks: false,
  },

  fit(pixels, cells, columns, rows, colors) {
    // Where color carries the shading, dots thin out less.
    const gain = colors === 'none' ? 1 : 1.3;
    patch.visit(pixels, cells, columns, rows, (at) => {
      const shape = patch.drawn === ALL ? stipple(pixels.isOnLight, gain) : patch.drawn;
      const color = shape === 0 ? CLEAR : colors === 'none' ? INK : strengthen(patch.mean(shape), pixels.isOnLight);
      setCell(cells.data, at, shape, color, CLEAR);
    });
  },
};
