import { greater, lesser } from '../../math/scalar.ts';
import { CLEAR, FULL_LIGHTNESS, INK, wholeLightnessOf } from '../cell-color.ts';
import { setCell } from '../cells.ts';
import type { CellDisplay } from '../displays.ts';
import { CellPixels, strengthen } from './cell-pixels.ts';

/** For even surfaces, from the least ink to the most. */
const RAMP = '.:-=+*#%@';

/** For edges: how much of each of a cell's eight pixels a glyph seems to fill, from 0 to 9, top row first. */
const OUTLINES = [
  ['`', '90 00 00 00'],
  ["'", '09 03 00 00'],
  ['"', '99 44 00 00'],
  ['^', '66 88 00 00'],
  ['.', '00 00 00 09'],
  [',', '00 00 30 90'],
  ['_', '00 00 00 99'],
  ['-', '00 77 22 00'],
  ['-', '00 22 77 00'],
  ['=', '00 99 99 00'],
  ['o', '00 22 99 99'],
  ['/', '09 27 72 90'],
  ['\\', '90 72 27 09'],
  ['|', '90 90 90 90'],
  ['|', '09 09 09 09'],
  ['(', '09 90 90 09'],
  [')', '90 09 09 90'],
  ['<', '02 59 59 02'],
  ['>', '20 95 95 20'],
  ['L', '70 90 90 99'],
  ['J', '07 09 09 99'],
  ['b', '50 93 99 99'],
  ['d', '05 39 99 99'],
  ['F', '99 96 90 50'],
  ['7', '99 69 09 05'],
  ['P', '99 99 96 60'],
  ['Y', '99 99 69 06'],
  ['*', '99 99 33 00'],
];
const ALL = 0xff;
/** A step in lightness, within one cell, that is an edge and not shading. */
const EDGE_CONTRAST = 0.35;

const patch = new CellPixels(4);
const inks = new Int32Array(8);
const outlineOfMask = new Uint8Array(256);

function nearestOutline(mask: number): number {
  const errors = OUTLINES.map(([, fill]) =>
    [...fill.replaceAll(' ', '')].reduce((sum, digit, i) => sum + (Number(digit) - 9 * ((mask >> i) & 1)) ** 2, 0),
  );
  return RAMP.length + errors.indexOf(Math.min(...errors));
}

function outlineOf(mask: number): number {
  outlineOfMask[mask] ||= nearestOutline(mask);
  return outlineOfMask[mask];
}

function surfaceShape(isOnLight: boolean): number {
  const { colors } = patch;
  let low = FULL_LIGHTNESS;
  let high = 0;
  let sum = 0;
  for (let i = 0; i < 8; i++) {
    const lightness = wholeLightnessOf(colors[i]);
    inks[i] = isOnLight ? FULL_LIGHTNESS - lightness : lightness;
    low = lesser(low, inks[i]);
    high = greater(high, inks[i]);
    sum += inks[i];
  }
  if (high - low < EDGE_CONTRAST * FULL_LIGHTNESS) return ((sum * RAMP.length) / (8 * FULL_LIGHTNESS + 1)) | 0;
  let mask = 0;
  for (let i = 0; i < 8; i++) mask |= +(2 * inks[i] > low + high) << i;
  return outlineOf(mask);
}

/** Glyphs chosen by shape along outlines and sharp edges, and by lightness elsewhere. */
export const ascii: CellDisplay = {
  glyphs: { characters: [...RAMP, ...OUTLINES.map(([character]) => character)], areBlocks: false },

  fit(pixels, cells, columns, rows, colors) {
    patch.visit(pixels, cells, columns, rows, (at) => {
      const shape = patch.drawn === ALL ? surfaceShape(pixels.isOnLight) : outlineOf(patch.drawn);
      setCell(
        cells.data,
        at,
        shape,
        colors === 'none' ? INK : strengthen(patch.mean(patch.drawn), pixels.isOnLight),
        CLEAR,
      );
    });
  },
};
