import { blueOf, type CellColor, CLEAR, greenOf, packColor, redOf } from '../cell-color.ts';
import { CELL, type Cells, setCell } from '../cells.ts';
import type { Pixels } from '../pixels.ts';

/** The pixels of one cell, two across, in reading order. A mask has a bit for each. */
export class CellPixels {
  readonly colors: Int32Array;
  /** The mask of those that are not clear. */
  drawn = 0;
  column = 0;
  row = 0;

  constructor(down: number) {
    this.colors = new Int32Array(2 * down);
  }

  /** Blanks the empty cells, and calls `fitCell` for each of the others while this object holds its pixels. */
  visit(pixels: Pixels, cells: Cells, columns: number, rows: number, fitCell: (at: number) => void): void {
    for (let row = 0; row < rows; row++) {
      this.row = row;
      this.visitRow(pixels, cells, columns, fitCell);
    }
  }

  private visitRow(
    pixels: Pixels,
    { data, columns: stride }: Cells,
    columns: number,
    fitCell: (at: number) => void,
  ): void {
    const { colors } = this;
    const { words, width } = pixels;
    const down = colors.length >> 1;
    // Cells with fewer than four rows of pixels read their last one again.
    const [third, fourth] = [Math.min(2, down - 1) * width, (down - 1) * width];
    for (
      let column = 0, corner = this.row * down * width, at = this.row * stride * CELL;
      column < columns;
      column++, corner += 2, at += CELL
    ) {
      const upper = words[corner] | words[corner + 1] | words[corner + width] | words[corner + width + 1];
      const lower =
        words[corner + third] | words[corner + third + 1] | words[corner + fourth] | words[corner + fourth + 1];
      this.column = column;
      this.drawn = (upper | lower) === 0 ? 0 : this.read(pixels, corner);
      if (this.drawn === 0) setCell(data, at, 0, CLEAR, CLEAR);
      else fitCell(at);
    }
  }

  /** Gives the mask of the pixels that are not clear. */
  private read(pixels: Pixels, corner: number): number {
    const { colors } = this;
    let drawn = 0;
    for (let i = 0, left = corner; i < colors.length; i += 2, left += pixels.width) {
      colors[i] = pixels.shapedAt(left);
      colors[i + 1] = pixels.shapedAt(left + 1);
      drawn |= (+(colors[i] !== CLEAR) | (+(colors[i + 1] !== CLEAR) << 1)) << i;
    }
    return drawn;
  }

  /** The color nearest to all the pixels of a mask. */
  mean(mask: number): CellColor {
    const { colors } = this;
    let red = 0;
    let green = 0;
    let blue = 0;
    let count = 0;
    for (let i = 0; i < colors.length; i++) {
      const isIn = (mask >> i) & 1;
      const color = colors[i] & -isIn;
      red += redOf(color);
      green += greenOf(color);
      blue += blueOf(color);
      count += isIn;
    }
    return packColor(red / count + 0.5, green / count + 0.5, blue / count + 0.5);
  }
}

/** Moves a color away from the background's. Thin glyphs show little color, and their density gives the shade. */
export function strengthen(color: CellColor, isOnLight: boolean): CellColor {
  const red = redOf(color);
  const green = greenOf(color);
  const blue = blueOf(color);
  const gain = isOnLight ? 0.6 : Math.sqrt(255 / Math.max(red, green, blue, 1));
  return packColor(red * gain, green * gain, blue * gain);
}
