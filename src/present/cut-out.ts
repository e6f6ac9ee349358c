// What is done to a picture before it goes out as real pixels.
import type { Rgb } from '../image/color.ts';
import { createImage, type Image } from '../image/image.ts';
import { clamp } from '../math/scalar.ts';
import { CLEAR, toCellColor } from './cell-color.ts';
import type { CellSize } from './displays.ts';
import { Pixels } from './pixels.ts';
import type { LabelSpan } from './spans.ts';
import type { Area } from './text-layout.ts';

/** An image, and the cells that it lies on. A cell's size is in the image's pixels. */
export interface PlacedImage {
  readonly image: Image;
  readonly area: Area;
  readonly cell: CellSize;
}

/** A copy of the part that lies on `part`, whose top left corner must be a pixel's too. */
export function cropped({ image, area, cell }: PlacedImage, part: Area): PlacedImage {
  const [left, top] = [(part.column - area.column) * cell.width, (part.row - area.row) * cell.height].map(Math.round);
  const copy = createImage(
    Math.min(Math.round(part.columns * cell.width), image.width - left),
    Math.min(Math.round(part.rows * cell.height), image.height - top),
  );
  const stride = 4 * copy.width;
  for (let y = 0; y < copy.height; y++) {
    const from = 4 * ((top + y) * image.width + left);
    copy.data.set(image.data.subarray(from, from + stride), y * stride);
  }
  return { image: copy, area: part, cell };
}

/** The box around all pixels that are not blank. Its right and bottom lie just outside it. */
function drawnBounds(image: Image): { left: number; right: number; top: number; bottom: number } {
  const { width, height, data } = image;
  const { words } = new Pixels(image, undefined);
  // Most rows add nothing to the box, and comparing memory shows that sooner than a loop does.
  const blankRow = Buffer.alloc(4 * width);
  const isBlank = (start: number, count: number): boolean =>
    blankRow.compare(data, 4 * start, 4 * (start + count), 0, 4 * count) === 0;
  let [left, right, top, bottom] = [width, 0, height, 0];
  for (let y = 0, start = 0; y < height; y++, start += width) {
    if (isBlank(start, width)) continue;
    top = Math.min(top, y);
    bottom = y + 1;
    if (!isBlank(start, left)) for (left = 0; words[start + left] === 0; ) left++;
    if (!isBlank(start + right, width - right)) for (right = width; words[start + right - 1] === 0; ) right--;
  }
  return { left, right, top, bottom };
}

/** The cells that hold all that is drawn and a pixel around it, in whole blocks of `step` cells each way. */
export function drawnArea({ image, area, cell }: PlacedImage, step: number): Area {
  const { left, right, top, bottom } = drawnBounds(image);
  const blocks = (from: number, to: number, size: number, count: number): [first: number, count: number] => {
    const first = from < to ? step * Math.floor(Math.max(from - 1, 0) / (size * step)) : 0;
    return [first, Math.min(step * Math.ceil((to + 1) / (size * step)), count) - first];
  };
  const [column, columns] = blocks(left, right, cell.width, area.columns);
  const [row, rows] = blocks(top, bottom, cell.height, area.rows);
  return { column: area.column + column, row: area.row + row, columns, rows };
}

/** Makes the image transparent under the spans, in place. */
export function cutHoles({ image, area, cell }: PlacedImage, spans: readonly LabelSpan[]): void {
  for (const span of spans) {
    const [column, row] = [span.column - area.column, span.row - area.row];
    if (row < 0) continue;
    const from = clamp(Math.floor(column * cell.width), 0, image.width);
    const to = clamp(Math.ceil((column + span.width) * cell.width), 0, image.width);
    for (let y = Math.floor(row * cell.height); y < (row + 1) * cell.height; y++) {
      image.data.fill(0, (y * image.width + from) * 4, (y * image.width + to) * 4);
    }
  }
}

/** Turns `last` into `image`, but with the background's color where only `last` had drawn. */
export function paintOut(last: Image, image: Image, background: Rgb): void {
  const pixels = new Pixels(image, background);
  const { words } = pixels;
  const target = new Pixels(last, undefined).words;
  const paint = toCellColor(background) | (255 << 24);
  for (let i = 0; i < words.length; i++) {
    if ((target[i] | words[i]) === 0) continue;
    target[i] = target[i] !== 0 && pixels.colorAt(i) === CLEAR ? paint : words[i];
  }
}
