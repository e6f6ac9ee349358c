// The start of a KTX2 file (KTX 2.0, section 3), which tells whether we can decode it.

/** The order of the channels in the Vulkan formats that have a byte for each. The _SRGB twin of each is 6 later. */
const UNORM_CHANNELS = { 9: 'r', 16: 'rg', 23: 'rgb', 30: 'bgr', 37: 'rgba', 44: 'bgra' };

export const CHANNELS_OF_VK_FORMAT = new Map(
  Object.entries(UNORM_CHANNELS).flatMap(([format, channels]) => [0, 6].map((step) => [+format + step, channels])),
);

/** The color models of Basis Universal. */
export const [ETC1S, UASTC] = [163, 166];

export const KTX2_SIGNATURE = '\xabKTX 20\xbb\r\n\x1a\n';

/** The size, and the cause if the file is of a kind that we do not decode. Throws if it is cut off. */
export function readKtx2Header(bytes: Buffer): { width: number; height: number; refusal?: string } {
  const [format, width, height, depth, layers, faces, descriptor] = [12, 20, 24, 28, 32, 36, 48].map((at) =>
    bytes.readUInt32LE(at),
  );
  const isBasis = format === 0 && [ETC1S, UASTC].includes(bytes.readUInt8(descriptor + 12));
  const size = { width, height: height || 1 };
  if (depth > 1 || layers > 1 || faces > 1) return { ...size, refusal: 'a KTX2 cube, array or volume' };
  if (isBasis || CHANNELS_OF_VK_FORMAT.has(format)) return size;
  return { ...size, refusal: 'in a KTX2 format other than ETC1S, UASTC or plain 8-bit' };
}
