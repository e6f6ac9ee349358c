// iTerm2's inline images: https://iterm2.com/documentation-images.html
import { encodePng } from '../../image/png.ts';
import type { PixelDisplay } from '../displays.ts';

export const iterm: PixelDisplay = {
  async encode(image, { columns, rows }) {
    const png = Buffer.from(await encodePng(image));
    const keys = `inline=1;size=${png.length};width=${columns};height=${rows};preserveAspectRatio=0`;
    return `\x1b]1337;File=${keys}:${png.toString('base64')}\x07`;
  },
};
