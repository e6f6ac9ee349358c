import { LINEAR_OF_BYTE, linearToByte } from '../image/color.ts';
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

/** Each pixel is the mean light of the area that it covers in an opaque image. */
export function shrunk(source: Image, width: number, height: number): Image {
  const target = createImage(width, height);
  const [across, down] = [source.width / width, source.height / height];
  const overlap = (cell: number, start: number, length: number): number =>
    Math.min(cell + 1, start + length) - Math.max(cell, start);
  const shrinkRow = (row: number): void => {
    for (let column = 0; column < width; column++) {
      let red = 0;
      let green = 0;
      let blue = 0;
      for (let y = Math.floor(row * down); y < Math.min((row + 1) * down, source.height); y++) {
        for (let x = Math.floor(column * across); x < Math.min((column + 1) * across, source.width); x++) {
          const share = (overlap(x, column * across, across) * overlap(y, row * down, down)) / (across * down);
          const from = (y * source.width + x) * 4;
          red += share * LINEAR_OF_BYTE[source.data[from]];
          green += share * LINEAR_OF_BYTE[source.data[from + 1]];
          blue += share * LINEAR_OF_BYTE[source.data[from + 2]];
        }
      }
      const to = (row * width + column) * 4;
      target.data[to] = linearToByte(red);
      target.data[to + 1] = linearToByte(green);
      target.data[to + 2] = linearToByte(blue);
      target.data[to + 3] = 255;
    }
  };
  for (let row = 0; row < height; row++) shrinkRow(row);
  return target;
}
