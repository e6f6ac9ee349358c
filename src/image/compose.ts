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
