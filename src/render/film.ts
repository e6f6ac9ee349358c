import { linearToByte, type Rgb } from '../image/color.ts';
import { createImage, type Image } from '../image/image.ts';
import { mix } from '../math/scalar.ts';
import type { FinePixels } from './raster/fine-pixels.ts';
import { Region } from './raster/region.ts';
import { fragments } from './shading/fragments.ts';

/** Adds up the light in each pixel, in linear color, and encodes it to sRGB at the end. */
export class Film {
  /** Red, green and blue, premultiplied by the fourth number: the share of the pixel that is covered. */
  pixels = new Float32Array(0);
  /** Outside this, the pixels are clear. */
  readonly exposed = new Region();
  private image = createImage(0, 0);
  /** The image's pixels, red in the low byte. */
  private words: Int32Array = new Int32Array(0);
  /** The share of the current stack of fragments that is not yet hidden. */
  private transmittance = 0;

  clear(width: number, height: number): void {
    // New memory that is read before it is written has to be mapped twice.
    if (this.pixels.length < width * height * 4) this.pixels = new Float32Array(width * height * 4).fill(0);
    else this.exposed.fill(this.pixels, this.image.width, 0, 4);
    if (width !== this.image.width || height !== this.image.height) {
      this.image = createImage(width, height);
      this.words = new Int32Array(this.image.data.buffer);
    }
    this.exposed.clear();
  }

  /** Takes the light out of these pixels again. */
  erase(fine: FinePixels): void {
    const { width } = this.image;
    fine.forEachRun((row, left, right) => this.pixels.fill(0, (row * width + left) * 4, (row * width + right) * 4));
  }

  addFragments(): void {
    const { count, pixel, coverage, skipped, alpha, color } = fragments;
    const { pixels } = this;
    let transmittance = this.transmittance;
    for (let i = 0; i < count; i++) {
      if (coverage[i] > 1) {
        this.fillBlock(i);
        continue;
      }
      if (coverage[i] > 0) transmittance = coverage[i];
      const share = transmittance * alpha[i];
      transmittance -= share;
      const at = pixel[i] << 2;
      pixels[at] += share * color.red[i];
      pixels[at | 1] += share * color.green[i];
      pixels[at | 2] += share * color.blue[i];
      pixels[at | 3] += share;
      if (skipped[i] > 0) this.fadeTo(at, skipped[i]);
    }
    this.transmittance = transmittance;
  }

  /** Fills the `count` pixels before the one at `end`, which lie between two that are opaque. */
  private fadeTo(end: number, count: number): void {
    const { pixels } = this;
    const start = (end - ((count + 1) << 2)) | 0;
    const step = 1 / (count + 1);
    for (let at = start + 4, share = step; at < end; at += 4, share += step) {
      pixels[at] = mix(pixels[start], pixels[end], share);
      pixels[at | 1] = mix(pixels[start | 1], pixels[end | 1], share);
      pixels[at | 2] = mix(pixels[start | 2], pixels[end | 2], share);
      pixels[at | 3] = 1;
    }
  }

  /** Writes a fragment that covers a block of two by two pixels. */
  private fillBlock(i: number): void {
    const { pixels } = this;
    const { red, green, blue } = fragments.color;
    const upper = fragments.pixel[i] << 2;
    const lower = (upper + (this.image.width << 2)) | 0;
    pixels[upper] = pixels[upper + 4] = pixels[lower] = pixels[lower + 4] = red[i];
    pixels[upper + 1] = pixels[upper + 5] = pixels[lower + 1] = pixels[lower + 5] = green[i];
    pixels[upper + 2] = pixels[upper + 6] = pixels[lower + 2] = pixels[lower + 6] = blue[i];
    pixels[upper + 3] = pixels[upper + 7] = pixels[lower + 3] = pixels[lower + 7] = 1;
  }

  /** Encodes the pixels to sRGB, over the background. The image is reused by the next frame. */
  develop(background: Rgb | undefined): Image {
    const { image, exposed } = this;
    this.words.fill(background ? wordOf(background[0], background[1], background[2], 255) : 0);
    for (let y = exposed.top; y < exposed.bottom; y++) {
      this.developRun(y * image.width + exposed.left, y * image.width + exposed.right, background);
    }
    return image;
  }

  private developRun(start: number, end: number, background: Rgb | undefined): void {
    const { pixels, words } = this;
    for (let pixel = start | 0; pixel < end; pixel++) {
      const at = pixel << 2;
      const covered = pixels[at | 3];
      // Under half a step of alpha, the pixel stays as the background left it.
      if (covered < 1 / 510) continue;
      let red = pixels[at];
      let green = pixels[at | 1];
      let blue = pixels[at | 2];
      let alpha = 255;
      if (covered !== 1 && background) {
        red += background[0] * (1 - covered);
        green += background[1] * (1 - covered);
        blue += background[2] * (1 - covered);
      } else if (covered !== 1) {
        red /= covered;
        green /= covered;
        blue /= covered;
        alpha = (covered * 255 + 0.5) | 0;
      }
      words[pixel] = wordOf(red, green, blue, alpha);
    }
  }
}

const wordOf = (red: number, green: number, blue: number, alpha: number): number =>
  linearToByte(red) | (linearToByte(green) << 8) | (linearToByte(blue) << 16) | (alpha << 24);
