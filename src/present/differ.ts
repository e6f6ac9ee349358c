import { BACKGROUND, CELL, type Cells, COVERED, FOREGROUND, setCell } from './cells.ts';
import { MAX_CELL_BYTES, type Pen } from './pen.ts';

/** Moves to a cell. Over a short gap of cells in the pen's background, spaces are shorter than a code. */
export function approach(pen: Pen, shown: Int32Array, at: number, column: number, row: number): void {
  const gap = column - pen.column;
  if (row === pen.row && gap > 0 && gap <= 3) {
    const color = pen.background;
    let from = at - gap * CELL;
    while (
      from < at &&
      shown[from] !== COVERED &&
      shown[from + FOREGROUND] === color &&
      shown[from + BACKGROUND] === color
    ) {
      from += CELL;
    }
    if (from === at) for (let i = 0; i < gap; i++) pen.draw(0, color, color);
  }
  pen.moveTo(column, row);
}

/**
 * Writes the cells that differ from those shown, and notes them in `shown`.
 * Returns false if it stopped early, at the end of the row where the pen passed `maxLength` bytes.
 */
export function drawExactly(pen: Pen, { columns, rows, data }: Cells, shown: Int32Array, maxLength: number): boolean {
  for (let row = 0, at = 0; row < rows; row++) {
    if (pen.length > maxLength) return false;
    pen.reserve(columns * MAX_CELL_BYTES);
    for (let column = 0; column < columns; column++, at += CELL) {
      const shape = data[at];
      const foreground = data[at + FOREGROUND];
      const background = data[at + BACKGROUND];
      if (foreground === shown[at + FOREGROUND] && background === shown[at + BACKGROUND] && shape === shown[at])
        continue;
      setCell(shown, at, shape, foreground, background);
      if (shape === COVERED) continue;
      if (column !== pen.column || row !== pen.row) approach(pen, shown, at, column, row);
      pen.draw(shape, foreground, background);
    }
  }
  return true;
}
