import type { Frame } from '../frame.ts';
import { NO_SURFACE, type Relief } from './relief.ts';

/** How far away, in model radii, something still keeps light from a point. */
const REACH = 0.2;
const STRENGTH = 1.4;
const GOLDEN_ANGLE = Math.PI * (3 - Math.sqrt(5));

/** One set of `pairs` for each place in a square tile of pixels, out to `reach` model radii. */
interface Pattern {
  readonly tile: number;
  readonly pairs: number;
  readonly reach: number;
}

/** Pairs of opposite points around a pixel: how far off they are in the relief's arrays, and in model radii. */
const points = { offsets: new Int32Array(256), distances: new Float64Array(256) };

/** In pixels. It does not grow past a part of the picture, however far that is zoomed in. */
export function occlusionReach({ camera: { lens } }: Frame): number {
  const limit = Math.min(Math.max(lens.width, lens.height) / 6, lens.width, lens.height);
  return Math.min(REACH * Math.max(lens.scaleX, -lens.scaleY), limit);
}

/** Ambient occlusion: darkens hollows, by how much the relief folds between the pairs of points around each pixel. */
export function addOcclusion(relief: Relief, frame: Frame): void {
  const pattern = createPattern(frame, relief.stride);
  const { left, top, right, bottom } = relief.region;
  for (let row = top; row < bottom; row++) occludeRow(relief, row, pattern);
  if (pattern.tile === 1) return;
  const scratch = new Float32Array(Math.max(right - left, bottom - top));
  for (let row = top; row < bottom; row++)
    blur(relief.dimming, relief.at(left, row), right - left, 1, pattern.tile, scratch);
  for (let column = left; column < right; column++) {
    blur(relief.dimming, relief.at(column, top), bottom - top, relief.stride, pattern.tile, scratch);
  }
}

/** A few pairs would leave bands in a large picture, so there the pixels of a tile take different ones and share. */
function createPattern(frame: Frame, stride: number): Pattern {
  const { scaleX, scaleY } = frame.camera.lens;
  const pixels = occlusionReach(frame);
  const reach = pixels / Math.max(scaleX, -scaleY);
  const tile = pixels > 60 ? 5 : pixels > 24 ? 3 : 1;
  const pairs = frame.isMoving ? (frame.samplesPerSide === 1 ? 3 : 6) : tile > 1 ? 10 : 24;
  const count = tile * tile * pairs;
  const { offsets, distances } = points;
  for (let i = 0; i < count; i++) {
    // A spiral spreads any number of pairs evenly over directions and distances.
    const radius = (reach * (i + 0.7)) / count;
    const x = Math.round(radius * Math.cos((i * GOLDEN_ANGLE) / 2) * scaleX);
    const y = Math.round(radius * Math.sin((i * GOLDEN_ANGLE) / 2) * scaleY);
    const slot = (i % (tile * tile)) * pairs + Math.floor(i / (tile * tile));
    offsets[slot] = y * stride + x;
    distances[slot] = Math.hypot(x / scaleX, y / scaleY) || 1;
  }
  return { tile, pairs, reach };
}

function occludeRow(relief: Relief, row: number, { tile, pairs, reach }: Pattern): void {
  const { offsets, distances } = points;
  const { depths, dimming, region } = relief;
  const scale = STRENGTH / (2 * pairs);
  const falloff = 1 / (4 * reach * reach);
  const right = region.right | 0;
  for (let column = region.left | 0, at = relief.at(column, row) | 0; column < right; column++, at++) {
    const depth = depths[at];
    if (depth === NO_SURFACE) continue;
    const first = tile === 1 ? 0 : ((row % tile) * tile + (column % tile)) * pairs;
    let sum = 0;
    for (let pair = first | 0, end = (first + pairs) | 0; pair < end; pair++) {
      const before = depths[(at - offsets[pair]) | 0];
      const after = depths[(at + offsets[pair]) | 0];
      const distance = distances[pair];
      // On any plane `fold` is 0. For a gentle one the quotient is its angle, and the last term makes it fall off for
      // things far in front, which would otherwise leave a halo on the wall behind them.
      const fold = before + after - 2 * depth;
      const rise = (after - before) / 2;
      const spread = distance * distance + rise * rise + fold * fold * (0.1 + fold * fold * falloff);
      // Twice the fold in a hollow and 0 on a ridge, with no branch.
      sum += ((fold + Math.abs(fold)) * distance) / spread;
    }
    dimming[at] += sum * scale;
  }
}

/** Replaces each of `count` values along a line by the mean of the `width` around it. */
function blur(
  values: Float32Array,
  start: number,
  count: number,
  step: number,
  width: number,
  copy: Float32Array,
): void {
  for (let i = 0; i < count; i++) copy[i] = values[start + i * step];
  const half = width >> 1;
  for (let i = half; i < count - half; i++) {
    let sum = 0;
    for (let k = i - half; k <= i + half; k++) sum += copy[k];
    values[start + i * step] = sum / width;
  }
}
