import { mix } from '../math/scalar.ts';
import { LINEAR_OF_BYTE, linearToByte, type Rgb } from './color.ts';
import type { Image } from './image.ts';

/** Copies `source` into `target`, alpha included, with its top left corner at a whole pixel. What falls outside is lost. */
export function paste(target: Image, source: Image, left: number, top: number): void {
  const [from, to] = [Math.max(0, -left), Math.min(source.width, target.width - left)];
  if (from >= to) return;
  for (let y = Math.max(0, -top); y < Math.min(source.height, target.height - top); y++) {
    const row = source.data.subarray((y * source.width + from) * 4, (y * source.width + to) * 4);
    target.data.set(row, ((top + y) * target.width + left + from) * 4);
  }
}

/** A copy of the rows from `top` up to `bottom`. */
export const rowsOf = ({ width, data }: Image, top: number, bottom: number): Image => ({
  width,
  height: bottom - top,
  data: data.slice(top * width * 4, bottom * width * 4),
});

/** Lays a color over the share of a pixel that it covers. `at` is the pixel's first byte. */
export function blendPixel(data: Uint8Array, at: number, color: Rgb, share: number): void {
  const alpha = mix(data[at + 3] / 255, 1, share);
  for (let k = 0; k < 3; k++) data[at + k] = linearToByte(mix(LINEAR_OF_BYTE[data[at + k]], color[k], share / alpha));
  data[at + 3] = Math.round(alpha * 255);
}
