// How deep two solids reach into each other: the diameter of the largest ball in the material that they share.
import { add, meanOfPoints, pointBetween, scale, subtract, type Vec3, vectorAt } from '../../math/vector.ts';
import { cosineOfEntry } from '../spatial/entries.ts';
import { nearestPoint } from '../spatial/nearest.ts';
import { firstHit } from '../spatial/rays.ts';
import { SurfaceHit } from '../spatial/spatial-index.ts';
import type { FaultySpot } from './findings.ts';
import { cornersOfEntry } from './polygons.ts';
import { type PrintSolid, solidsAround } from './solid.ts';

/** How many of a crossing's segments are probed, and how far from each toward its triangles' corners. */
const PROBED_SEGMENTS = 12;
const PROBE_SHARES = [1 / 2, 1 / 32, 1 / 1024];
/** A ball is moved this often, each time by less. */
const [MOVES, SLOWING] = [120, 0.96];

const hit = new SurfaceHit();

function clearance({ index }: PrintSolid, point: Vec3): number {
  nearestPoint(index, point, hit);
  return hit.distance;
}

/** Halfway from a point to the next face that a ray leaves a solid by, if there is one. */
function halfwayOut({ index, normals, tolerance }: PrintSolid, point: Vec3, direction: Vec3): Vec3[] {
  const leaves = (entry: number, distance: number): boolean =>
    distance > tolerance / 8 && cosineOfEntry(normals, entry, direction) > 0;
  return firstHit(index, point, direction, hit, Infinity, leaves)
    ? [add(point, scale(direction, hit.distance / 2))]
    : [];
}

/** Behind a triangle, on the way from `start` to its corners, and behind `middle`, where a shallow dent is deepest. */
function probesBehind(solid: PrintSolid, entry: number, start: Vec3, middle: Vec3): Vec3[] {
  const inward = scale(vectorAt(solid.normals, entry), -1);
  const points = cornersOfEntry(solid.index.corners, entry).flatMap((corner) =>
    PROBE_SHARES.map((share) => pointBetween(start, corner, share)),
  );
  return [...points, middle].flatMap((point) => halfwayOut(solid, point, inward));
}

/** Pushes a ball away from the nearest surface. No move is as long as its radius, so it stays in the same material. */
function grownRadius(solid: PrintSolid, start: Vec3): number {
  let [center, largest] = [start, 0];
  for (let move = 0, share = 0.9; move < MOVES; move++, share *= SLOWING) {
    largest = Math.max(largest, clearance(solid, center));
    center = add(center, scale(subtract(center, vectorAt(hit.point)), share));
  }
  return largest;
}

/** For the spots of one crossing. It may fall short, and is never too large. Null if no shared material is found. */
export function overlapDepth(solid: PrintSolid, spots: readonly FaultySpot[]): number | null {
  if (!solid.isClosed) return null;
  let [best, radius]: [Vec3 | undefined, number] = [undefined, 0];
  const middle = meanOfPoints(spots.map(({ position }) => position));
  for (let i = 0; i < spots.length; i += Math.ceil(spots.length / PROBED_SEGMENTS)) {
    const { entry, partner = entry, position } = spots[i];
    for (const probe of [entry, partner].flatMap((each) => probesBehind(solid, each, position, middle))) {
      const room = clearance(solid, probe);
      if (room > radius && solidsAround(solid, probe) > 1) [best, radius] = [probe, room];
    }
  }
  return best ? 2 * grownRadius(solid, best) : null;
}
