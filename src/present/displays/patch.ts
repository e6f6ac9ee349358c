import { blueOf, type CellColor, CLEAR, greenOf, packColor, redOf } from '../cell-color.ts';
import { CELL, type Cells, setCell } from '../cells.ts';
import type { Pixels } from '../pixels.ts';

/** The pixels of one cell, two across, in reading order. A mask has a bit for each. */
export class Patch {
  readonly colors: Int32Array;
  /** The mask of those that are not clear. */
  drawn = 0;
  column = 0;
  row = 0;

  constructor(down: number) {
    this.colors = new Int32Array(2 * down);
  }

  /** Blanks the empty cells, and has `fitCell` fill each other one while this patch holds its pixels. */
  visit(pixels: Pixels, cells: Cells, columns: number, rows: number, fitCell: (at: number) => void): void {
    const { colors } = this;
    const { width } = pixels;
    for (let row = 0; row < rows; row++) {
      for (let column = 0; column < columns; column++) {
        const corner = row * (colors.length >> 1) * width + 2 * column;
        let drawn = 0;
        for (let i = 0; i < colors.length; i++) {
          colors[i] = pixels.shapedAt(corner + (i >> 1) * width + (i & 1));
          if (colors[i] !== CLEAR) drawn |= 1 << i;
        }
        this.drawn = drawn;
        this.column = column;
        this.row = row;
        const at = (row * cells.columns + column) * CELL;
        if (drawn === 0) setCell(cells.data, at, 0, CLEAR, CLEAR);
        else fitCell(at);
      }
    }
  }

  /** The color nearest to all the pixels of a mask. */
  mean(mask: number): CellColor {
    const { colors } = this;
    let red = 0;
    let green = 0;
    let blue = 0;
    let count = 0;
    for (let i = 0; i < colors.length; i++) {
      if (!((mask >> i) & 1)) continue;
      red += redOf(colors[i]);
      green += greenOf(colors[i]);
      blue += blueOf(colors[i]);
      count++;
    }
    return packColor(red / count + 0.5, green / count + 0.5, blue / count + 0.5);
  }
}

/** Thin glyphs show little of their color and already show shade by density, so it moves away from the background. */
export function strengthen(color: CellColor, isOnLight: boolean): CellColor {
  const red = redOf(color);
  const green = greenOf(color);
  const blue = blueOf(color);
  const gain = isOnLight ? 0.6 : Math.sqrt(255 / Math.max(red, green, blue, 1));
  return packColor(red * gain, green * gain, blue * gain);
}
