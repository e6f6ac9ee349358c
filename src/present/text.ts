import type { Rgb } from '../image/color.ts';
import type { Image } from '../image/image.ts';
import type { ColorDepth } from './capabilities.ts';
import { type CellColor, CLEAR, INK } from './cell-color.ts';
import { CellWriter, MAX_CELL_BYTES } from './cell-writer.ts';
import { BACKGROUND, CELL, type Cells, COVERED, createCells, FOREGROUND, isBlankCell } from './cells.ts';
import { type DisplayName, type ImageRoute, loadDisplay } from './displays.ts';
import { fitCells } from './fit.ts';
import type { Label } from './label.ts';
import { cover, type LabelSpan, layOutLabels } from './spans.ts';

interface TextOptions {
  readonly display: DisplayName;
  readonly colors: ColorDepth;
  readonly columns: number;
  readonly rows: number;
  /** What partly transparent pixels blend into. Without it they are drawn to suit both dark and light. */
  readonly terminalBackground?: Rgb;
  readonly labels?: readonly Label[];
  /** Keeps the blanks at the end of each line. */
  readonly pad?: boolean;
  readonly route?: ImageRoute;
}

/** An image of the size that `pixelGrid` gives, as `rows` lines that each end in a newline. */
export async function imageToText(image: Image, options: TextOptions): Promise<string> {
  const { colors, columns, rows, terminalBackground: background } = options;
  // Text without color holds no codes at all.
  const labels = (options.labels ?? []).map((label) =>
    colors === 'none' ? { column: label.column, row: label.row, text: label.text } : label,
  );
  const spans = layOutLabels(labels, columns, rows, colors);
  const display = await loadDisplay(options.display, options.route);
  if ('encode' in display)
    return (await import('./pixel-still.ts')).pixelStill(display, image, { columns, rows, background }, spans);

  const cells = createCells(columns, rows);
  fitCells({ image, colors, columns, rows }, display, background, cells);
  cover(cells, spans);
  const out = new CellWriter(display.glyphs, { splitsColors: true });
  for (let row = 0; row < rows; row++) writeLine(out, cells, row, spans, options.pad);
  return out.bytes.toString();
}

function writeLine(
  out: CellWriter,
  { columns, data }: Cells,
  row: number,
  spans: readonly LabelSpan[],
  pad = false,
): void {
  const needs = (at: number, color: CellColor): boolean =>
    data[at + FOREGROUND] === color || data[at + BACKGROUND] === color;
  const start = row * columns * CELL;
  let end = start + columns * CELL;
  while (!pad && end > start && data[end - CELL] !== COVERED && isBlankCell(data, end - CELL)) end -= CELL;
  for (let at = start, column = 0; at < end; at += CELL, column++) {
    out.reserve(MAX_CELL_BYTES);
    if (data[at] !== COVERED) {
      // The file manager lf knows the reset, but not the codes that restore one of the terminal's own colors.
      if ((needs(at, CLEAR) && out.background !== CLEAR) || (needs(at, INK) && out.foreground !== INK)) out.reset();
      out.draw(data[at], data[at + FOREGROUND], data[at + BACKGROUND]);
      continue;
    }
    out.reset();
    out.text(spans.find((span) => span.row === row && span.column === column)?.codes ?? '');
  }
  out.reset();
  out.text('\n');
}
