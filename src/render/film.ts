import { linearToByte, type Rgb } from '../image/color.ts';
import { createImage, type Image } from '../image/image.ts';
import { Region } from './raster/region.ts';
import { fragments } from './shading/fragments.ts';

/** Adds up the light in each pixel, in linear color, and encodes it to sRGB at the end. */
export class Film {
  /** Red, green and blue, premultiplied by the fourth number: the share of the pixel that is covered. */
  pixels = new Float32Array(0);
  /** Outside this, the pixels are clear. */
  readonly exposed = new Region();
  private image = createImage(0, 0);
  private bytes = new DataView(this.image.data.buffer);
  /** The share of the current stack of fragments that is not yet hidden. */
  private letThrough = 0;

  clear(width: number, height: number): void {
    if (width === this.image.width && height === this.image.height) {
      this.exposed.fill(this.pixels, width, 0, 4);
    } else {
      this.image = createImage(width, height);
      this.bytes = new DataView(this.image.data.buffer);
      this.pixels = new Float32Array(width * height * 4);
    }
    this.exposed.clear();
  }

  addFragments(): void {
    const { count, pixel, coverage, alpha, color } = fragments;
    const { pixels } = this;
    let letThrough = this.letThrough;
    for (let i = 0; i < count; i++) {
      if (coverage[i] > 1) {
        this.fillBlock(i);
        continue;
      }
      if (coverage[i] > 0) letThrough = coverage[i];
      const share = letThrough * alpha[i];
      letThrough -= share;
      const at = pixel[i] * 4;
      pixels[at] += share * color.red[i];
      pixels[at + 1] += share * color.green[i];
      pixels[at + 2] += share * color.blue[i];
      pixels[at + 3] += share;
    }
    this.letThrough = letThrough;
  }

  /** A fragment that stands for two by two whole pixels. */
  private fillBlock(i: number): void {
    const { pixel, color } = fragments;
    const { pixels } = this;
    for (let corner = 0; corner < 4; corner++) {
      const at = (pixel[i] + (corner & 1) + (corner >> 1) * this.image.width) * 4;
      pixels[at] = color.red[i];
      pixels[at + 1] = color.green[i];
      pixels[at + 2] = color.blue[i];
      pixels[at + 3] = 1;
    }
  }

  /** The image is reused by the next frame. */
  develop(background: Rgb | undefined): Image {
    const { image, exposed } = this;
    const behind = Float64Array.from(background ? [...background, 1] : [0, 0, 0, 0]);
    const empty = Uint8Array.from(behind, linearToByte);
    new Uint32Array(image.data.buffer).fill(new Uint32Array(empty.buffer)[0]);
    for (let y = exposed.top; y < exposed.bottom; y++) {
      this.developRun(y * image.width + exposed.left, y * image.width + exposed.right, behind);
    }
    return image;
  }

  private developRun(start: number, end: number, behind: Float64Array): void {
    const { pixels, bytes } = this;
    for (let at = start * 4; at < end * 4; at += 4) {
      const covered = pixels[at + 3];
      // Under half a step of alpha, the pixel stays as the background left it.
      if (covered < 1 / 510) continue;
      let red = pixels[at];
      let green = pixels[at + 1];
      let blue = pixels[at + 2];
      let alpha = 255;
      if (covered !== 1) {
        const rest = behind[3] * (1 - covered);
        const scale = 1 / (covered + rest);
        red = (red + behind[0] * rest) * scale;
        green = (green + behind[1] * rest) * scale;
        blue = (blue + behind[2] * rest) * scale;
        alpha = ((covered + rest) * 255 + 0.5) | 0;
      }
      bytes.setInt32(
        at,
        linearToByte(red) | (linearToByte(green) << 8) | (linearToByte(blue) << 16) | (alpha << 24),
        true,
      );
    }
  }
}
