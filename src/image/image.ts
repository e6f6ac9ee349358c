/** Rows from the top, four bytes a pixel: sRGB red, green and blue, and an alpha that is not premultiplied. */
export interface Image {
  readonly width: number;
  readonly height: number;
  readonly data: Uint8Array;
}

/** The longest side of a texture or an output image, in pixels. */
export const MAX_IMAGE_SIDE = 16_384;

/** A transparent image. */
export const createImage = (width: number, height: number): Image => ({
  width,
  height,
  data: new Uint8Array(width * height * 4),
});

export function hasClearPixels({ data }: Image): boolean {
  for (let at = 3; at < data.length; at += 4) if (data[at] < 255) return true;
  return false;
}
