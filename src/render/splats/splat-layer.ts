// Gaussian splats, blended as in Kerbl et al. 2023, "3D Gaussian Splatting for Real-Time Radiance Field Rendering".
import type { Steps } from '../../base/steps.ts';
import type { Mesh } from '../../geometry/mesh.ts';
import { linearToByte, srgbToLinear } from '../../image/color.ts';
import type { Matrix } from '../../math/matrix.ts';
import type { Film } from '../film.ts';
import type { Frame } from '../frame.ts';
import type { InstanceList } from '../instance-list.ts';
import { Region } from '../raster/region.ts';
import { wholeScaleOf } from '../shading/color-scale.ts';
import type { Style } from '../styles.ts';
import { ELLIPSE_WIDTH, Ellipses, FAINTEST_SPLAT, SPLAT_REACH } from './ellipses.ts';

const MOST_OPAQUE = 0.99;
/** In a moving frame, in place of `FAINTEST_SPLAT`. */
const FAINTEST_MOVING = 1 / 32;
/** Tiles are four samples a side. */
const TILE_BITS = 2;
const SAMPLES_IN_A_STEP = 500_000;
/** The Gaussian by squared distance, in this many steps to a variance. */
const FALLOFF_STEPS = 256;
const FALLOFF = new Float32Array(FALLOFF_STEPS * SPLAT_REACH ** 2 + 2).map((_, i) =>
  Math.exp(-(i + 0.5) / FALLOFF_STEPS / 2),
);

/** The first sample past a place, kept within a grid of this size. */
const firstAfter = (place: number, size: number): number =>
  place < 0 ? 0 : place < size ? ((place | 0) + 1) | 0 : size;

/** Splats are a photograph. In other styles and in other colors, they are drawn as their centers. */
export const showsSplats = (mesh: Mesh, toView: Matrix, frame: Frame, style: Style): boolean =>
  mesh.splats !== undefined && style.isLit === true && !frame.view.bodyColor && !wholeScaleOf(frame, mesh, toView);

/** The splats of all instances, sorted together and blended from front to back. */
export class SplatLayer {
  private readonly ellipses = new Ellipses();
  /** For each sample, red, green and blue in sRGB, premultiplied by the fourth number: how much they hide. */
  private samples = new Float32Array(0);
  private width = 0;
  /** The least share that counts, of a splat or of what is behind a sample. */
  private faintest = FAINTEST_SPLAT;
  /** For each tile, how many of its samples hide all that counts. Most splats lie behind such tiles. */
  private tiles = new Uint8Array(0);
  private tilesAcross = 0;
  private readonly drawn = new Region();

  /** The depths are those of the samples of the faces and of the ink, which hide the splats behind them. */
  *draw(
    frame: Frame,
    style: Style,
    instances: InstanceList,
    faces: Float32Array,
    ink: Float32Array,
    film: Film,
  ): Steps {
    const { ellipses } = this;
    const { width, height } = frame.sampleLens;
    ellipses.count = 0;
    for (let instance = 0; instance < instances.count; instance++) {
      const mesh = instances.meshes[instance];
      if (!mesh.splats) continue;
      const toView = instances.matrixOf(instance, frame.camera.toView);
      if (showsSplats(mesh, toView, frame, style)) yield* ellipses.add(mesh, toView, frame.sampleLens);
    }
    if (ellipses.count === 0) return;
    if (this.samples.length < width * height * 4) this.samples = new Float32Array(width * height * 4);
    else this.drawn.fill(this.samples, this.width, 0, 4);
    this.width = width;
    this.faintest = frame.isMoving ? FAINTEST_MOVING : FAINTEST_SPLAT;
    this.tilesAcross = (width >> TILE_BITS) + 1;
    this.tiles = new Uint8Array(this.tilesAcross * ((height >> TILE_BITS) + 1));
    this.drawn.set(width, height, 0, 0);

    const order = yield* ellipses.sorted();
    for (let i = 0, work = 0; i < ellipses.count; i++) {
      work += this.blend(order[i] * ELLIPSE_WIDTH, height, faces, ink);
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
    const { samples, width, drawn, tiles, tilesAcross } = this;
    const covered = 1 - this.faintest;
    const { values } = this.ellipses;
    // biome-ignore format: one ellipse, measured from the first sample's center
    const x = values[at] - 0.5, y = values[at + 1] - 0.5, depth = values[at + 2],
      xx = values[at + 3], xy = values[at + 4], yy = values[at + 5],
      opacity = values[at + 6], red = values[at + 7], green = values[at + 8], blue = values[at + 9];
    // Each row holds a Gaussian of the same variance, whose center moves along a line.
    const slope = xy / yy;
    const rowVariance = xx - xy * slope;
    if (!(rowVariance > 0 && rowVariance < Infinity)) return 0;
    const reach = 2 * Math.log(opacity / this.faintest);
    if (reach <= 0) return 0;
    const halfHeight = Math.sqrt(reach * yy);
    const halfWidth = Math.sqrt(reach * xx);
    const top = firstAfter(y - halfHeight, height);
    const bottom = firstAfter(y + halfHeight, height);
    const left = firstAfter(x - halfWidth, width);
    const right = firstAfter(x + halfWidth, width);
    if (this.isCovered(left, top, right, bottom)) return 1;
    if (left < drawn.left) drawn.left = left;
    if (right > drawn.right) drawn.right = right;
    if (top < drawn.top) drawn.top = top;
    if (bottom > drawn.bottom) drawn.bottom = bottom;

    const perDown = 1 / yy;
    const stepsAcross = FALLOFF_STEPS / rowVariance;
    for (let row = top; row < bottom; row++) {
      const down = (row - y) * (row - y) * perDown;
      if (down >= reach) continue;
      const middle = x + slope * (row - y);
      const halfRow = Math.sqrt((reach - down) * rowVariance);
      const steps = down * FALLOFF_STEPS;
      const end = firstAfter(middle + halfRow, width);
      for (let column = firstAfter(middle - halfRow, width); column < end; column++) {
        const sample = (row * width + column) | 0;
        const to = sample << 2;
        const hidden = samples[to | 3];
        if (hidden > covered || faces[sample] > depth || ink[sample] > depth) continue;
        const alpha = opacity * FALLOFF[(steps + (column - middle) * (column - middle) * stepsAcross) | 0];
        const share = (alpha < MOST_OPAQUE ? alpha : MOST_OPAQUE) * (1 - hidden);
        samples[to] += share * red;
        samples[to | 1] += share * green;
        samples[to | 2] += share * blue;
        samples[to | 3] = hidden + share;
        if (samples[to | 3] > covered) tiles[(row >> TILE_BITS) * tilesAcross + (column >> TILE_BITS)]++;
      }
    }
    return (right - left) * (bottom - top) + 1;
  }

  private isCovered(left: number, top: number, right: number, bottom: number): boolean {
    const { tiles, tilesAcross } = this;
    if (left >= right || top >= bottom) return true;
    for (let y = top >> TILE_BITS; y <= (bottom - 1) >> TILE_BITS; y++) {
      for (let x = left >> TILE_BITS; x <= (right - 1) >> TILE_BITS; x++) {
        if (tiles[y * tilesAcross + x] < 1 << (2 * TILE_BITS)) return false;
      }
    }
    return true;
  }

  /** Lays a pixel's samples over the film. Splats were fitted by blending sRGB values, so that is done here too. */
  private print(x: number, y: number, { samplesPerSide: side, camera, view }: Frame, pixels: Float32Array): void {
    const first = (y * this.width + x) * side * 4;
    const alpha = this.mean(first + 3, side);
    if (alpha === 0) return;
    const at = (y * camera.lens.width + x) * 4;
    const { background } = view;
    const covered = pixels[at + 3];
    const behind = background ? 1 : covered;
    const total = alpha + (1 - alpha) * behind;
    for (let k = 0; k < 3; k++) {
      const under = background ? pixels[at + k] + (1 - covered) * background[k] : pixels[at + k] / (covered || 1);
      const stored = this.mean(first + k, side) + ((1 - alpha) * behind * linearToByte(under)) / 255;
      pixels[at + k] = total * srgbToLinear(Math.min(stored / total, 1));
    }
    pixels[at + 3] = total;
  }

  private mean(first: number, side: number): number {
    let sum = 0;
    for (let y = 0; y < side; y++) for (let x = 0; x < side; x++) sum += this.samples[first + (y * this.width + x) * 4];
    return sum / (side * side);
  }
}
