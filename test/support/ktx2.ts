// Small KTX2 files, built from the specifications.
import { createDefaultContainer, write } from 'ktx-parse';

/** RGBA in sRGB, unless the fields say otherwise. Each level is its bytes, or `{ levelData, uncompressedByteLength }`. */
export function ktx2(width, height, levels, { descriptor = {}, ...fields } = {}) {
  const file = createDefaultContainer();
  Object.assign(
    file.dataFormatDescriptor[0],
    { transferFunction: 2, bytesPlane: [4, 0, 0, 0, 0, 0, 0, 0] },
    descriptor,
  );
  return write({
    ...file,
    vkFormat: 43,
    pixelWidth: width,
    pixelHeight: height,
    levelCount: levels.length,
    levels: levels.map((level) =>
      level.levelData ? level : { levelData: Uint8Array.from(level), uncompressedByteLength: level.length },
    ),
    ...fields,
  });
}

/** A UASTC block of one color: the five bits 10111 name mode 8, and the four channels follow. */
export function solidBlock(color) {
  const bits = color.reduce((sum, byte, k) => sum | (BigInt(byte) << BigInt(5 + 8 * k)), 0x17n);
  return [...new Uint8Array(BigUint64Array.of(bits, 0n).buffer)];
}

/** `channelType` is 3 for RGBA, and 5 for two channels. */
export function uastc(width, height, levels, { channelType = 3, ...fields } = {}) {
  const sample = { bitOffset: 0, bitLength: 127, channelType, samplePosition: [0, 0, 0, 0], sampleLower: 0 };
  const descriptor = {
    colorModel: 166,
    texelBlockDimension: [3, 3, 0, 0],
    bytesPlane: [16, 0, 0, 0, 0, 0, 0, 0],
    samples: [{ ...sample, sampleUpper: 0xffffffff }],
  };
  return ktx2(width, height, levels, { vkFormat: 0, descriptor, ...fields });
}

/** A Zstandard frame of one raw block, for under 256 bytes (RFC 8878, 3.1.1). */
export function zstdLevel(bytes) {
  const block = (bytes.length << 3) | 1;
  const levelData = Uint8Array.of(0x28, 0xb5, 0x2f, 0xfd, 0x20, bytes.length, block & 255, block >> 8, 0, ...bytes);
  return { levelData, uncompressedByteLength: bytes.length };
}
