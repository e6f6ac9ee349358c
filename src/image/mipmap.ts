import { mix } from '../math/scalar.ts';
import { LINEAR_OF_BYTE, linearToByte, type Rgb } from './color.ts';
import { type Image, MAX_IMAGE_SIDE } from './image.ts';
import { holdsNumbers, type TextureKind } from './texture.ts';

/** Keeps the color of fully clear areas, which bilinear taps at their borders still read. */
const LEAST_WEIGHT = 1 / 256;
const VALUE_OF_BYTE = LINEAR_OF_BYTE.map((_, byte) => byte);
/** A row of one level is made from at most this many of the level before. */
const SOURCE_ROWS = 3;

/** The picture's size and its halves down to one pixel, as images without pixels. */
export function mipmapSizes(width: number, height: number): Image[] {
  const level = { width, height, data: new Uint8Array(0) };
  return width * height === 1 ? [level] : [level, ...mipmapSizes(width >> 1 || 1, height >> 1 || 1)];
}

/** The levels that have at most `maxPixels`, or else the last. */
export const levelsWithin = (levels: readonly Image[], maxPixels: number): Image[] =>
  levels.filter(({ width, height }) => width * height <= Math.max(1, maxPixels));

/** The share that each of three source texels, from 2i on, has in texel i. An odd size needs all three. */
function boxWeights(from: number, to: number): Float32Array {
  const weights = new Float32Array(3 * to);
  for (let i = 0; i < to; i++) {
    const oddWeights = [(to - i) / from, to / from, (i + 1) / from];
    weights.set(from === 1 ? [1, 0, 0] : from % 2 === 0 ? [0.5, 0.5, 0] : oddWeights, 3 * i);
  }
  return weights;
}

const texelsPerBox = (side: number): number => Math.min(side, 2 + (side % 2));

/** Makes row `y` of the next level from the rows above it. */
type Halver = (rows: Uint8Array[], y: number, half: Uint8Array) => void;

function halverOf({ width, height }: Image, next: Image, kind: TextureKind): Halver {
  const isData = holdsNumbers(kind);
  const usesAlpha = kind === 'color-alpha';
  const isEven = width % 2 === 0 && height % 2 === 0;
  const across = boxWeights(width, next.width);
  const down = boxWeights(height, next.height);
  const columns = texelsPerBox(width);
  const decode = isData ? VALUE_OF_BYTE : LINEAR_OF_BYTE;
  return (rows, y, half) => {
    if (isEven) {
      upper.set(wordsOf(rows[0]));
      lower.set(wordsOf(rows[1]));
    }
    if (isEven && (!usesAlpha || areOpaque(width))) {
      (isData ? halveNumbers : halveColors)(next.width);
      return wordsOf(half).set(upper.subarray(0, next.width));
    }
    for (let x = 0, to = 0; to < half.length; x++, to += 4) {
      let red = 0;
      let green = 0;
      let blue = 0;
      let alpha = 0;
      let total = 0;
      for (let row = 0; row < rows.length; row++) {
        const data = rows[row];
        for (let column = 0, at = 8 * x; column < columns; column++, at += 4) {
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
      half[to] = isData ? red + 0.5 : linearToByte(red * scale);
      half[to + 1] = isData ? green + 0.5 : linearToByte(green * scale);
      half[to + 2] = isData ? blue + 0.5 : linearToByte(blue * scale);
      half[to + 3] = alpha + 0.5;
    }
  };
}

// Most pictures have even sides, so that a texel is the mean of four. These two do only that, a whole texel at a time.

const wordsOf = ({ buffer, byteOffset, length }: Uint8Array): Int32Array =>
  new Int32Array(buffer, byteOffset, length / 4);

/** The two rows in hand. The result replaces the start of the upper one. */
const upper = new Int32Array(MAX_IMAGE_SIDE);
const lower = new Int32Array(MAX_IMAGE_SIDE);
const linear = LINEAR_OF_BYTE;

function areOpaque(count: number): boolean {
  let common = -1;
  for (let x = 0; x < count; x++) common &= upper[x] & lower[x];
  return common >>> 24 === 255;
}

/** Every second byte leaves room for the sum of four. */
const EVEN_BYTES = 0x00ff00ff;

function halveNumbers(count: number): void {
  for (let x = 0; x < count; x++) {
    let word = 0;
    for (let shift = 0; shift <= 8; shift += 8) {
      const above = ((upper[2 * x] >> shift) & EVEN_BYTES) + ((upper[2 * x + 1] >> shift) & EVEN_BYTES);
      const below = ((lower[2 * x] >> shift) & EVEN_BYTES) + ((lower[2 * x + 1] >> shift) & EVEN_BYTES);
      word |= (((above + below + 0x00020002) >> 2) & EVEN_BYTES) << shift;
    }
    upper[x] = word;
  }
}

function halveColors(count: number): void {
  for (let x = 0; x < count; x++) {
    // biome-ignore format: the four texels, as they lie
    const a = upper[x << 1], b = upper[(x << 1) | 1],
      c = lower[x << 1], d = lower[(x << 1) | 1];
    const red = linear[a & 255] + linear[b & 255] + linear[c & 255] + linear[d & 255];
    const green = linear[(a >> 8) & 255] + linear[(b >> 8) & 255] + linear[(c >> 8) & 255] + linear[(d >> 8) & 255];
    const blue = linear[(a >> 16) & 255] + linear[(b >> 16) & 255] + linear[(c >> 16) & 255] + linear[(d >> 16) & 255];
    const alpha = ((a >>> 24) + (b >>> 24) + (c >>> 24) + (d >>> 24) + 2) >> 2;
    upper[x] = linearToByte(red / 4) | (linearToByte(green / 4) << 8) | (linearToByte(blue / 4) << 16) | (alpha << 24);
  }
}

function layOver(row: Uint8Array, backdrop: Rgb): void {
  for (let at = 0; at < row.length; at += 4) {
    for (let k = 0; k < 3; k++)
      row[at + k] = linearToByte(mix(backdrop[k], LINEAR_OF_BYTE[row[at + k]], row[at + 3] / 255));
    row[at + 3] = 255;
  }
}

/** Makes a mipmap from a picture's rows, from the top down. Of a level with over `maxPixels`, it holds only a few rows. */
export class MipmapBuilder {
  /** Those that are kept. They are complete after the last row. */
  readonly levels: Image[];
  private readonly all: Image[];
  private readonly halvers: Halver[];
  private readonly kind: TextureKind;
  private rowCount = 0;

  constructor(width: number, height: number, kind: TextureKind, maxPixels: number) {
    const sizes = mipmapSizes(width, height);
    const firstKept = sizes.length - levelsWithin(sizes, maxPixels).length;
    this.all = sizes.map((size, i) => ({
      ...size,
      data: new Uint8Array(4 * size.width * (i < firstKept ? SOURCE_ROWS : size.height)),
    }));
    this.levels = this.all.slice(firstKept);
    this.halvers = sizes.slice(1).map((next, i) => halverOf(sizes[i], next, kind));
    this.kind = kind;
  }

  addRow(pixels: Uint8Array): void {
    const row = this.rowOf(0, this.rowCount);
    row.set(pixels);
    if (typeof this.kind !== 'string') layOver(row, this.kind);
    this.halveIfReady(0, this.rowCount++);
  }

  private rowOf(level: number, y: number): Uint8Array {
    const { width, data } = this.all[level];
    const start = (4 * width * y) % data.length;
    return data.subarray(start, start + 4 * width);
  }

  /** Row `y` of a level has just been made, and may be the last that a row of the next one needs. */
  private halveIfReady(level: number, y: number): void {
    const top = y + 1 - texelsPerBox(this.all[level].height);
    if (level === this.halvers.length || top < 0 || top % 2 === 1) return;
    const rows: Uint8Array[] = [];
    for (let row = top; row <= y; row++) rows.push(this.rowOf(level, row));
    this.halvers[level](rows, top / 2, this.rowOf(level + 1, top / 2));
    this.halveIfReady(level + 1, top / 2);
  }
}

/** The picture and its halves down to one pixel, without those that have more than `maxPixels`. */
export function buildMipmap({ width, height, data }: Image, kind: TextureKind, maxPixels = Infinity): Image[] {
  const builder = new MipmapBuilder(width, height, kind, maxPixels);
  for (let y = 0; y < height; y++) builder.addRow(data.subarray(4 * width * y, 4 * width * (y + 1)));
  return builder.levels;
}
