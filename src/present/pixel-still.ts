import type { Image } from '../image/image.ts';
import type { ImagePlacement, PixelDisplay } from './displays.ts';
import { clearUnder } from './pixel-screen.ts';
import { gapsBetween, type LabelSpan } from './spans.ts';
import { encodeStrips } from './strips.ts';

const move = (count: number, direction: string): string => (count ? `\x1b[${count}${direction}` : '');

/** The codes that print a picture of real pixels and its labels, and leave the cursor below them. */
export function pixelStill(
  display: PixelDisplay,
  image: Image,
  placement: ImagePlacement,
  spans: readonly LabelSpan[],
): string {
  const { columns, rows } = placement;
  const cleared = clearUnder(image, spans, image.width / columns, image.height / rows);
  const strips = encodeStrips(display, cleared, placement);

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
