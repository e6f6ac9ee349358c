import type { Range } from '../../geometry/mesh.ts';
import type { Film } from '../film.ts';
import type { Frame } from '../frame.ts';
import type { FinePixels } from '../raster/fine-pixels.ts';
import { Region } from '../raster/region.ts';
import type { VisibilityBuffer } from '../raster/visibility.ts';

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
    const side = frame.samplesPerSide;
    for (let row = top; row < bottom; row++) {
      const [start, end, first] = [this.at(left, row), this.at(right, row), (row * width * side + left) * side];
      this.dimming.fill(0, start, end);
      if (side === 1) this.copyRun(start, end, sampleDepths, first);
      else this.buildRun(start, end, sampleDepths, first, width * side, side, needsAll);
    }
  }

  /** Builds the pixels of a buffer that has only some again, from all of their samples. */
  refine(buffer: VisibilityBuffer, fine: FinePixels): void {
    const { region } = this;
    fine.forEachRun((row, runStart, runEnd) => {
      const left = Math.max(runStart, region.left);
      const right = Math.min(runEnd, region.right);
      if (row < region.top || row >= region.bottom || left >= right) return;
      const first = buffer.firstSample(left, row, fine.side);
      this.buildRun(this.at(left, row), this.at(right, row), buffer.depths, first, buffer.stride, fine.side, true);
    });
  }

  /** Limits shading to these rows and a margin around them. The depths of the other rows can still be read. */
  narrow(rows: Range, margin: number): void {
    this.region = this.region.inRows(rows, margin);
  }

  private copyRun(start: number, end: number, samples: Float32Array, first: number): void {
    const { depths } = this;
    for (let at = start | 0, sample = first | 0; at < end; at++, sample++) {
      depths[at] = samples[sample] === -Infinity ? NO_SURFACE : samples[sample];
    }
  }

  /** The samples of the pixel at `start` begin at `first`, in rows that are `width` apart. */
  private buildRun(
    start: number,
    end: number,
    samples: Float32Array,
    first: number,
    width: number,
    side: number,
    needsAll: boolean,
  ): void {
    const { depths } = this;
    const across = (side - 1) | 0;
    const down = Math.imul(across, width);
    for (let at = start | 0; at < end; at++, first += side) {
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
