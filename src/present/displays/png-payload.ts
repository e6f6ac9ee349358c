import type { Image } from '../../image/image.ts';
import { encodeUnmarkedPng } from '../../image/png.ts';
import type { ImagePlacement } from '../displays.ts';

/** A PNG file in base64. In motion, time is dearer than bytes. */
export function pngPayload(image: Image, { live }: ImagePlacement): string {
  const png = encodeUnmarkedPng(image, live?.isMoving ? 1 : 6);
  return Buffer.from(png.buffer, png.byteOffset, png.length).toString('base64');
}
