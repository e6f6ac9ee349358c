// iTerm2's inline images: https://iterm2.com/documentation-images.html
import { encodeUnmarkedPng } from '../../image/png.ts';
import type { PixelDisplay } from '../displays.ts';

export const iterm: PixelDisplay = {
  encode(image, { columns, rows, live }) {
    const png = Buffer.from(encodeUnmarkedPng(image, live && live.scale > 1 ? 1 : 6));
    const keys = `inline=1;size=${png.length};width=${columns};height=${rows};preserveAspectRatio=0`;
    return `\x1b]1337;File=${keys}:${png.toString('base64')}\x07`;
  },
};
