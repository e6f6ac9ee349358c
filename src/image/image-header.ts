import { MAX_IMAGE_SIDE } from './image.ts';

export interface ImageHeader {
  readonly codec: 'png' | 'jpeg' | 'webp';
  readonly width: number;
  readonly height: number;
}

/** Its message completes "the picture is …". */
export class ImageError extends Error {}

/** Deflate packs 1,032 bytes of one-bit pixels into one at best, and JPEG spends a bit or more on 64 pixels. */
const MOST_PIXELS_PER_BYTE = { png: 1032 * 8, jpeg: 64 * 8, webp: Infinity };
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

function codecAndSize(bytes: Buffer): [ImageHeader['codec'], number, number] {
  const start = bytes.toString('latin1', 0, 12);
  try {
    if (start.startsWith('\x89PNG')) return ['png', bytes.readUInt32BE(16), bytes.readUInt32BE(20)];
    if (start.startsWith('\xff\xd8')) return ['jpeg', ...jpegSize(bytes)];
    if (start.startsWith('RIFF') && start.endsWith('WEBP')) return ['webp', ...webpSize(bytes)];
  } catch (error) {
    throw error instanceof ImageError ? error : new ImageError('damaged');
  }
  throw new ImageError(start.startsWith('\xabKTX') ? 'in KTX2, which is not supported' : 'not PNG, JPEG or WebP');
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
