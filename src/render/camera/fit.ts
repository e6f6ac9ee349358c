import { cached, remembered } from '../../geometry/cached.ts';
import { inOrder, type Matrix, transformDirection } from '../../math/matrix.ts';
import { cross, normalize, type Vec3 } from '../../math/vector.ts';
import { uprightRotation } from '../../scene/orientation.ts';
import type { View } from '../../scene/view.ts';
import { forEachPointBatch } from '../../scene/world-points.ts';
import type { Extent } from './extent.ts';

/** The rectangle that a model's picture takes up on the plane z = 0, in model radii. */
export interface Footprint {
  left: number;
  right: number;
  bottom: number;
  top: number;
}

/** A turning model is measured in this many slices along its axis. */
const SLICES = 192;
const POINTS_ON_A_RING = 48;
/** A point with a larger squared distance from the center is a stray. */
const FARTHEST = 1 + 1e-5;

/** The latest results, as a viewer asks for the same one frame after frame. */
const recentFootprints = cached((_: Extent) => new Map<string, Footprint>());
const MOST_RECENT = 8;

function footprint(extent: Extent, inputs: readonly (number | string)[], find: (into: Footprint) => void): Footprint {
  const recent = recentFootprints(extent);
  const key = inputs.join();
  if (recent.size > MOST_RECENT && !recent.has(key)) recent.clear();
  return remembered(recent, key, () => {
    const found = { left: Infinity, right: -Infinity, bottom: Infinity, top: -Infinity };
    find(found);
    return found;
  });
}

function include(footprint: Footprint, points: Float64Array, perspective: number): void {
  let { left, right, bottom, top } = footprint;
  for (let i = 0; i < points.length; i += 3) {
    if (points[i] * points[i] + points[i + 1] * points[i + 1] + points[i + 2] * points[i + 2] > FARTHEST) continue;
    const magnification = 1 / (1 - points[i + 2] * perspective);
    const x = points[i] * magnification;
    const y = points[i + 1] * magnification;
    if (x < left) left = x;
    if (x > right) right = x;
    if (y < bottom) bottom = y;
    if (y > top) top = y;
  }
  Object.assign(footprint, { left, right, bottom, top });
}

/** In this one orientation. */
export function footprintOfView(extent: Extent, orientation: Matrix, perspective: number): Footprint {
  return footprint(extent, [...orientation, perspective], (into) => {
    const toView = inOrder(extent.toUnit, orientation);
    forEachPointBatch(extent.scene, extent.moments, toView, (points) => include(into, points, perspective));
  });
}

/** Through a whole turn about the up axis, which `tilt` carries from the screen's y to where it is seen. */
export function footprintOfTurn(extent: Extent, up: View['up'], tilt: Matrix, perspective: number): Footprint {
  // Rounded, so that noise in the angles of a spin does not change the scale.
  const [x, y, z] = transformDirection(tilt, [0, 1, 0]).map((value) => Math.round(value * 1e6) / 1e6);
  return footprint(extent, [up, x, y, z, perspective], (into) => {
    const rings = sweptRings(extent, up);
    for (let at = 0; at < rings.length; at += 2)
      include(into, ringPoints([x, y, z], rings[at], rings[at + 1]), perspective);
  });
}

const ringsByUpAxis = cached((_: Extent) => new Map<View['up'], number[]>());

/** A turning model sweeps out a stack of rings. Gives the height and radius of the widest in each slice. */
export const sweptRings = (extent: Extent, up: View['up']): number[] =>
  remembered(ringsByUpAxis(extent), up, () => measureRings(extent, up));

function measureRings(extent: Extent, up: View['up']): number[] {
  const widest = new Float64Array((SLICES + 1) * 2).fill(-1);
  const toUpright = inOrder(extent.toUnit, uprightRotation(up));
  forEachPointBatch(extent.scene, extent.moments, toUpright, (points) => widen(widest, points));
  const rings: number[] = [];
  for (let at = 0; at < widest.length; at += 2)
    if (widest[at + 1] >= 0) rings.push(widest[at], Math.sqrt(widest[at + 1]));
  return rings;
}

function widen(widest: Float64Array, points: Float64Array): void {
  for (let i = 0; i < points.length; i += 3) {
    const at = (((points[i + 1] + 1) * (SLICES / 2)) | 0) * 2;
    const squared = points[i] * points[i] + points[i + 2] * points[i + 2];
    if (squared + points[i + 1] * points[i + 1] <= FARTHEST && squared > widest[at + 1]) {
      widest[at] = points[i + 1];
      widest[at + 1] = squared;
    }
  }
}

const ring = new Float64Array(POINTS_ON_A_RING * 3);

function ringPoints(axis: Vec3, height: number, radius: number): Float64Array {
  const across = normalize(cross(axis, Math.abs(axis[0]) < 0.9 ? [1, 0, 0] : [0, 1, 0]));
  const along = cross(axis, across);
  for (let i = 0; i < POINTS_ON_A_RING; i++) {
    const angle = (2 * Math.PI * i) / POINTS_ON_A_RING;
    const c = radius * Math.cos(angle);
    const s = radius * Math.sin(angle);
    for (let k = 0; k < 3; k++) ring[i * 3 + k] = height * axis[k] + c * across[k] + s * along[k];
  }
  return ring;
}
