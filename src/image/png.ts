import { crc32, deflateSync } from 'node:zlib';
import type { Image } from './image.ts';

// Stills and animations share this writer. The layout is that of the W3C's PNG specification, third edition.

const SIGNATURE = Uint8Array.of(0x89, 0x50, 0x4e, 0x47, 0x0d, 0x0a, 0x1a, 0x0a);
const FILTER_UP = 2;

/** Big-endian, four bytes each. */
export function uint32s(...values: number[]): Uint8Array {
  const bytes = Buffer.alloc(values.length * 4);
  for (const [i, value] of values.entries()) bytes.writeUInt32BE(value, i * 4);
  return bytes;
}

export function chunk(type: string, ...fields: Uint8Array[]): Uint8Array {
  const body = Buffer.concat([Buffer.from(type), ...fields]);
  return Buffer.concat([uint32s(body.length - 4), body, uint32s(crc32(body))]);
}

/** The start of a file of 8-bit RGBA pixels. */
export const pngHeader = (width: number, height: number): Uint8Array =>
  Buffer.concat([SIGNATURE, chunk('IHDR', uint32s(width, height), Uint8Array.of(8, 6, 0, 0, 0))]);

/** Each row as its difference from the row above, deflated. `level` runs from 1, fastest, to 9, smallest. */
export function compressPixels({ width, height, data }: Image, level: number): Uint8Array {
  const stride = width * 4;
  const filtered = new Uint8Array((stride + 1) * height);
  filtered.set(data.subarray(0, stride), 1);
  for (let y = 1; y < height; y++) {
    let to = y * (stride + 1);
    filtered[to++] = FILTER_UP;
    for (let from = y * stride, end = from + stride; from < end; from++) {
      filtered[to++] = data[from] - data[from - stride];
    }
  }
  return deflateSync(filtered, { level });
}

export const encodePng = (image: Image, level = 6): Uint8Array =>
  Buffer.concat([pngHeader(image.width, image.height), chunk('IDAT', compressPixels(image, level)), chunk('IEND')]);
