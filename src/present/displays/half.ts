import { CLEAR } from '../cell-color.ts';
import { CELL, setCell } from '../cells.ts';
import type { CellDisplay } from '../displays.ts';

const TOP = 0b01;

/** Two pixels to a cell, one above the other, each in its own color. */
export const half: CellDisplay = {
  glyphs: { characters: [' ', '▀', '▄', '█'], areBlocks: true },

  fit(pixels, cells, columns, rows) {
    const { data } = cells;
    const { width, words } = pixels;
    for (let row = 0; row < rows; row++) {
      let at = row * cells.columns * CELL;
      for (let pixel = 2 * row * width, end = pixel + columns; pixel < end; pixel++, at += CELL) {
        if ((words[pixel] | words[pixel + width]) === 0) {
          setCell(data, at, 0, CLEAR, CLEAR);
          continue;
        }
        const top = pixels.colorAt(pixel);
        const bottom = pixels.colorAt(pixel + width);
        setCell(data, at, top === CLEAR && bottom === CLEAR ? 0 : TOP, top, bottom);
      }
    }
  },
};
