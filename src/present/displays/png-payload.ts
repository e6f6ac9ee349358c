import type { Image } from '../../image/image.ts';
import { encodeUnmarkedPng } from '../../image/png.ts';
import { encodeQuickPng } from '../../image/quick-png.ts';
import type { ImagePlacement } from '../displays.ts';

/** A PNG file in base64. In motion, time is dearer than bytes, unless the link is slow. */
export function pngPayload(image: Image, { live }: ImagePlacement): string {
  const png =
    live?.isMoving && live.isLinkFast ? encodeQuickPng(image) : encodeUnmarkedPng(image, live?.isMoving ? 1 : 6);
  return Buffer.from(png.buffer, png.byteOffset, png.length).toString('base64');
}
