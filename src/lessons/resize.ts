import { createImage, type Image } from '../image/image.ts';

/** Each pixel becomes a square of `factor` a side, as far as the new size holds them. */
export function enlarged(source: Image, factor: number, width: number, height: number): Image {
  const target = createImage(width, height);
  const [from, to] = [source, target].map(({ data }) => new Uint32Array(data.buffer, data.byteOffset, data.length / 4));
  for (let y = 0; y < height; y++) {
    const start = Math.floor(y / factor) * source.width;
    for (let x = 0; x < width; x++) to[y * width + x] = from[start + Math.floor(x / factor)];
  }
  return target;
}
