import { opaquePixel, type Rgb } from './color.ts';
import type { Image } from './image.ts';

/** Whether an image is all background, or all clear if it has none. */
export function isBlank({ data }: Image, background: Rgb | undefined): boolean {
  const [blank] = new Uint32Array((background ? opaquePixel(background) : new Uint8Array(4)).buffer);
  const pixels = new Uint32Array(data.buffer, data.byteOffset, data.length / 4);
  // The search starts halfway down, where the model usually is.
  const middle = pixels.length >> 1;
  for (let i = 0; i < pixels.length; i++) if (pixels[(middle + i) % pixels.length] !== blank) return false;
  return true;
}
