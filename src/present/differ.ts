import { type CellColor, INK } from './cell-color.ts';
import { type CellWriter, MAX_CELL_BYTES } from './cell-writer.ts';
import { BACKGROUND, CELL, type Cells, COVERED, FOREGROUND, setCell } from './cells.ts';

const isFlat = (shown: Int32Array, at: number, color: CellColor): boolean =>
  shown[at + FOREGROUND] === color && shown[at + BACKGROUND] === color && shown[at] !== COVERED;

/** Moves to a cell. Over a short gap of cells in the current background color, spaces are shorter than a code. */
function moveToCell(out: CellWriter, shown: Int32Array, at: number, column: number, row: number): void {
  const gap = column - out.column;
  if (row === out.row && gap > 0 && gap <= 3) {
    const color = out.background;
    let from = at - gap * CELL;
    while (from < at && isFlat(shown, from, color)) from += CELL;
    if (from === at) for (let i = 0; i < gap; i++) out.draw(0, color, color);
  }
  out.moveTo(column, row);
}

/** Some glyphs overhang their cell. So a flat cell's neighbors of the same color are redrawn too, to erase slivers. */
function writeFlat(out: CellWriter, shown: Int32Array, at: number, column: number, row: number, columns: number): void {
  const color = shown[at + BACKGROUND];
  const first = column > 0 && isFlat(shown, at - CELL, color) ? column - 1 : column;
  const last = column + 1 < columns && isFlat(shown, at + CELL, color) ? column + 1 : column;
  if (row !== out.row || out.column < first || out.column > column) out.moveTo(first, row);
  while (out.column <= last) out.draw(0, color, color);
}

/** Writes the cell that `shown` now has at `at`. */
export function writeCell(
  out: CellWriter,
  shown: Int32Array,
  at: number,
  column: number,
  row: number,
  columns: number,
): void {
  const foreground = shown[at + FOREGROUND];
  const background = shown[at + BACKGROUND];
  if (foreground === background && foreground !== INK) {
    writeFlat(out, shown, at, column, row, columns);
    return;
  }
  if (column !== out.column || row !== out.row) moveToCell(out, shown, at, column, row);
  out.draw(shown[at], foreground, background);
}

/**
 * Writes the cells that differ from those shown, and notes them in `shown`.
 * Returns false if it stopped early, at the end of the row where the output passed `maxLength` bytes.
 */
export function drawExactly(
  out: CellWriter,
  { columns, rows, data }: Cells,
  shown: Int32Array,
  maxLength: number,
): boolean {
  for (let row = 0, at = 0; row < rows; row++) {
    if (out.length > maxLength) return false;
    out.reserve(columns * MAX_CELL_BYTES);
    for (let column = 0; column < columns; column++, at += CELL) {
      const shape = data[at];
      const foreground = data[at + FOREGROUND];
      const background = data[at + BACKGROUND];
      if (foreground === shown[at + FOREGROUND] && background === shown[at + BACKGROUND] && shape === shown[at])
        continue;
      setCell(shown, at, shape, foreground, background);
      if (shape !== COVERED) writeCell(out, shown, at, column, row, columns);
    }
  }
  return true;
}
