import type { Range } from '../../geometry/mesh.ts';
import type { Film } from '../film.ts';
import type { Frame } from '../frame.ts';
import type { FinePixels } from '../raster/fine-pixels.ts';
import { Region } from '../raster/region.ts';

/** The depth where there is no surface: far behind anything, and still a number to compute with. */
export const NO_SURFACE = -1000;
/** In model radii. Depths are not averaged across a taller step: the mean would float, and occlude the wall behind. */
const TALL_STEP = 0.5;
/** The negative dimming at which a pixel is brightest. */
const MOST_BRIGHTENING = -0.5;

/** The picture as a relief: each pixel's mean depth, and how much the effects dim it. */
export class Relief {
  /** With a margin all around, so that effects read past the picture's edge without a check. */
  depths = new Float32Array(0);
  /** Laid out like `depths`. A small value is about the share of light that a pixel loses. No value makes it black. */
  dimming = new Float32Array(0);
  stride = 0;
  margin = 0;
  /** Where the effects work. */
  region = new Region();
  private readonly filled = new Region();

  /** The index of a pixel in `depths` and `dimming`. */
  at(column: number, row: number): number {
    return (row + this.margin) * this.stride + column + this.margin;
  }

  /** `sampleDepths` is −Infinity where there is no surface. With `needsAll`, a pixel that is partly covered has none. */
  build(frame: Frame, sampleDepths: Float32Array, samples: Region, margin: number, needsAll: boolean): void {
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
    for (let row = top; row < bottom; row++) this.buildRun(row, left, right, sampleDepths, frame, needsAll);
  }

  /** Builds these pixels again, from all of their samples. */
  refine(frame: Frame, sampleDepths: Float32Array, fine: FinePixels): void {
    const { region } = this;
    fine.forEachRun((row, left, right) => {
      if (row < region.top || row >= region.bottom) return;
      this.buildRun(row, Math.max(left, region.left), Math.min(right, region.right), sampleDepths, frame, true);
    });
  }

  /** Limits shading to these rows and a margin around them. The depths of the other rows can still be read. */
  narrow(rows: Range, margin: number): void {
    this.region = this.region.inRows(rows, margin);
  }

  private buildRun(
    row: number,
    left: number,
    right: number,
    samples: Float32Array,
    { samplesPerSide, sampleLens }: Frame,
    needsAll: boolean,
  ): void {
    const { depths, dimming } = this;
    const side = samplesPerSide | 0;
    const width = sampleLens.width | 0;
    const start = this.at(left, row) | 0;
    const end = this.at(right, row) | 0;
    const [across, down] = [side - 1, (side - 1) * width];
    for (let at = start, first = ((row * width + left) * side) | 0; at < end; at++, first += side) {
      dimming[at] = 0;
      depths[at] = NO_SURFACE;
      const topLeft = samples[first];
      if (topLeft === -Infinity && needsAll) continue;
      const topRight = samples[first + across];
      const bottomLeft = samples[first + down];
      const bottomRight = samples[first + down + across];
      // One missing sample makes the mean −Infinity.
      const mean = side > 2 ? meanOf(samples, first, side, width) : (topLeft + topRight + bottomLeft + bottomRight) / 4;
      if (mean !== -Infinity) {
        depths[at] = Math.abs(topLeft - bottomRight) + Math.abs(bottomLeft - topRight) > TALL_STEP ? topLeft : mean;
      } else if (!needsAll) {
        depths[at] = meanOfCovered(samples, first, side, width);
      }
    }
  }

  /** Darkens the film. */
  apply(film: Film, width: number): void {
    for (let row = this.region.top; row < this.region.bottom; row++) this.applyRow(row, film.pixels, width);
  }

  private applyRow(row: number, pixels: Float32Array, width: number): void {
    const { dimming, region } = this;
    const end = this.at(region.right, row) | 0;
    for (
      let at = this.at(region.left, row) | 0, pixel = ((row * width + region.left) * 4) | 0;
      at < end;
      at++, pixel += 4
    ) {
      if (dimming[at] === 0) continue;
      const amount = dimming[at] > MOST_BRIGHTENING ? dimming[at] : MOST_BRIGHTENING;
      const kept = 1 / (1 + amount + amount * amount);
      pixels[pixel] *= kept;
      pixels[pixel | 1] *= kept;
      pixels[pixel | 2] *= kept;
    }
  }
}

function meanOf(samples: Float32Array, first: number, side: number, width: number): number {
  let sum = 0;
  for (let start = first; start < first + side * width; start += width) {
    for (let at = start; at < start + side; at++) sum += samples[at];
  }
  return sum / (side * side);
}

function meanOfCovered(samples: Float32Array, first: number, side: number, width: number): number {
  let sum = 0;
  let count = 0;
  for (let start = first; start < first + side * width; start += width) {
    for (let at = start; at < start + side; at++) {
      if (samples[at] === -Infinity) continue;
      sum += samples[at];
      count++;
    }
  }
  return count > 0 ? sum / count : NO_SURFACE;
}
