import type { Rgb } from '../../image/color.ts';
import type { Matrix } from '../../math/matrix.ts';
import { type Line, lineWidth, type Span } from '../../present/text-layout.ts';
import { aligned, digits, rounded, tinted } from './formula.ts';
import { AMBER, BLUE, GREEN, RED } from './marks.ts';

/** The columns of a matrix are the x, y and z axes and the origin, and have their colors. */
export const COLUMN_COLORS: readonly Rgb[] = [RED, GREEN, BLUE, AMBER];

/** As shown. Multiply these, and the product passes a calculator. */
export const roundedMatrix = (matrix: Matrix, decimals = 2): Matrix => matrix.map((value) => rounded(value, decimals));

/** Rows in brackets. Each column is as wide as its widest entry, and no narrower than `least`. */
export function bracketed(rows: readonly (readonly Span[])[], least = 5): Line[] {
  const widths = rows[0].map((_, k) => Math.max(least, ...rows.map((row) => row[k][0].length)));
  return rows.map((row) => [['['], ...row.map((entry, k) => aligned(entry, widths[k] + (k > 0 ? 1 : 0))), [' ]']]);
}

/** Four rows of four or, with a size of 3, without the translation. */
export function matrixLines(matrix: Matrix, size: 3 | 4 = 4, decimals = 2): Line[] {
  const entries = [...matrix, 0, 0, 0, 1];
  const rowAt = (row: number): Span[] =>
    COLUMN_COLORS.slice(0, size).map((color, k) => {
      const entry = digits(entries[4 * row + k], row < 3 ? decimals : 0);
      return row < 3 ? tinted(color, entry) : entry;
    });
  return bracketed(Array.from({ length: size }, (_, row) => rowAt(row)));
}

/** Blocks of lines side by side. Words between them stand in the second row. */
export function sideBySide(...parts: (string | readonly Line[])[]): Line[] {
  const blocks = parts.map((part): readonly Line[] => (typeof part === 'string' ? [[], [[part]]] : part));
  const widths = blocks.map((block) => Math.max(...block.map(lineWidth)));
  return Array.from({ length: Math.max(...blocks.map(({ length }) => length)) }, (_, row) =>
    blocks.flatMap(({ [row]: line = [] }, k): Line => [...line, [' '.repeat(widths[k] - lineWidth(line))]]),
  );
}
