import { decodeMipmaps } from '../../src/image/decode-image.ts';

/** A picture's colors, at its full size. */
export const decodeImage = async (bytes) => (await decodeMipmaps(bytes, ['color'], Infinity))[0][0];
