import type { Image } from '../image/image.ts';
import type { ImagePlacement, PixelDisplay } from './displays.ts';

/** tmux and iTerm2 drop a sequence from 1 MiB on. */
export const LONGEST_SEQUENCE = 1_000_000;

/** The codes for some rows of an image, and the first of them. */
interface Strip {
  readonly row: number;
  readonly codes: string;
}

/** One strip, unless that is too long for the display. */
export function encodeStrips(display: PixelDisplay, image: Image, placement: ImagePlacement, row = 0): Strip[] {
  const codes = display.encode(image, placement);
  const { rows, live } = placement;
  // A coarse image's pixels line up with the cells only every few rows.
  const step = live?.scale ?? 1;
  const load = codes.length / (display.maxLength ?? Infinity);
  if (load <= 1 || rows <= step) return [{ row, codes }];

  // The model is not spread evenly, so there is room to spare.
  const stripRows = step * Math.max(Math.floor(rows / step / (1.5 * load)), 1);
  const { width, height, data } = image;
  const strips: Strip[] = [];
  for (let top = 0; top < rows; top += stripRows) {
    const bottom = Math.min(top + stripRows, rows);
    const [from, to] = [top, bottom].map((edge) => Math.ceil((edge * height) / rows));
    const part = { width, height: to - from, data: data.subarray(4 * width * from, 4 * width * to) };
    const place = { ...placement, rows: bottom - top, continuesBelow: placement.continuesBelow || bottom < rows };
    if (to > from) strips.push(...encodeStrips(display, part, place, row + top));
  }
  return strips;
}
