import { createImage, hasClearPixels, type Image } from '../image/image.ts';

const ALPHA = 3;
const GREEN = 1;

/**
 * A mipmap with the colors of one and the opacity of another: that one's alpha if it uses any, and else its brightness.
 * It has the sizes of the more detailed.
 */
export function withOpacity(colors: readonly Image[], opacities: readonly Image[]): Image[] {
  const channel = hasClearPixels(opacities[0]) ? ALPHA : GREEN;
  const sizes = colors.length >= opacities.length ? colors : opacities;
  return sizes.map(({ width, height }, level) => {
    // Mipmaps end alike, at one pixel.
    const [color, opacity] = [colors, opacities].map(
      (levels) => levels[Math.max(0, levels.length - sizes.length + level)],
    );
    const image = createImage(width, height);
    for (const k of [0, 1, 2]) copyChannel(color, k, image, k);
    copyChannel(opacity, channel, image, ALPHA);
    return image;
  });
}

/** Each pixel takes the nearest of the source's. */
function copyChannel(source: Image, from: number, { width, height, data }: Image, to: number): void {
  const columns = Int32Array.from(
    { length: width },
    (_, x) => 4 * Math.floor(((x + 0.5) * source.width) / width) + from,
  );
  for (let y = 0, at = to; y < height; y++) {
    const row = 4 * source.width * Math.floor(((y + 0.5) * source.height) / height);
    for (let x = 0; x < width; x++, at += 4) data[at] = source.data[row + columns[x]];
  }
}
