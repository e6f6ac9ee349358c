// Gaussian splats, blended as in Kerbl et al. 2023, "3D Gaussian Splatting for Real-Time Radiance Field Rendering".
import { RUN_LENGTH, type Steps } from '../../base/steps.ts';
import { LINEAR_OF_BYTE, linearToByte } from '../../image/color.ts';
import type { Film } from '../film.ts';
import type { Frame } from '../frame.ts';
import type { InstanceList } from '../instance-list.ts';
import { Region } from '../raster/region.ts';
import { ELLIPSE_WIDTH, Ellipses, FAINTEST_SPLAT, LONGEST_REACH } from './ellipses.ts';

const MOST_OPAQUE = 0.99;
/** In a moving frame, this takes the place of `FAINTEST_SPLAT` for what lies behind a sample. */
const FAINTEST_BEHIND = 1 / 12;
const SAMPLES_IN_A_STEP = 500_000;
/** The Gaussian by squared distance, in this many steps to a variance. */
const FALLOFF_STEPS = 256;
const FALLOFF = new Float32Array(FALLOFF_STEPS * LONGEST_REACH + 2).map((_, i) =>
  Math.exp(-(i + 0.5) / FALLOFF_STEPS / 2),
);

const fetched = new Float32Array(RUN_LENGTH);

/** Brings some ellipses into the cache. They lie all over memory, and a plain loop can wait for many of them at once. */
function prefetch(values: Float32Array, order: Uint32Array, start: number, end: number): void {
  for (let i = start; i < end; i++) {
    fetched[i - start] = values[order[i] * ELLIPSE_WIDTH] + values[(order[i] + 1) * ELLIPSE_WIDTH - 1];
  }
}

/** The mean of a pixel's samples. */
const sum = new Float64Array(4);

/** The first sample past a place, kept within a grid of this size. */
const firstAfter = (place: number, size: number): number =>
  place < 0 ? 0 : place < size ? ((place | 0) + 1) | 0 : size;

/** The bits of a word that stand for the places from `start` up to `end`, which are in order and from 0 to 32. */
const bitsBetween = (start: number, end: number): number => (start < end ? (-1 >>> (32 - end + start)) << start : 0);

/** The splats of all instances, sorted together and blended from front to back. */
export class SplatLayer {
  private readonly ellipses = new Ellipses();
  /** For each sample, red, green and blue in sRGB, premultiplied by the fourth number: how much they hide. */
  private samples = new Float32Array(0);
  private width = 0;
  /** A sample that lets less than this through takes no more splats. */
  private leftOut = FAINTEST_SPLAT;
  /** Whether there is nothing but splats to hide them. */
  private isAlone = true;
  /**
   * A bit for each sample that splats can still show in, as most lie behind others. A word holds 32 samples of a row,
   * and the words run down the picture first.
   */
  private open = new Int32Array(0);
  private readonly drawn = new Region();

  /** The depths are those of the samples of the faces and of the ink, which hide the splats behind them. */
  *draw(frame: Frame, instances: InstanceList, faces: Float32Array, ink: Float32Array, film: Film): Steps {
    const { ellipses } = this;
    const { width, height } = frame.sampleLens;
    ellipses.clear();
    this.isAlone = true;
    for (let instance = 0; instance < instances.count; instance++) {
      const mesh = instances.meshes[instance];
      if (mesh.splats) yield* ellipses.add(mesh, instances.matrixOf(instance, frame.camera.toView), frame);
      else this.isAlone = false;
    }
    if (ellipses.count === 0) return;
    if (this.samples.length < width * height * 4) this.samples = new Float32Array(width * height * 4);
    else this.drawn.fill(this.samples, this.width, 0, 4);
    this.width = width;
    this.leftOut = frame.isMoving ? FAINTEST_BEHIND : FAINTEST_SPLAT;
    this.open = new Int32Array(Math.ceil(width / 32) * height).fill(-1);
    this.drawn.set(width, height, 0, 0);

    const order = yield* ellipses.sorted();
    for (let start = 0, work = 0; start < order.length; start += RUN_LENGTH) {
      const end = Math.min(start + RUN_LENGTH, order.length);
      prefetch(ellipses.values, order, start, end);
      for (let i = start; i < end; i++) work += this.blend(order[i] * ELLIPSE_WIDTH, height, faces, ink);
      if (work < SAMPLES_IN_A_STEP) continue;
      work = 0;
      yield;
    }
    const region = this.drawn.inPixels(frame.samplesPerSide);
    film.exposed.include(region);
    for (let y = region.top; y < region.bottom; y++) {
      for (let x = region.left; x < region.right; x++) this.print(x, y, frame, film.pixels);
      if (y % 64 === 63) yield;
    }
  }

  /** Blends an ellipse behind those before it, and gives the number of samples that it went through. */
  private blend(at: number, height: number, faces: Float32Array, ink: Float32Array): number {
    const { samples, width, drawn, open, leftOut, isAlone } = this;
    const { values } = this.ellipses;
    // biome-ignore format: one ellipse, measured from the first sample's center
    const x = values[at] - 0.5, y = values[at + 1] - 0.5, depth = values[at + 2],
      xx = values[at + 3], xy = values[at + 4], yy = values[at + 5], opacity = values[at + 6], reach = values[at + 7],
      red = values[at + 8], green = values[at + 9], blue = values[at + 10];
    // Each row holds a Gaussian of the same variance, whose center moves along a line.
    const perDown = 1 / yy;
    const slope = xy * perDown;
    const rowVariance = xx - xy * slope;
    if (!(rowVariance > 0 && rowVariance < Infinity)) return 0;
    const halfHeight = Math.sqrt(reach * yy);
    const halfWidth = Math.sqrt(reach * xx);
    const top = firstAfter(y - halfHeight, height);
    const bottom = firstAfter(y + halfHeight, height);
    const left = firstAfter(x - halfWidth, width);
    const right = firstAfter(x + halfWidth, width);
    if (left >= right || top >= bottom) return 1;
    if (left < drawn.left) drawn.left = left;
    if (right > drawn.right) drawn.right = right;
    if (top < drawn.top) drawn.top = top;
    if (bottom > drawn.bottom) drawn.bottom = bottom;

    const stepsAcross = FALLOFF_STEPS / rowVariance;
    let work = 1;
    for (let first = left & ~31; first < right; first += 32) {
      const inBox = bitsBetween(Math.max(left - first, 0), Math.min(right - first, 32));
      work += bottom - top;
      for (let row = top, word = (first >> 5) * height + top; row < bottom; row++, word++) {
        let stillOpen = open[word];
        const down = (row - y) * (row - y) * perDown;
        if ((stillOpen & inBox) === 0 || down >= reach) continue;
        const middle = x + slope * (row - y) - first;
        const halfRow = Math.sqrt((reach - down) * rowVariance);
        let bits = stillOpen & inBox & bitsBetween(firstAfter(middle - halfRow, 32), firstAfter(middle + halfRow, 32));
        for (const steps = down * FALLOFF_STEPS; bits !== 0; work++) {
          const column = 31 - Math.clz32(bits);
          bits ^= 1 << column;
          const sample = (row * width + first + column) | 0;
          if (!isAlone && (faces[sample] > depth || ink[sample] > depth)) {
            stillOpen ^= 1 << column;
            continue;
          }
          const to = sample << 2;
          const hidden = samples[to | 3];
          const alpha = opacity * FALLOFF[(steps + (column - middle) * (column - middle) * stepsAcross) | 0];
          const share = (alpha < MOST_OPAQUE ? alpha : MOST_OPAQUE) * (1 - hidden);
          samples[to] += share * red;
          samples[to | 1] += share * green;
          samples[to | 2] += share * blue;
          samples[to | 3] = hidden + share;
          stillOpen ^= ((hidden + share + leftOut) | 0) << column;
        }
        open[word] = stillOpen;
      }
    }
    return work;
  }

  /** Lays a pixel's samples over the film. Splats were fitted by blending sRGB values, so that is done here too. */
  private print(x: number, y: number, { samplesPerSide: side, camera, view }: Frame, pixels: Float32Array): void {
    const { samples, width, leftOut } = this;
    for (let k = 0; k < 4; k++) sum[k] = 0;
    for (let row = y * side; row < (y + 1) * side; row++) {
      for (let at = (row * width + x * side) * 4, end = at + side * 4; at < end; at += 4) {
        // What was left out behind a covered sample is taken to look like what is in front.
        const weight = 1 / (side * side * (samples[at + 3] + leftOut >= 1 ? samples[at + 3] : 1));
        for (let k = 0; k < 4; k++) sum[k] += weight * samples[at + k];
      }
    }
    const alpha = sum[3];
    if (alpha === 0) return;
    const at = (y * camera.lens.width + x) * 4;
    const { background } = view;
    const filled = pixels[at + 3];
    const behind = background ? 1 : filled;
    const total = alpha + (1 - alpha) * behind;
    for (let k = 0; k < 3; k++) {
      const under = background ? pixels[at + k] + (1 - filled) * background[k] : pixels[at + k] / (filled || 1);
      const stored = 255 * sum[k] + (1 - alpha) * behind * linearToByte(under);
      pixels[at + k] = total * LINEAR_OF_BYTE[(Math.min(stored / total, 255) + 0.5) | 0];
    }
    pixels[at + 3] = total;
  }
}
