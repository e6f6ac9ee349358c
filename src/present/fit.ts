import type { Rgb } from '../image/color.ts';
import type { Image } from '../image/image.ts';
import type { ColorDepth } from './capabilities.ts';
import type { Cells } from './cells.ts';
import type { CellDisplay } from './displays.ts';
import { reduceColors } from './palette.ts';
import { Pixels } from './pixels.ts';

export interface CellImage {
  readonly image: Image;
  readonly colors: ColorDepth;
  /** The cells that the image spans, from the top left. */
  readonly columns: number;
  readonly rows: number;
}

/** Turns a picture into cells, as far as they reach. */
export function fitCells(picture: CellImage, display: CellDisplay, background: Rgb | undefined, cells: Cells): void {
  const { image, colors, columns, rows } = picture;
  // With few colors, a blend into the background would come out as a speckled rim.
  const pixels = new Pixels(image, background, colors === 'truecolor');
  display.fit(pixels, cells, Math.min(columns, cells.columns), Math.min(rows, cells.rows), colors);
  reduceColors(cells, display.glyphs, colors, pixels.isOnLight);
}
