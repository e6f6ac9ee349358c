import { linearToByte, type Rgb } from '../image/color.ts';
import { createImage, type Image } from '../image/image.ts';
import { Region } from './raster/region.ts';
import type { Fragments } from './shading/fragments.ts';

/** Adds up the light in each pixel, in linear color, and encodes it to sRGB at the end. */
export class Film {
  /** Red, green and blue, premultiplied by the fourth number: the share of the pixel that is covered. */
  pixels = new Float32Array(0);
  /** Outside this, the pixels are clear. */
  readonly exposed = new Region();
  private image = createImage(0, 0);
  /** The share of the current stack of fragments that is not yet hidden. */
  private letThrough = 0;

  clear(width: number, height: number): void {
    if (width === this.image.width && height === this.image.height) {
      this.exposed.fill(this.pixels, width, 0, 4);
    } else {
      this.image = createImage(width, height);
      this.pixels = new Float32Array(width * height * 4);
    }
    this.exposed.clear();
  }

  add({ count, pixel, coverage, alpha, color }: Fragments): void {
    const { pixels } = this;
    let letThrough = this.letThrough;
    for (let i = 0; i < count; i++) {
      if (coverage[i] > 0) letThrough = coverage[i];
      const share = letThrough * alpha[i];
      letThrough -= share;
      const at = pixel[i] * 4;
      pixels[at] += share * color[i * 3];
      pixels[at + 1] += share * color[i * 3 + 1];
      pixels[at + 2] += share * color[i * 3 + 2];
      pixels[at + 3] += share;
    }
    this.letThrough = letThrough;
  }

  /** The image is reused by the next frame. */
  develop(background: Rgb | undefined): Image {
    const { pixels, image, exposed } = this;
    const { data, width } = image;
    const [red, green, blue] = background ?? [0, 0, 0];
    const empty = Uint8Array.of(linearToByte(red), linearToByte(green), linearToByte(blue), background ? 255 : 0);
    new Uint32Array(data.buffer).fill(new Uint32Array(empty.buffer)[0]);

    for (let y = exposed.top; y < exposed.bottom; y++) {
      for (let at = (y * width + exposed.left) * 4; at < (y * width + exposed.right) * 4; at += 4) {
        const covered = pixels[at + 3];
        if (covered < 1 / 510) continue;
        const behind = background ? 1 - covered : 0;
        const scale = 1 / (covered + behind);
        data[at] = linearToByte((pixels[at] + red * behind) * scale);
        data[at + 1] = linearToByte((pixels[at + 1] + green * behind) * scale);
        data[at + 2] = linearToByte((pixels[at + 2] + blue * behind) * scale);
        data[at + 3] = (covered + behind) * 255 + 0.5;
      }
    }
    return image;
  }
}
