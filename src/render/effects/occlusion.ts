import type { Frame } from '../frame.ts';
import { NO_SURFACE, type Relief } from './relief.ts';

/** How far away, in model radii, something still keeps light from a point. */
const REACH = 0.2;
const STRENGTH = 1.3;
const GOLDEN_ANGLE = Math.PI * (3 - Math.sqrt(5));

/** In pixels. It does not grow past a part of the picture, however far that is zoomed in. */
export function occlusionReach({ camera: { lens } }: Frame): number {
  return Math.min(REACH * Math.max(lens.scaleX, -lens.scaleY), Math.max(lens.width, lens.height) / 6);
}

/** Ambient occlusion: darkens hollows, by how much the relief folds between pairs of opposite points around each pixel. */
export function addOcclusion(relief: Relief, frame: Frame): void {
  const { scaleX, scaleY } = frame.camera.lens;
  const reach = occlusionReach(frame) / Math.max(scaleX, -scaleY);
  const pairs = frame.isMoving ? 8 : 24;
  const offsets = new Int32Array(pairs);
  const distances = new Float64Array(pairs);
  for (let pair = 0; pair < pairs; pair++) {
    // A spiral spreads any number of pairs evenly over directions and distances.
    const radius = (reach * (pair + 1)) / pairs;
    const x = Math.round(radius * Math.cos((pair * GOLDEN_ANGLE) / 2) * scaleX);
    const y = Math.round(radius * Math.sin((pair * GOLDEN_ANGLE) / 2) * scaleY);
    offsets[pair] = y * relief.stride + x;
    distances[pair] = Math.hypot(x / scaleX, y / scaleY) || 1;
  }
  const { left, top, right, bottom } = relief.region;
  for (let row = top; row < bottom; row++) {
    occludeRun(relief, relief.at(left, row), relief.at(right, row), offsets, distances);
  }
}

function occludeRun(
  { depths, dimming }: Relief,
  start: number,
  end: number,
  offsets: Int32Array,
  distances: Float64Array,
): void {
  const scale = STRENGTH / (2 * offsets.length);
  for (let at = start; at < end; at++) {
    const depth = depths[at];
    if (depth === NO_SURFACE) continue;
    let sum = 0;
    for (let pair = 0; pair < offsets.length; pair++) {
      const angle = fold(depths[at - offsets[pair]], depth, depths[at + offsets[pair]], distances[pair]);
      // Twice the angle in a hollow and 0 on a ridge, with no branch.
      sum += angle + Math.abs(angle);
    }
    dimming[at] += sum * scale;
  }
}

/**
 * How much a surface folds toward the eye between two depths `distance` to either side of `middle`: about the angle
 * of the fold in radians, negative on a ridge, and 0 on any plane. It falls off again at a tall step, so that a
 * far wall gets no halo from something in front of it.
 */
function fold(before: number, middle: number, after: number, distance: number): number {
  const rise = (after - before) / 2;
  return ((before + after - 2 * middle) * distance) / (distance * distance + rise * rise);
}
