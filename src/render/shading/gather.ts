import { STEP_LENGTH, type Steps } from '../../base/steps.ts';
import type { Draw } from '../draws.ts';
import type { Frame } from '../frame.ts';
import { type Layers, MAX_LAYERS } from '../raster/layers.ts';
import { NO_TRIANGLE, type VisibilityBuffer } from '../raster/visibility.ts';
import { BATCH_SIZE, fragments } from './fragments.ts';

const MAX_SAMPLES = 256;
/** In a moving picture, triangles count as one surface if their slopes differ by less than about 25 degrees. */
const SAME_SURFACE_BEND = 0.5;

/** In model radii: the longest step between shaded pixels, which is a fraction of the blur at a shadow's edge. */
const LONGEST_STEP = 0.007;

/** In pixels. Only a default still of the model's own colors skips any. */
function longestStepOf({ view, options, isMoving, wholeLens }: Frame): number {
  if (view.plain || isMoving || options.scales?.length || options.variation) return 1;
  return Math.min((LONGEST_STEP * wholeLens.scaleX) / Math.max(view.zoom, 1), 16) | 0;
}

const integers = (): Int32Array => new Int32Array(MAX_SAMPLES);
/** The triangles in the current pixel: their ids, their numbers of samples, and the sums of those samples' x and y. */
const inPixel = { ids: integers(), counts: integers(), sumsX: integers(), sumsY: integers() };

/** The ids of the see-through triangles at the current sample. */
const stack = new Int32Array(MAX_LAYERS);

/** Turns samples into fragments, so that a triangle is shaded once in each pixel, however many samples it holds. */
export class Gatherer {
  private readonly frame: Frame;
  private readonly buffer: VisibilityBuffer;
  private readonly layers: Layers | undefined;
  private readonly draws: readonly Draw[];
  private readonly shadeBatch: () => void;

  constructor(
    frame: Frame,
    buffer: VisibilityBuffer,
    layers: Layers | undefined,
    draws: readonly Draw[],
    shadeBatch: () => void,
  ) {
    this.frame = frame;
    this.buffer = buffer;
    this.layers = layers;
    this.draws = draws;
    this.shadeBatch = shadeBatch;
  }

  /** No fragments are left waiting between two steps. */
  *gather(): Steps {
    const { frame, buffer, layers } = this;
    const side = frame.samplesPerSide;
    const { left, top, right, bottom } = buffer.drawn.inPixels(side).inRows(frame.shownRows, 0);
    fragments.count = 0;
    const longestStep = longestStepOf(frame);
    let row = top;
    if (frame.shadesInBlocks && !layers) {
      for (; row * side + 2 <= bottom * side; row += 2 / side)
        this.gatherBlocks(row * side, (left * side) & ~1, right * side);
    }
    for (const rowsInAStep = Math.ceil(STEP_LENGTH / (right - left)); row < bottom; row++) {
      if (side > 1 || layers) this.gatherPixels(row, left, right);
      else if (longestStep > 1) this.gatherSpans(row, left, right, longestStep);
      else this.gatherRow(row, left, right);
      if ((row + 1 - top) % rowsInAStep !== 0) continue;
      this.flush();
      yield;
      fragments.count = 0;
    }
    this.flush();
  }

  private gatherPixels(row: number, left: number, right: number): void {
    const { only } = this.buffer;
    const [start, end] = only ? [only.numbers[only.at(left, row)], only.numbers[only.at(right, row)]] : [left, right];
    for (let i = start; i < end; i++) this.gatherPixel(only ? only.columns[i] : i, row);
  }

  /** For a buffer with one sample in each pixel, and no layers. */
  private gatherRow(row: number, left: number, right: number): void {
    const { ids, width } = this.buffer;
    for (let column = left, pixel = row * width + left; column < right; column++, pixel++) {
      if (ids[pixel] !== NO_TRIANGLE) this.add(pixel, ids[pixel], column, row, 1);
    }
  }

  /**
   * Light changes slowly along a wide triangle of one color. So a span of it is shaded at its ends and every few pixels, and
   * the film fills in the rest. The normal may turn by a crease's angle along it, and no highlight must fall in a gap.
   */
  private gatherSpans(row: number, left: number, right: number, longestStep: number): void {
    const { ids, sources, slopes, width } = this.buffer;
    const rowStart = Math.imul(row, width);
    for (let start = left | 0, end = start; start < right; start = end) {
      const id = ids[rowStart + start];
      do end++;
      while (end < right && ids[rowStart + end] === id);
      if (id === NO_TRIANGLE) continue;
      const { isUniform, material } = this.draws[sources[id << 1]];
      const safeStep = (end - start) * Math.min(material.roughness, this.frame.view.roughness ?? 1);
      const slant = Math.max(Math.abs(slopes[id * 3]) * this.frame.wholeLens.scaleX, 1);
      const step = isUniform ? Math.max(Math.min(safeStep, longestStep / slant) | 0, 1) : 1;
      for (
        let last = start - 1, column = start;
        last < end - 1;
        last = column, column = Math.min(column + step, end - 1)
      ) {
        this.add(rowStart + column, id, column, row, 1, 0, column - last - 1);
      }
    }
  }

  /** Two rows of samples from `y`, in blocks of two by two. One on a smooth surface of one material is one fragment. */
  private gatherBlocks(y: number, left: number, right: number): void {
    const { ids, depths, slopes, sources } = this.buffer;
    const width = this.buffer.width | 0;
    const shift = (this.frame.samplesPerSide - 1) | 0;
    const rowStart = ((y >> shift) * (width >> shift)) | 0;
    const level = 1 / this.frame.sampleLens.scaleX;
    const coverage = 4 >> (2 * shift);
    for (let x = left | 0, upper = (y * width + left) | 0; x < right; x += 2, upper += 2) {
      const lower = (upper + width) | 0;
      const a = ids[upper];
      const b = ids[upper + 1];
      const c = ids[lower];
      const d = ids[lower + 1];
      if ((a | b | c | d) === NO_TRIANGLE) continue;

      const draw = sources[a << 1];
      const slopeX = slopes[Math.imul(a, 3)];
      const slopeY = slopes[Math.imul(a, 3) + 1];
      const corner = depths[upper];
      // An empty sample is infinitely far off.
      const step = Math.abs(depths[upper + 1] - corner - slopeX) + Math.abs(depths[lower] - corner - slopeY);
      const twist = Math.abs(depths[lower + 1] - corner - slopeX - slopeY);
      const bend = Math.abs(slopes[Math.imul(d, 3)] - slopeX) + Math.abs(slopes[Math.imul(d, 3) + 1] - slopeY);
      const isSmooth = step + bend + twist < 2 * SAME_SURFACE_BEND * (level + Math.abs(slopeX) + Math.abs(slopeY));
      if (isSmooth && ((draw ^ sources[b << 1]) | (draw ^ sources[c << 1]) | (draw ^ sources[d << 1])) === 0) {
        this.add(rowStart + (x >> shift), a, x + 0.5, y + 0.5, coverage, 0.5);
      } else if (shift === 1) {
        this.gatherPixel(x >> 1, y >> 1);
      } else {
        this.gatherRow(y, x, x + 2);
        this.gatherRow(y + 1, x, x + 2);
      }
    }
  }

  private gatherPixel(column: number, row: number): void {
    const { buffer, layers } = this;
    const { ids, counts, sumsX, sumsY } = inPixel;
    const side = this.frame.samplesPerSide;
    const pixel = row * this.frame.camera.lens.width + column;
    const left = column * side;
    const top = row * side;
    const first = buffer.firstSample(column, row, side);
    if (layers && this.isOneStack(first, layers)) {
      this.addStack(pixel, first, left, top, side, layers);
      return;
    }
    let found = 0;
    for (let y = top; y < top + side; y++) {
      for (let x = left, sample = first + (y - top) * buffer.stride; x < left + side; x++, sample++) {
        const id = buffer.ids[sample];
        if (layers && layers.counts[sample] > 0) {
          this.addStack(pixel, sample, x, y, 1, layers);
        } else if (id !== NO_TRIANGLE) {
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
    for (let i = 0; i < found; i++) {
      this.add(pixel, ids[i], sumsX[i] / counts[i], sumsY[i] / counts[i], counts[i] / (side * side));
    }
  }

  /** Whether all samples of a pixel have the same layers over the same triangle. */
  private isOneStack(first: number, layers: Layers): boolean {
    const { ids, stride } = this.buffer;
    const side = this.frame.samplesPerSide;
    if (layers.counts[first] === 0) return false;
    for (let i = 1; i < side * side; i++) {
      const sample = first + ((i / side) | 0) * stride + (i % side);
      if (ids[sample] !== ids[first] || !layers.areAlike(first, sample)) return false;
    }
    return true;
  }

  /** The see-through layers of a square of samples from front to back, then the opaque triangle behind them. */
  private addStack(pixel: number, sample: number, x: number, y: number, side: number, layers: Layers): void {
    const column = x + (side - 1) / 2;
    const row = y + (side - 1) / 2;
    const coverage = (side / this.frame.samplesPerSide) ** 2;
    for (let i = 0, count = layers.read(sample, stack); i < count; i++) {
      this.add(pixel, stack[i], column, row, i === 0 ? coverage : 0);
    }
    if (this.buffer.ids[sample] !== NO_TRIANGLE) this.add(pixel, this.buffer.ids[sample], column, row, 0);
  }

  private add(pixel: number, id: number, column: number, row: number, coverage: number, leeway = 0, skipped = 0): void {
    const i = fragments.count++;
    fragments.pixel[i] = pixel;
    fragments.id[i] = id;
    fragments.column[i] = column;
    fragments.row[i] = row;
    fragments.leeway[i] = leeway;
    fragments.coverage[i] = coverage;
    fragments.skipped[i] = skipped;
    if (i === BATCH_SIZE - 1) this.flush();
  }

  private flush(): void {
    this.shadeBatch();
    fragments.count = 0;
  }
}
