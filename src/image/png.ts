import { once } from 'node:events';
import { buffer } from 'node:stream/consumers';
import { constants, crc32, createDeflate, deflateSync } from 'node:zlib';
import { rowsOf } from './compose.ts';
import type { Image } from './image.ts';
import { type Ending, markOf, withMark } from './mark.ts';

// Stills and animations share this writer. The layout is that of the W3C's PNG specification, third edition.

const SIGNATURE = Uint8Array.of(0x89, 0x50, 0x4e, 0x47, 0x0d, 0x0a, 0x1a, 0x0a);
const FILTER_UP = 2;
/** It takes a fifth of the time of zlib's default, for a file that is a quarter larger. */
const STILL_LEVEL = 2;
const STRIP_ROWS = 256;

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

export const pngEnding: Ending = (comment) =>
  Buffer.concat([chunk('tEXt', Buffer.from(`Software\0${comment}`)), chunk('IEND')]);

/** Each row as its difference from the row above. The first stays as it is. */
function filterRows({ width, height, data }: Image): Uint8Array {
  const stride = width * 4;
  const filtered = new Uint8Array((stride + 1) * height);
  if (height > 0) filtered.set(data.subarray(0, stride), 1);
  const [source, target] = [data, filtered].map((bytes) => new DataView(bytes.buffer, bytes.byteOffset));
  for (let y = 1; y < height; y++) {
    filtered[y * (stride + 1)] = FILTER_UP;
    // Many rows are all background, and Node finds that out faster.
    const [above, row] = [y - 1, y].map((each) => data.subarray(each * stride, (each + 1) * stride));
    if (Buffer.compare(row, above) !== 0) subtractRow(source, y * stride, stride, target, y * (stride + 1) + 1);
  }
  return filtered;
}

/** Four bytes at a time. Their top bits are set aside, so that none borrows from its neighbor. */
function subtractRow(source: DataView, start: number, stride: number, target: DataView, to: number): void {
  for (let i = 0; i < stride; i += 4) {
    const pixel = source.getInt32(start + i, true);
    const above = source.getInt32(start + i - stride, true);
    if (pixel === above) continue;
    const low = (pixel | 0x80808080) - (above & 0x7f7f7f7f);
    target.setInt32(to + i, low ^ ((pixel ^ ~above) & 0x80808080), true);
  }
}

/** `level` runs from 1, fastest, to 9, smallest. */
export const compressPixels = (image: Image, level: number): Uint8Array => deflateSync(filterRows(image), { level });

/** A PNG without the comment of mark.ts, for sending to a terminal. */
export const encodeUnmarkedPng = (image: Image, level: number): Uint8Array =>
  Buffer.concat([pngHeader(image.width, image.height), chunk('IDAT', compressPixels(image, level)), chunk('IEND')]);

export function encodePng(image: Image): Uint8Array {
  const [header, pixels] = [pngHeader(image.width, image.height), chunk('IDAT', compressPixels(image, STILL_LEVEL))];
  return Buffer.concat([header, pixels, markOf(crc32(pixels, crc32(header)), pngEnding)]);
}

/**
 * As `compressPixels`, in pieces, from the strips of a large image. Node packs each on a thread of its own while the next
 * is made. Such an image changes slowly from row to row, so it is enough to look for runs.
 */
export async function* compressStrips(strips: AsyncIterable<Image>): AsyncGenerator<Uint8Array> {
  // With a buffer that holds a whole compressed strip, zlib need not wait for the main thread.
  const deflate = createDeflate({ strategy: constants.Z_RLE, chunkSize: 1 << 22 });
  const packed: Uint8Array[] = [];
  deflate.on('data', (piece) => packed.push(piece));
  let written: Promise<unknown> | undefined;
  for await (const strip of strips) {
    const filtered = filterRows(strip);
    await written;
    const piece = Buffer.concat(packed.splice(0));
    written = new Promise((resolve) => deflate.write(filtered, resolve));
    if (piece.length > 0) yield piece;
  }
  await written;
  await once(deflate.end(), 'end');
  yield Buffer.concat(packed);
}

/** As `encodePng`, without a second copy of all the pixels. */
export function encodeLargePng(image: Image): Promise<Uint8Array> {
  async function* strips(): AsyncIterable<Image> {
    for (let top = 0; top < image.height; top += STRIP_ROWS)
      yield rowsOf(image, top, Math.min(top + STRIP_ROWS, image.height));
  }
  return buffer(encodePngOfStrips(image.width, image.height, strips()));
}

/** The pieces of a still's file. */
export function encodePngOfStrips(
  width: number,
  height: number,
  strips: AsyncIterable<Image>,
): AsyncIterable<Uint8Array> {
  async function* pieces(): AsyncGenerator<Uint8Array> {
    yield pngHeader(width, height);
    for await (const packed of compressStrips(strips)) yield chunk('IDAT', packed);
  }
  return withMark(pieces(), pngEnding);
}
