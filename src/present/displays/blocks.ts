import { greater, lesser } from '../../math/scalar.ts';
import { CLEAR } from '../cell-color.ts';
import { setCell } from '../cells.ts';
import type { CellDisplay } from '../displays.ts';
import { CellPixels } from './cell-pixels.ts';

/** The mask of the pixels on one side of the middle of the channel that varies most. It is 0 if none varies. */
function split(colors: Int32Array): number {
  let widest = 0;
  let channel = 0;
  let middle = 255;
  for (let shift = 0; shift < 24; shift += 8) {
    let low = 255;
    let high = 0;
    for (let i = 0; i < colors.length; i++) {
      const value = (colors[i] >> shift) & 255;
      low = lesser(low, value);
      high = greater(high, value);
    }
    if (high - low <= widest) continue;
    widest = high - low;
    channel = shift;
    middle = (low + high) >> 1;
  }
  let mask = 0;
  for (let i = 0; i < colors.length; i++) mask |= +(((colors[i] >> channel) & 255) > middle) << i;
  return mask;
}

/** A display that fits two colors to the pixels of each cell, `down` rows of two. */
function blocks(down: number, characters: string[]): CellDisplay {
  const patch = new CellPixels(down);
  const all = characters.length - 1;
  const top = (1 << (down & ~1)) - 1;
  return {
    glyphs: { characters, areBlocks: true },
    fit(pixels, cells, columns, rows) {
      patch.visit(pixels, cells, columns, rows, (at) => {
        if (patch.drawn !== all) return setCell(cells.data, at, patch.drawn, patch.mean(patch.drawn), CLEAR);
        // A flat cell gets two parts too, for dithering to use.
        const shape = split(patch.colors) || top;
        setCell(cells.data, at, shape, patch.mean(shape), patch.mean(shape ^ all));
      });
    },
  };
}

/** Unicode lists sextants and octants in the order of their masks, and leaves out the shapes that it had already. */
function inMaskOrder(count: number, firstCodePoint: number, older: Record<number, string>): string[] {
  let next = firstCodePoint;
  return Array.from({ length: count }, (_, mask) => older[mask] ?? String.fromCodePoint(next++));
}

const QUADRANTS = [...' ▘▝▀▖▌▞▛▗▚▐▜▄▙▟█'];

export const quadrant = (): CellDisplay => blocks(2, QUADRANTS);

export const sextant = (): CellDisplay => blocks(3, inMaskOrder(64, 0x1fb00, { 0: ' ', 21: '▌', 42: '▐', 63: '█' }));

export function octant(): CellDisplay {
  // kitty has the four lone corners only from 0.47 on, so those of the sextants stand in for them.
  const older: Record<number, string> = {
    1: '\u{1fb00}',
    2: '\u{1fb01}',
    3: '\u{1fb82}',
    20: '\u{1fbe6}',
    40: '\u{1fbe7}',
    63: '\u{1fb85}',
    64: '\u{1fb0f}',
    128: '\u{1fb1e}',
    192: '▂',
    252: '▆',
  };
  // Each row of a quadrant is two rows of an octant.
  for (const [mask, character] of QUADRANTS.entries()) older[(mask & 3) * 0x05 + (mask >> 2) * 0x50] = character;
  return blocks(4, inMaskOrder(256, 0x1cd00, older));
}
