import { cached, getOrCreate } from '../../base/cached.ts';
import { inOrder, type Matrix, transformDirection } from '../../math/matrix.ts';
import { cross, normalize, type Vec3 } from '../../math/vector.ts';
import { uprightRotation } from '../../scene/orientation.ts';
import type { View } from '../../scene/view.ts';
import { forEachPlacement, forEachPointBatch } from '../../scene/world-points.ts';
import type { Extent } from './extent.ts';
import { FARTHEST, Footprint } from './footprint.ts';

/** A turning model is measured in this many slices along its axis. */
const SLICES = 192;
const POINTS_ON_A_RING = 48;

/** The latest results, as a viewer asks for the same one frame after frame. */
const recentFootprints = cached((_: Extent) => new Map<string, Footprint>());
const MAX_RECENT = 8;

function footprint(extent: Extent, inputs: readonly (number | string)[], find: () => Footprint): Footprint {
  const recent = recentFootprints(extent);
  const key = inputs.join();
  if (recent.size > MAX_RECENT && !recent.has(key)) recent.clear();
  return getOrCreate(recent, key, find);
}

/** After this many orientations the model is taken to be turning, and it pays to cluster its vertices. */
const STILL_VIEWS = 4;
const viewCounts = cached((_: Extent) => ({ count: 0 }));

/** In this one orientation. */
export function footprintOfView(extent: Extent, orientation: Matrix, perspective: number): Footprint {
  return footprint(extent, [...orientation, perspective], () => {
    const found = new Footprint(perspective);
    const isTurning = ++viewCounts(extent).count > STILL_VIEWS;
    forEachPlacement(extent.scene, extent.moments, inOrder(extent.toUnit, orientation), (mesh, toView) => {
      // A posed mesh may be gone by the next view, so clustering it would not pay.
      const isReused = !mesh.rest || extent.moments.length === 1;
      if (isTurning && isReused) found.includeOutermost(mesh, toView);
      else found.includeAll(mesh.positions, toView);
    });
    return found;
  });
}

/** Through a whole turn about the up axis, which `tilt` carries from the screen's y to where it is seen. */
export function footprintOfTurn(extent: Extent, up: View['up'], tilt: Matrix, perspective: number): Footprint {
  // Rounded, so that noise in the angles of a spin does not change the scale.
  const [x, y, z] = transformDirection(tilt, [0, 1, 0]).map((value) => Math.round(value * 1e6) / 1e6);
  return footprint(extent, [up, x, y, z, perspective], () => {
    const found = new Footprint(perspective);
    const rings = sweptRings(extent, up);
    for (let at = 0; at < rings.length; at += 2) includeRing(found, [x, y, z], rings[at], rings[at + 1]);
    return found;
  });
}

const ringsByUpAxis = cached((_: Extent) => new Map<View['up'], number[]>());

/** A turning model sweeps out a stack of rings. Gives the height and radius of the widest in each slice. */
export const sweptRings = (extent: Extent, up: View['up']): number[] =>
  getOrCreate(ringsByUpAxis(extent), up, () => measureRings(extent, up));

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

function includeRing(into: Footprint, axis: Vec3, height: number, radius: number): void {
  const across = normalize(cross(axis, Math.abs(axis[0]) < 0.9 ? [1, 0, 0] : [0, 1, 0]));
  const along = cross(axis, across);
  for (let i = 0; i < POINTS_ON_A_RING; i++) {
    const angle = (2 * Math.PI * i) / POINTS_ON_A_RING;
    const c = radius * Math.cos(angle);
    const s = radius * Math.sin(angle);
    into.include(
      height * axis[0] + c * across[0] + s * along[0],
      height * axis[1] + c * across[1] + s * along[1],
      height * axis[2] + c * across[2] + s * along[2],
    );
  }
}
