import { MAX_IMAGE_SIDE } from './image.ts';
import { KTX2_SIGNATURE, readKtx2Header } from './ktx2-header.ts';

export interface ImageHeader {
  readonly codec: 'png' | 'jpeg' | 'webp' | 'bmp' | 'tga' | 'ktx2';
  readonly width: number;
  readonly height: number;
}

/** Its message completes "the picture is …". */
export class ImageError extends Error {}

/**
 * Deflate packs 1,032 bytes of one-bit pixels into one at best, and JPEG spends a bit or more on 64 pixels. A run takes
 * two bytes, for up to 255 pixels in BMP and 128 in TGA.
 */
const MOST_PIXELS_PER_BYTE = { png: 1032 * 8, jpeg: 64 * 8, webp: Infinity, bmp: 128, tga: 64, ktx2: Infinity };
const ALWAYS_ALLOWED_BYTES = 100e6;
const MAX_EXPANSION = 200;

/** ITU-T T.81, B.2.2: the size is in the first start-of-frame segment. */
function jpegSize(bytes: Buffer): [number, number] {
  for (let at = 2; ; ) {
    const marker = bytes.readUInt16BE(at);
    const isFrame = marker >> 4 === 0xffc && ![0xffc4, 0xffc8, 0xffcc].includes(marker);
    if (isFrame && bytes[at + 9] === 4) throw new ImageError('in CMYK, which is not supported');
    if (isFrame) return [bytes.readUInt16BE(at + 7), bytes.readUInt16BE(at + 5)];
    at += marker > 0xff00 && marker < 0xffff ? 2 + bytes.readUInt16BE(at + 2) : 1;
  }
}

/** RFC 9649: the extended, lossless and lossy layouts. */
function webpSize(bytes: Buffer): [number, number] {
  const layout = bytes.toString('latin1', 12, 16);
  if (layout === 'VP8X') return [bytes.readUIntLE(24, 3) + 1, bytes.readUIntLE(27, 3) + 1];
  if (layout === 'VP8L') return [(bytes.readUInt32LE(21) & 0x3fff) + 1, ((bytes.readUInt32LE(21) >> 14) & 0x3fff) + 1];
  return [bytes.readUInt16LE(26) & 0x3fff, bytes.readUInt16LE(28) & 0x3fff];
}

/** The lengths of Windows' bitmap headers. */
const BMP_HEADER_BYTES = [40, 52, 56, 108, 124];

/** Rows run from the top if the height is negative. */
const bmpSize = (bytes: Buffer): [number, number] => [bytes.readUInt32LE(18), Math.abs(bytes.readInt32LE(22))];

const TGA_HEADER_BYTES = 18;
const TGA_RUN_LENGTH_BIT = 8;
const TGA_PALETTE = 1;
/** The bits that a pixel may have, by image type: a palette's index, a color or a gray. */
const TGA_DEPTHS: Record<number, number[] | undefined> = { 1: [8], 2: [15, 16, 24, 32], 3: [8, 16] };

/** TGA has no signature, so all the fields of its header must agree (Truevision TGA 2.0, fields 1 to 5). */
function isTga(bytes: Buffer): boolean {
  if (bytes.length <= TGA_HEADER_BYTES) return false;
  const type = bytes[2] & ~TGA_RUN_LENGTH_BIT;
  const [firstColor, colorCount, width, height] = [3, 5, 12, 14].map((at) => bytes.readUInt16LE(at));
  const [hasPalette, colorDepth, depth, descriptor] = [1, 7, 16, 17].map((at) => bytes[at]);
  const isPaletteRight =
    type === TGA_PALETTE
      ? hasPalette === 1 && firstColor === 0 && colorCount > 0 && TGA_DEPTHS[2]?.includes(colorDepth)
      : hasPalette === 0;
  // All but the two bits that name the first pixel's corner count bits of alpha.
  const isAlphaRight = [0, 1, 8].includes(descriptor & ~0x30);
  return Boolean(TGA_DEPTHS[type]?.includes(depth) && isPaletteRight && isAlphaRight && width * height > 0);
}

function tgaSize(bytes: Buffer): [number, number] {
  const [width, height] = [bytes.readUInt16LE(12), bytes.readUInt16LE(14)];
  const leastPixels = (width * height) / (bytes[2] & TGA_RUN_LENGTH_BIT ? 128 : 1);
  if (TGA_HEADER_BYTES + leastPixels * Math.ceil(bytes[16] / 8) > bytes.length) throw new ImageError('damaged');
  return [width, height];
}

function ktx2Size(bytes: Buffer): [number, number] {
  const { width, height, refusal } = readKtx2Header(bytes);
  if (refusal) throw new ImageError(refusal);
  return [width, height];
}

function codecAndSize(bytes: Buffer): [ImageHeader['codec'], number, number] {
  const start = bytes.toString('latin1', 0, 12);
  try {
    if (start.startsWith('\x89PNG')) return ['png', bytes.readUInt32BE(16), bytes.readUInt32BE(20)];
    if (start.startsWith('\xff\xd8')) return ['jpeg', ...jpegSize(bytes)];
    if (start.startsWith('RIFF') && start.endsWith('WEBP')) return ['webp', ...webpSize(bytes)];
    if (start.startsWith('BM') && BMP_HEADER_BYTES.includes(bytes.readUInt32LE(14))) return ['bmp', ...bmpSize(bytes)];
    if (start === KTX2_SIGNATURE) return ['ktx2', ...ktx2Size(bytes)];
    if (isTga(bytes)) return ['tga', ...tgaSize(bytes)];
  } catch (error) {
    throw error instanceof ImageError ? error : new ImageError('damaged');
  }
  throw new ImageError('not PNG, JPEG, WebP, KTX2, TGA or BMP');
}

/** Tells the codec from the content, and refuses a size that is past the limits or that the bytes cannot hold. */
export function readImageHeader(bytes: Uint8Array): ImageHeader {
  const [codec, width, height] = codecAndSize(Buffer.from(bytes.buffer, bytes.byteOffset, bytes.length));
  const pixels = width * height;
  if (Math.max(width, height) > MAX_IMAGE_SIDE) throw new ImageError('over 16,384 pixels a side');
  if (pixels === 0 || pixels > MOST_PIXELS_PER_BYTE[codec] * bytes.length) throw new ImageError('damaged');
  if (4 * pixels > Math.max(ALWAYS_ALLOWED_BYTES, MAX_EXPANSION * bytes.length)) {
    throw new ImageError(`over ${MAX_EXPANSION} times as large when unpacked`);
  }
  return { codec, width, height };
}

/** Whether the file is shorter than it says, or lacks the bytes that end its format. Only decoding it can tell for sure. */
export function looksCutOff(bytes: Uint8Array, { codec }: ImageHeader): boolean {
  const file = Buffer.from(bytes.buffer, bytes.byteOffset, bytes.length);
  // Writers may pad the end.
  const end = file.subarray(-64);
  if (codec === 'png') return !end.includes('IEND');
  if (codec === 'jpeg') return !end.includes(Buffer.of(0xff, 0xd9));
  if (codec === 'webp') return 8 + file.readUInt32LE(4) > file.length;
  // The largest level of a KTX2 file comes last.
  if (codec === 'ktx2') return file.readUInt32LE(80) + file.readUInt32LE(88) > file.length;
  return codec === 'bmp' && file.readUInt32LE(2) > file.length;
}
