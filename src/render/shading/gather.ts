import { STEP_LENGTH, type Steps } from '../../geometry/steps.ts';
import type { Frame } from '../frame.ts';
import { type Layers, MAX_LAYERS, NO_LAYER } from '../raster/layers.ts';
import { NOTHING, type VisibilityBuffer } from '../raster/visibility.ts';
import { BATCH_SIZE, fragments } from './fragments.ts';

const MAX_SAMPLES = 256;
/** In a moving picture, triangles count as one surface if their slopes differ by less than about 25 degrees. */
const SAME_SURFACE_BEND = 0.5;

// The triangles in the current pixel: their ids, their numbers of samples, and the sums of those samples' x and y.
const ids = new Int32Array(MAX_SAMPLES);
const counts = new Int32Array(MAX_SAMPLES);
const sumsX = new Int32Array(MAX_SAMPLES);
const sumsY = new Int32Array(MAX_SAMPLES);

/** Turns samples into fragments, so that a triangle is shaded once in each pixel, however many samples it holds. */
export class Gatherer {
  private readonly frame: Frame;
  private readonly buffer: VisibilityBuffer;
  private readonly layers: Layers | undefined;
  private readonly shadeBatch: () => void;

  constructor(frame: Frame, buffer: VisibilityBuffer, layers: Layers | undefined, shadeBatch: () => void) {
    this.frame = frame;
    this.buffer = buffer;
    this.layers = layers;
    this.shadeBatch = shadeBatch;
  }

  /** No fragments are left waiting between two steps. */
  *gather(): Steps {
    const { frame, buffer, layers } = this;
    const side = frame.samplesPerSide;
    const { left, top, right, bottom } = buffer.drawn.inPixels(side);
    fragments.count = 0;
    let row = top;
    if (frame.shadesInBlocks && !layers) {
      for (; row * side + 2 <= bottom * side; row += 2 / side)
        this.gatherBlocks(row * side, (left * side) & ~1, right * side);
    }
    for (const rowsInAStep = Math.ceil(STEP_LENGTH / (right - left)); row < bottom; row++) {
      this.gatherRow(row, left, right);
      if ((row + 1 - top) % rowsInAStep !== 0) continue;
      this.shadeBatch();
      yield;
      fragments.count = 0;
    }
    this.shadeBatch();
  }

  private gatherRow(row: number, left: number, right: number): void {
    const { ids, width } = this.buffer;
    if (this.frame.samplesPerSide > 1 || this.layers) {
      for (let column = left; column < right; column++) this.gatherPixel(column, row);
      return;
    }
    for (let column = left, pixel = row * width + left; column < right; column++, pixel++) {
      if (ids[pixel] !== NOTHING) this.add(pixel, ids[pixel], 1, column, row, 1);
    }
  }

  /** Two rows of samples from `y`, in blocks of two by two. */
  private gatherBlocks(y: number, left: number, right: number): void {
    const { ids, width } = this.buffer;
    const shift = this.frame.samplesPerSide - 1;
    const rowStart = (y >> shift) * (width >> shift);
    for (let x = left, first = y * width + left; x < right; x += 2, first += 2) {
      if (this.isOneSurface(first)) {
        if (ids[first] !== NOTHING) this.add(rowStart + (x >> shift), ids[first], 2, 2 * x + 1, 2 * y + 1, 4);
      } else if (shift === 1) {
        this.gatherPixel(x >> 1, y >> 1);
      } else {
        this.gatherRow(y, x, x + 2);
        this.gatherRow(y + 1, x, x + 2);
      }
    }
  }

  /** Whether the two by two samples from `first` are all empty, or all on one smooth surface of one material. */
  private isOneSurface(first: number): boolean {
    const { ids, depths, slopes, sources, width } = this.buffer;
    const a = ids[first];
    const b = ids[first + 1];
    const c = ids[first + width];
    const d = ids[first + width + 1];
    if (((a ^ b) | (a ^ c) | (a ^ d)) === 0) return true;
    if (a === NOTHING || b === NOTHING || c === NOTHING || d === NOTHING) return false;
    const draw = sources[a * 2];
    if (((draw ^ sources[b * 2]) | (draw ^ sources[c * 2]) | (draw ^ sources[d * 2])) !== 0) return false;

    const slopeX = slopes[a * 3];
    const slopeY = slopes[a * 3 + 1];
    const step =
      Math.abs(depths[first + 1] - depths[first] - slopeX) + Math.abs(depths[first + width] - depths[first] - slopeY);
    const bend = Math.abs(slopes[d * 3] - slopeX) + Math.abs(slopes[d * 3 + 1] - slopeY);
    const twist = Math.abs(depths[first + width + 1] - depths[first] - slopeX - slopeY);
    const level = 1 / this.frame.sampleLens.scaleX;
    return step + bend + twist < 2 * SAME_SURFACE_BEND * (level + Math.abs(slopeX) + Math.abs(slopeY));
  }

  private gatherPixel(column: number, row: number): void {
    const { buffer, layers } = this;
    const side = this.frame.samplesPerSide;
    const pixel = row * this.frame.camera.lens.width + column;
    const left = column * side;
    const top = row * side;
    if (layers && this.isOneStack(top * buffer.width + left, layers)) {
      this.addStack(pixel, left, top, side, layers);
      return;
    }
    let found = 0;
    for (let y = top; y < top + side; y++) {
      for (let x = left; x < left + side; x++) {
        const id = buffer.ids[y * buffer.width + x];
        if (layers && layers.heads[y * buffer.width + x] !== NO_LAYER) {
          this.addStack(pixel, x, y, 1, layers);
        } else if (id !== NOTHING) {
          let i = 0;
          while (i < found && ids[i] !== id) i++;
          if (i === found) {
            ids[found++] = id;
            counts[i] = sumsX[i] = sumsY[i] = 0;
          }
          counts[i]++;
          sumsX[i] += x;
          sumsY[i] += y;
        }
      }
    }
    for (let i = 0; i < found; i++) this.add(pixel, ids[i], counts[i], sumsX[i], sumsY[i], counts[i]);
  }

  /** Whether all samples of a pixel have the same layers over the same triangle. */
  private isOneStack(first: number, layers: Layers): boolean {
    const { ids, width } = this.buffer;
    const side = this.frame.samplesPerSide;
    if (layers.heads[first] === NO_LAYER) return false;
    for (let i = 1; i < side * side; i++) {
      const sample = first + ((i / side) | 0) * width + (i % side);
      if (ids[sample] !== ids[first] || !layers.areAlike(first, sample)) return false;
    }
    return true;
  }

  /** The see-through layers of a square of samples from front to back, then the opaque triangle behind them. */
  private addStack(pixel: number, x: number, y: number, side: number, { heads, ids, behind }: Layers): void {
    const sample = y * this.buffer.width + x;
    const twiceX = 2 * x + side - 1;
    const twiceY = 2 * y + side - 1;
    for (let layer = heads[sample], i = 0; layer !== NO_LAYER && i < MAX_LAYERS; layer = behind[layer], i++) {
      this.add(pixel, ids[layer], 2, twiceX, twiceY, i === 0 ? side * side : 0);
    }
    if (this.buffer.ids[sample] !== NOTHING) this.add(pixel, this.buffer.ids[sample], 2, twiceX, twiceY, 0);
  }

  /** A fragment at the mean of `count` places whose x and y add up to `sumX` and `sumY`, that stands for `samples`. */
  private add(pixel: number, id: number, count: number, sumX: number, sumY: number, samples: number): void {
    const side = this.frame.samplesPerSide;
    const i = fragments.count++;
    fragments.pixel[i] = pixel;
    fragments.id[i] = id;
    fragments.column[i] = sumX / count;
    fragments.row[i] = sumY / count;
    fragments.coverage[i] = samples / (side * side);
    if (fragments.count === BATCH_SIZE) {
      this.shadeBatch();
      fragments.count = 0;
    }
  }
}
