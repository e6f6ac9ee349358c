import type { Lens } from '../camera/camera.ts';
import type { Frame } from '../frame.ts';
import { NO_SURFACE, type Relief } from './relief.ts';

/** The radius, in model radii, within which a surface can occlude a point. */
const REACH = 0.2;
const STRENGTH = 1.4;
/** In pixels: the side of a tile, after which any pattern repeats. */
export const PATTERN_PERIOD = 3;
/** In pixels. A picture with a longer reach takes its occlusion from a smaller one (occlusion-map.ts). */
const LONGEST_REACH = 60;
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
export function occlusionReachIn(lens: Lens): number {
  const limit = Math.min(Math.max(lens.width, lens.height) / 6, lens.width, lens.height);
  return Math.min(REACH * Math.max(lens.scaleX, -lens.scaleY), limit);
}

/** How many times smaller than the frame's picture the one is in which its occlusion is found. */
export const occlusionShrink = ({ wholeLens }: Frame): number =>
  Math.ceil(occlusionReachIn(wholeLens) / LONGEST_REACH) | 0;

/** In pixels: how far occlusion looks around in the frame's own relief. */
export const occlusionReach = (frame: Frame): number =>
  occlusionShrink(frame) > 1 ? 0 : occlusionReachIn(frame.wholeLens);

/** Ambient occlusion: darkens hollows, by how much the relief folds between the pairs of points around each pixel. */
export function addOcclusion(relief: Relief, frame: Frame, effort = 1): void {
  const pattern = createPattern(frame, relief.stride, effort);
  for (let row = relief.region.top; row < relief.region.bottom; row++) occludeRow(relief, row, pattern);
  if (pattern.tile > 1) blur(relief, pattern.tile);
}

/** A few pairs would leave bands in a large picture. So each pixel of a tile takes other pairs, and a blur follows. */
function createPattern(frame: Frame, stride: number, effort: number): Pattern {
  const { scaleX, scaleY } = frame.camera.lens;
  const pixels = occlusionReachIn(frame.wholeLens);
  const reach = pixels / Math.max(scaleX, -scaleY);
  const tile = pixels > 24 ? PATTERN_PERIOD : 1;
  const pairs = effort * (frame.isMoving ? (frame.samplesPerSide === 1 ? 3 : 6) : tile > 1 ? 10 : 24);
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

/** Replaces each dimming by the mean of the square of `side` pixels around it. Outside the region there is none. */
function blur(relief: Relief, side: number): void {
  const { left, top, right, bottom } = relief.region;
  const half = side >> 1;
  const rowAt = (row: number): Float32Array => relief.dimming.subarray(relief.at(left, row), relief.at(right, row));
  // The last few rows, each summed across.
  const sums = Array.from({ length: side }, () => new Float32Array(Math.max(right - left, 0)));
  for (let row = top; row < bottom + half; row++) {
    if (row < bottom) sumAcross(rowAt(row), half, sums[row % side]);
    else sums[row % side].fill(0);
    if (row - half < top) continue;
    const blurred = rowAt(row - half).fill(0);
    for (const each of sums) addShare(each, side * side, blurred);
  }
}

function sumAcross(values: Float32Array, half: number, sums: Float32Array): void {
  let sum = 0;
  for (let i = -half; i < values.length; i++) {
    if (i + half < values.length) sum += values[i + half];
    if (i >= 0) sums[i] = sum;
    if (i >= half) sum -= values[i - half];
  }
}

function addShare(values: Float32Array, parts: number, total: Float32Array): void {
  for (let i = 0; i < values.length; i++) total[i] += values[i] / parts;
}
