// The images that ttymesh saves end in a comment, its mark, by which a later run knows what it may replace.
// The mark holds a checksum of all that comes before it, so it no longer matches once the image has been edited.
import { crc32 } from 'node:zlib';

/** Puts a comment into the bytes that end a file of some format. */
export type Ending = (comment: string) => Uint8Array;

/** The last bytes of a file whose other bytes have this CRC-32. Their length does not depend on the checksum. */
export const markOf = (checksum: number, ending: Ending): Uint8Array =>
  ending(`ttymesh ${checksum.toString(16).padStart(8, '0')}`);

/** The pieces of a file, and then its end. */
export async function* withMark(pieces: AsyncIterable<Uint8Array>, ending: Ending): AsyncGenerator<Uint8Array> {
  let checksum = 0;
  for await (const piece of pieces) {
    checksum = crc32(piece, checksum);
    yield piece;
  }
  yield markOf(checksum, ending);
}

export function hasMark(file: Uint8Array, ending: Ending): boolean {
  const start = Math.max(0, file.length - markOf(0, ending).length);
  return Buffer.compare(file.subarray(start), markOf(crc32(file.subarray(0, start)), ending)) === 0;
}
