import type { Film } from '../film.ts';
import type { Frame } from '../frame.ts';
import { Region } from '../raster/region.ts';

/** The depth where there is no surface: far behind anything, and still a number to compute with. */
export const NO_SURFACE = -1000;
/** In model radii. A mean across a taller step would be a ledge in midair, which occludes the wall behind it. */
const TALL_STEP = 0.5;
/** The negative dimming at which a pixel is brightest. */
const MOST_BRIGHTENING = -0.5;

/** The picture as a relief: each pixel's mean depth, and how much the effects dim it. */
export class Relief {
  /** With a margin all around, so that effects read past the picture's edge without a check. */
  depths = new Float32Array(0);
  /** Laid out as `depths` is. A small dimming is the share of light that a pixel loses, and none takes it all. */
  dimming = new Float32Array(0);
  stride = 0;
  margin = 0;
  readonly region = new Region();
  private readonly filled = new Region();

  /** The index of a pixel in `depths` and `dimming`. */
  at(column: number, row: number): number {
    return (row + this.margin) * this.stride + column + this.margin;
  }

  /** `sampleDepths` is −Infinity where there is no surface. A pixel needs `fewestSamples` on one to have a depth. */
  build(frame: Frame, sampleDepths: Float32Array, samples: Region, margin: number, fewestSamples: number): void {
    const { width, height } = frame.camera.lens;
    const stride = width + 2 * margin;
    const length = stride * (height + 2 * margin);
    if (length > this.depths.length) {
      this.depths = new Float32Array(length).fill(NO_SURFACE);
      this.dimming = new Float32Array(length);
    } else {
      this.filled.fill(this.depths, this.stride, NO_SURFACE);
    }
    this.stride = stride;
    this.margin = margin;
    const { left, top, right, bottom } = samples.inPixels(frame.samplesPerSide);
    this.region.set(left, top, right, bottom);
    this.filled.set(left + margin, top + margin, right + margin, bottom + margin);
    for (let row = top; row < bottom; row++) this.buildRow(row, sampleDepths, frame, fewestSamples);
  }

  private buildRow(
    row: number,
    sampleDepths: Float32Array,
    { samplesPerSide: side, sampleLens }: Frame,
    fewestSamples: number,
  ): void {
    const { depths, dimming } = this;
    const { left, right } = this.region;
    const { width } = sampleLens;
    for (let column = left, at = this.at(left, row); column < right; column++, at++) {
      let sum = 0;
      let count = 0;
      for (let y = 0, first = row * side * width + column * side; y < side; y++, first += width) {
        for (let x = 0; x < side; x++) {
          if (sampleDepths[first + x] === -Infinity) continue;
          sum += sampleDepths[first + x];
          count++;
        }
      }
      depths[at] = count >= fewestSamples ? sum / count : NO_SURFACE;
      const top = (row * width + column) * side;
      const bottom = top + (side - 1) * width;
      const range =
        Math.abs(sampleDepths[top] - sampleDepths[bottom + side - 1]) +
        Math.abs(sampleDepths[bottom] - sampleDepths[top + side - 1]);
      if (range > TALL_STEP && count === side * side) depths[at] = sampleDepths[top];
      dimming[at] = 0;
    }
  }

  /** Darkens the film. */
  apply(film: Film, width: number): void {
    for (let row = this.region.top; row < this.region.bottom; row++) this.applyRow(row, film.pixels, width);
  }

  private applyRow(row: number, pixels: Float32Array, width: number): void {
    const { dimming } = this;
    const { left, right } = this.region;
    for (let column = left, at = this.at(left, row); column < right; column++, at++) {
      const amount = dimming[at] > MOST_BRIGHTENING ? dimming[at] : MOST_BRIGHTENING;
      const kept = 1 / (1 + amount + amount * amount);
      const pixel = (row * width + column) * 4;
      pixels[pixel] *= kept;
      pixels[pixel + 1] *= kept;
      pixels[pixel + 2] *= kept;
    }
  }
}
