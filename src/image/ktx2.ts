// KTX2 pictures. Unlike other codecs, they say what their channels hold, so the pixels depend on what they are used as.
import { inflateSync } from 'node:zlib';
import {
  KHR_DF_FLAG_ALPHA_PREMULTIPLIED,
  KHR_DF_TRANSFER_LINEAR,
  KHR_SUPERCOMPRESSION_NONE,
  KHR_SUPERCOMPRESSION_ZLIB,
  KHR_SUPERCOMPRESSION_ZSTD,
  type KTX2Container,
  read,
} from 'ktx-parse';
import { transcodeBasis } from './basis.ts';
import { linearToByte } from './color.ts';
import { createImage, hasClearPixels, type Image } from './image.ts';
import { CHANNELS_OF_VK_FORMAT, ETC1S, UASTC } from './ktx2-header.ts';
import { holdsNumbers, type TextureKind } from './texture.ts';

/** A level's pixels as they are stored, and the channel that each byte of a pixel holds. */
interface StoredImage extends Image {
  readonly channels: string;
}

/** Where the transcoder leaves two channels, by color model and sample ids (Khronos Data Format Specification). */
const BASIS_SWIZZLES: Record<string, string | undefined> = {
  [`${ETC1S} 3,4`]: 'ra01',
  [`${UASTC} 5`]: 'ra01',
  [`${UASTC} 6`]: 'rg01',
};
const UASTC_BLOCK_BYTES = 16;

async function unpack(packed: Uint8Array, scheme: number, length: number): Promise<Uint8Array | undefined> {
  if (scheme === KHR_SUPERCOMPRESSION_NONE) return packed;
  if (scheme === KHR_SUPERCOMPRESSION_ZLIB) return inflateSync(packed, { maxOutputLength: length });
  if (scheme !== KHR_SUPERCOMPRESSION_ZSTD) return undefined;
  const decoder = new (await import('three/addons/libs/zstddec.module.js')).ZSTDDecoder();
  await decoder.init();
  return decoder.decode(packed, length);
}

/** The largest mip level that has at most `maxPixels`, or else the smallest. */
async function readLevel(bytes: Uint8Array, file: KTX2Container, maxPixels: number): Promise<StoredImage> {
  const sizes = file.levels.map((_, i) => [file.pixelWidth, file.pixelHeight].map((side) => side >> i || 1));
  const level = sizes.findIndex(([width, height], i) => width * height <= maxPixels || i === sizes.length - 1);
  const [width, height] = sizes[level];
  const { levelData, uncompressedByteLength } = file.levels[level];

  const channels = CHANNELS_OF_VK_FORMAT.get(file.vkFormat);
  if (channels) {
    const length = width * height * channels.length;
    const data = await unpack(levelData, file.supercompressionScheme, length);
    if (data?.length !== length) throw new Error('the level has the wrong length');
    return { width, height, data, channels };
  }

  // The transcoder allocates whatever the file claims.
  const blocks = Math.ceil(width / 4) * Math.ceil(height / 4);
  if (uncompressedByteLength > blocks * UASTC_BLOCK_BYTES) throw new Error('the level is too long');
  const image = createImage(width, height);
  await transcodeBasis(bytes, level, image.data);
  return { ...image, channels: 'rgba' };
}

/** Takes red, green, blue and alpha from the channels that `swizzle` names, and puts the top left pixel first. */
function arrange({ width, height, data, channels }: StoredImage, swizzle: string, orientation: string): Image {
  const image = createImage(width, height);
  const target = image.data;
  const step = orientation[0] === 'l' ? -channels.length : channels.length;
  for (const [k, name] of [...swizzle].entries()) {
    const offset = channels.indexOf(name);
    const constant = name === '1' || name === 'a' ? 255 : 0;
    for (let y = 0, to = k; y < height; y++) {
      const first = (orientation[1] === 'u' ? height - 1 - y : y) * width + (step < 0 ? width - 1 : 0);
      for (let x = 0, at = first * channels.length + offset; x < width; x++, at += step, to += 4)
        target[to] = offset < 0 ? constant : data[at];
    }
  }
  return image;
}

/** To sRGB with straight alpha, as all our colors are. */
function recodeColors({ data }: Image, isLinear: boolean, isPremultiplied: boolean): void {
  for (let at = 0; at < data.length; at += 4) {
    const full = (isPremultiplied && data[at + 3]) || 255;
    for (let k = at; k < at + 3; k++)
      data[k] = isLinear ? linearToByte(data[k] / full) : Math.min((255 * data[k]) / full + 0.5, 255);
  }
}

/** Encoders keep a normal's x as gray and y as alpha, and may not say so. No true normal map is gray all over. */
function isGray({ data }: Image): boolean {
  for (let at = 0; at < data.length; at += 4) if (Math.abs(data[at] - data[at + 2]) > 16) return false;
  return true;
}

/** Red and green are x and y of a unit vector, and blue becomes its z. */
function completeNormals(image: Image): Image {
  const { data } = image;
  for (let at = 0; at < data.length; at += 4) {
    const x = data[at] / 127.5 - 1;
    const y = data[at + 1] / 127.5 - 1;
    data[at + 2] = 128 + 127.5 * Math.sqrt(Math.max(1 - x * x - y * y, 0));
  }
  return image;
}

/** A single channel is gray, unless the file says otherwise. */
function swizzleOf({ keyValue, dataFormatDescriptor }: KTX2Container, channels: string): string {
  const [{ colorModel, samples }] = dataFormatDescriptor;
  const stated = /^[rgba01]{4}$/.exec(String(keyValue.KTXswizzle))?.[0];
  const ofBasis = BASIS_SWIZZLES[`${colorModel} ${samples.map(({ channelType }) => channelType & 15)}`];
  return stated ?? ofBasis ?? ['rrr1', 'rg01'][channels.length - 1] ?? 'rgba';
}

function imageFor(kind: TextureKind, stored: StoredImage, file: KTX2Container): Image {
  const swizzle = swizzleOf(file, stored.channels);
  const image = arrange(stored, swizzle, String(file.keyValue.KTXorientation ?? 'rd'));
  if (kind === 'normal' && /^..[01]/.test(swizzle)) return completeNormals(image);
  if (kind === 'normal' && isGray(image) && hasClearPixels(image))
    return completeNormals(arrange({ ...image, channels: 'rgba' }, 'ra01', 'rd'));

  const [{ transferFunction, flags }] = file.dataFormatDescriptor;
  const isLinear = transferFunction === KHR_DF_TRANSFER_LINEAR;
  const isPremultiplied = (flags & KHR_DF_FLAG_ALPHA_PREMULTIPLIED) !== 0;
  // Numbers are taken as they stand, since encoders mark everything as sRGB unless they are told otherwise.
  if (!holdsNumbers(kind) && (isLinear || isPremultiplied)) recodeColors(image, isLinear, isPremultiplied);
  return image;
}

/** One image for each of the kinds, from a file whose header has been checked. Throws if the rest is damaged. */
export async function decodeKtx2(
  bytes: Uint8Array,
  kinds: readonly TextureKind[],
  maxPixels: number,
): Promise<Image[]> {
  // The copy is for ktx-parse, which would read past the end into the rest of the buffer.
  const file = read(new Uint8Array(bytes));
  const stored = await readLevel(bytes, file, maxPixels);
  return kinds.map((kind) => imageFor(kind, stored, file));
}
