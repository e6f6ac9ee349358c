import type { ColorDepth } from './capabilities.ts';
import { CLEAR, INK, toCellColor } from './cell-color.ts';
import { CellWriter, MAX_CELL_BYTES } from './cell-writer.ts';
import { CELL, type Cells, COVERED } from './cells.ts';
import { type Label, toColumns } from './label.ts';
import { nearestColor } from './palette.ts';

/** A visible stretch of a label. Spans never overlap. */
export interface LabelSpan {
  readonly column: number;
  readonly row: number;
  readonly width: number;
  /** Its text and style. The codes expect the terminal's own colors, and leave them set. */
  readonly codes: string;
}

interface Stretch {
  readonly label: Label;
  readonly column: number;
  readonly characters: string[];
}

/** The part from one screen column up to another. Half of a wide character becomes a space. */
function cut({ label, column, characters }: Stretch, from: number, to: number): Stretch[] {
  const start = Math.max(from - column, 0);
  const end = Math.min(to - column, characters.length);
  if (start >= end) return [];
  const kept = characters.slice(start, end);
  kept[0] ||= ' ';
  if (characters[end] === '') kept[kept.length - 1] = ' ';
  return [{ label, column: column + start, characters: kept }];
}

function styleOf({ color, background, bold, dim, inverse }: Label, depth: ColorDepth): string {
  // Without color, inverse text stands in for a background.
  const isInverse = inverse || (depth === 'none' && background);
  const style = `${bold ? '\x1b[1m' : ''}${dim ? '\x1b[2m' : ''}${isInverse ? '\x1b[7m' : ''}`;
  if (depth === 'none' || !(color || background)) return style;
  const out = new CellWriter({ characters: [], areBlocks: false }, { splitsColors: true });
  out.reserve(MAX_CELL_BYTES);
  out.setColors(
    color ? nearestColor(toCellColor(color), depth) : INK,
    background ? nearestColor(toCellColor(background), depth) : CLEAR,
  );
  return style + out.bytes.toString();
}

/** Clips labels to a screen. Later ones lie over earlier ones. */
export function layOutLabels(labels: readonly Label[], columns: number, rows: number, depth: ColorDepth): LabelSpan[] {
  const byRow = new Map<number, Stretch[]>();
  for (const label of labels) {
    const row = Math.round(label.row);
    if (!(row >= 0 && row < rows)) continue;
    const [added] = cut({ label, column: Math.round(label.column), characters: toColumns(label.text) }, 0, columns);
    if (!added?.characters.length) continue;
    const end = added.column + added.characters.length;
    const older = byRow.get(row) ?? [];
    const left = older.flatMap((stretch) => cut(stretch, 0, added.column));
    byRow.set(row, [...left, added, ...older.flatMap((stretch) => cut(stretch, end, columns))]);
  }
  return [...byRow].flatMap(([row, stretches]) =>
    stretches.map(({ label, column, characters }) => {
      const style = styleOf(label, depth);
      return { column, row, width: characters.length, codes: style + characters.join('') + (style && '\x1b[0m') };
    }),
  );
}

/** Gives the cells under the spans a shape, by default the one that keeps the picture off them. */
export function cover({ columns, data }: Cells, spans: readonly LabelSpan[], shape = COVERED): void {
  for (const { column, row, width } of spans) {
    for (let i = 0; i < width; i++) data[(row * columns + column + i) * CELL] = shape;
  }
}

/** The stretches of a row, as far as `columns`, that no span covers. */
export function gapsBetween(
  spans: readonly LabelSpan[],
  row: number,
  columns: number,
): { column: number; width: number }[] {
  const inRow = spans.filter((span) => span.row === row).sort((a, b) => a.column - b.column);
  const starts = [0, ...inRow.map(({ column, width }) => column + width)];
  return starts
    .map((column, i) => ({ column, width: Math.min(inRow[i]?.column ?? columns, columns) - column }))
    .filter(({ width }) => width > 0);
}
