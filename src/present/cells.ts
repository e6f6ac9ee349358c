import { type CellColor, CLEAR } from './cell-color.ts';

/** The characters of one display. A cell's shape is a place in this list. */
export interface GlyphSet {
  readonly characters: readonly string[];
  /**
   * Whether a shape's bits are the parts of the cell that take the foreground, in reading order. Then the
   * opposite shape with the colors swapped looks the same, and sometimes needs fewer codes.
   */
  readonly areBlocks: boolean;
}

// A cell is three integers: | shape | foreground | background |. With two equal colors it is flat, whatever its shape.
export const FOREGROUND = 1;
export const BACKGROUND = 2;
export const CELL = 3;

/** The shape of a cell that lies under a label. */
export const COVERED = -1;

export interface Cells {
  readonly columns: number;
  readonly rows: number;
  readonly data: Int32Array;
}

export function setCell(
  data: Int32Array,
  at: number,
  shape: number,
  foreground: CellColor,
  background: CellColor,
): void {
  data[at] = shape;
  data[at + FOREGROUND] = foreground;
  data[at + BACKGROUND] = background;
}

export const isBlankCell = (data: Int32Array, at: number): boolean =>
  data[at + FOREGROUND] === CLEAR && data[at + BACKGROUND] === CLEAR;

/** Blank cells. */
export function createCells(columns: number, rows: number): Cells {
  const data = new Int32Array(columns * rows * CELL).fill(CLEAR);
  for (let at = 0; at < data.length; at += CELL) data[at] = 0;
  return { columns, rows, data };
}
