// iTerm2's inline images: https://iterm2.com/documentation-images.html

import type { PixelDisplay } from '../displays.ts';
import { LONGEST_SEQUENCE } from '../strips.ts';
import { pngPayload } from './png-payload.ts';

export const iterm: PixelDisplay = {
  encode(image, placement) {
    const { columns, rows } = placement;
    const png = pngPayload(image, placement);
    const keys = `inline=1;size=${Buffer.byteLength(png, 'base64')};width=${columns};height=${rows};preserveAspectRatio=0`;
    return `\x1b]1337;File=${keys}:${png}\x07`;
  },
  removal: 'cover',
  maxLength: LONGEST_SEQUENCE,
};
