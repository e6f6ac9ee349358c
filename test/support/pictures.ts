import { createImage } from '../../src/image/image.ts';

/** `paint(x, y)` gives a pixel's four bytes, or nothing for a transparent one. */
export function imageOf({ width, height }, paint) {
  const image = createImage(width, height);
  for (let y = 0; y < height; y++) {
    for (let x = 0; x < width; x++) image.data.set(paint(x, y) ?? [0, 0, 0, 0], (y * width + x) * 4);
  }
  return image;
}

/** A round ball with smooth colors and a hard edge. With `phase` it drifts and its colors turn. */
export const ball = (grid, phase = 0) =>
  imageOf(grid, (x, y) => {
    const radius = 0.42 * grid.height;
    const u = ((x + 0.5 - grid.width / 2) * (grid.pixelAspect ?? 1)) / radius + 0.3 * Math.sin(phase);
    const v = (y + 0.5 - grid.height / 2) / radius;
    if (u * u + v * v > 1) return undefined;
    return [140 + 90 * Math.sin(2 * u + phase), 130 + 80 * v, 110 + 60 * Math.cos(3 * v + u - phase), 255];
  });

/** 0xRRGGBB, or -1 where the image is transparent. */
export function colorAt({ width, data }, x, y) {
  const at = (y * width + x) * 4;
  return data[at + 3] ? (data[at] << 16) | (data[at + 1] << 8) | data[at + 2] : -1;
}

export const channels = (color) => [color >> 16, (color >> 8) & 255, color & 255];

/** Of two lists of colors, over those that are drawn. Throws if the two differ on which those are. */
export function psnr(actual, expected) {
  let sum = 0;
  let count = 0;
  for (const [i, color] of expected.entries()) {
    if (color < 0 !== actual[i] < 0) throw new Error(`pixel ${i} is ${actual[i]}, not ${color}`);
    if (color < 0) continue;
    const other = channels(actual[i]);
    for (const [channel, value] of channels(color).entries()) sum += (value - other[channel]) ** 2;
    count += 3;
  }
  return 10 * Math.log10((255 ** 2 * count) / sum);
}

export const colorsOf = (image) =>
  Array.from({ length: image.width * image.height }, (_, i) =>
    colorAt(image, i % image.width, Math.floor(i / image.width)),
  );
