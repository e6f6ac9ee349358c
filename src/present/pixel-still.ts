import type { Rgb } from '../image/color.ts';
import type { Image } from '../image/image.ts';
import type { ColorDepth } from './capabilities.ts';
import { type DisplayName, type ImageRoute, loadDisplay, type PixelDisplay } from './displays.ts';
import type { Label } from './label.ts';
import { clearUnder } from './pixel-screen.ts';
import { gapsBetween, layOutLabels } from './spans.ts';
import { encodeStrips } from './strips.ts';

const move = (count: number, direction: string): string => (count ? `\x1b[${count}${direction}` : '');

interface StillOptions {
  /** One of real pixels. */
  readonly display: DisplayName;
  readonly colors: ColorDepth;
  readonly columns: number;
  readonly rows: number;
  readonly terminalBackground?: Rgb;
  readonly labels?: readonly Label[];
  readonly route?: ImageRoute;
}

/** The codes that print a picture of real pixels and its labels, and leave the cursor below them. */
export async function pixelStill(image: Image, options: StillOptions): Promise<string> {
  const { colors, columns, rows, terminalBackground: background, labels = [] } = options;
  const display = (await loadDisplay(options.display, options.route)) as PixelDisplay;
  const spans = layOutLabels(labels, columns, rows, colors);
  const cleared = clearUnder(image, spans, image.width / columns, image.height / rows);
  const strips = encodeStrips(display, cleared, { columns, rows, background });

  const { placeholders } = display;
  if (placeholders) {
    const lineAt = (row: number): string => {
      const gaps = gapsBetween(spans, row, columns).map(({ column, width }) => ({
        column,
        codes: placeholders(column, row, width),
      }));
      const parts = [...gaps, ...spans.filter((span) => span.row === row)].sort((a, b) => a.column - b.column);
      return `${parts.map(({ codes }) => codes).join('')}\n`;
    };
    return strips[0].codes + Array.from({ length: rows }, (_, row) => lineAt(row)).join('');
  }
  if (strips.length === 1 && spans.length === 0 && !display.isFragile) return `${strips[0].codes}\n`;

  // The cursor has to move back, so room is made first and its corner saved.
  const pieces = strips.map((strip) => ({ ...strip, column: 0 }));
  const parts = display.isFragile ? [...spans, ...pieces] : [...pieces, ...spans];
  const placed = parts.map(({ column, row, codes }) => `\x1b8${move(row, 'B')}${move(column, 'C')}${codes}`);
  return `${'\n'.repeat(rows)}${move(rows, 'A')}\x1b7${placed.join('')}\x1b8${move(rows - 1, 'B')}\n`;
}
