import { mix } from '../math/scalar.ts';
import { LINEAR_OF_BYTE, linearToByte, type Rgb } from './color.ts';
import { createImage, type Image } from './image.ts';
import { holdsNumbers, type TextureKind } from './texture.ts';

/** Keeps the color of fully clear areas, which bilinear taps at their borders still read. */
const LEAST_WEIGHT = 1 / 256;

/** The share that each of three source texels, from 2i on, has in texel i. An odd size needs all three. */
function boxWeights(from: number, to: number): Float32Array {
  const weights = new Float32Array(3 * to);
  for (let i = 0; i < to; i++) {
    const oddWeights = [(to - i) / from, to / from, (i + 1) / from];
    weights.set(from === 1 ? [1, 0, 0] : from % 2 === 0 ? [0.5, 0.5, 0] : oddWeights, 3 * i);
  }
  return weights;
}

function halve({ width, height, data }: Image, kind: TextureKind): Image {
  const half = createImage(Math.max(1, width >> 1), Math.max(1, height >> 1));
  const across = boxWeights(width, half.width);
  const down = boxWeights(height, half.height);
  const columns = Math.min(width, 2 + (width % 2));
  const rows = Math.min(height, 2 + (height % 2));
  const isData = holdsNumbers(kind);
  const usesAlpha = kind === 'color-alpha';
  const decode = isData ? LINEAR_OF_BYTE.map((_, byte) => byte) : LINEAR_OF_BYTE;

  for (let y = 0, to = 0; y < half.height; y++) {
    for (let x = 0; x < half.width; x++, to += 4) {
      let red = 0;
      let green = 0;
      let blue = 0;
      let alpha = 0;
      let total = 0;
      for (let row = 0; row < rows; row++) {
        for (let column = 0, at = 4 * ((2 * y + row) * width + 2 * x); column < columns; column++, at += 4) {
          const share = down[3 * y + row] * across[3 * x + column];
          const weight = usesAlpha ? share * (data[at + 3] + LEAST_WEIGHT) : share;
          red += weight * decode[data[at]];
          green += weight * decode[data[at + 1]];
          blue += weight * decode[data[at + 2]];
          alpha += share * data[at + 3];
          total += weight;
        }
      }
      const scale = 1 / total;
      half.data[to] = isData ? red + 0.5 : linearToByte(red * scale);
      half.data[to + 1] = isData ? green + 0.5 : linearToByte(green * scale);
      half.data[to + 2] = isData ? blue + 0.5 : linearToByte(blue * scale);
      half.data[to + 3] = alpha + 0.5;
    }
  }
  return half;
}

function laidOver({ width, height, data }: Image, backdrop: Rgb): Image {
  const opaque = new Uint8Array(data.length).fill(255);
  for (let at = 0; at < data.length; at += 4) {
    for (let k = 0; k < 3; k++)
      opaque[at + k] = linearToByte(mix(backdrop[k], LINEAR_OF_BYTE[data[at + k]], data[at + 3] / 255));
  }
  return { width, height, data: opaque };
}

/** The picture and its halves down to one pixel, without those that have more than `maxPixels`. */
export function buildMipmap(image: Image, kind: TextureKind, maxPixels = Infinity): Image[] {
  const levels: Image[] = [];
  for (let level = typeof kind === 'string' ? image : laidOver(image, kind); ; level = halve(level, kind)) {
    const pixels = level.width * level.height;
    if (pixels <= maxPixels || pixels === 1) levels.push(level);
    if (pixels === 1) return levels;
  }
}
