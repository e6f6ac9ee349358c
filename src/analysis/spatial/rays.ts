import { turnsAbove } from '../topology/turns-above.ts';
import { SLAB } from './slabs.ts';
import type { Coordinates, SpatialIndex, SurfaceHit } from './spatial-index.ts';
import { MOST_WAITING } from './tree.ts';

/** A filter may not cast rays of its own. */
export type RayFilter = (entry: number, distance: number) => boolean;

/** Triangles and boxes count as larger by this share, so that no ray slips between two of them. */
const OVERLAP = 1e-9;
const UP: Coordinates = new Float64Array([0, 0, 1]);

const waiting = new Uint32Array(MOST_WAITING);
const waitingEntrances = new Float64Array(MOST_WAITING);
const from = new Float64Array(3);
const along = new Float64Array(3);
const inverse = new Float64Array(3);

function aim(origin: Coordinates, direction: Coordinates): void {
  for (let axis = 0; axis < 3; axis++) {
    from[axis] = origin[axis];
    along[axis] = direction[axis];
    inverse[axis] = 1 / direction[axis];
  }
}

/** How far along the ray it enters a node, or infinity. A ray within a box's side gives NaN, which changes nothing. */
function entrance({ boxes, slabs, slabsAt }: SpatialIndex, node: number): number {
  let enter = 0;
  let leave = Infinity;
  for (let axis = 0, at = node * 6; axis < 3; axis++, at++) {
    const flip = inverse[axis] < 0 ? 3 : 0;
    const near = (boxes[at + flip] - from[axis]) * inverse[axis];
    const far = (boxes[at + 3 - flip] - from[axis]) * inverse[axis];
    if (near > enter) enter = near;
    if (far < leave) leave = far;
  }
  if (enter > leave * (1 + OVERLAP)) return Infinity;
  if (slabsAt[node] === 0) return enter;
  for (let at = slabsAt[node], end = at + 3 * SLAB; at < end; at += SLAB) {
    const height = slabs[at] * from[0] + slabs[at + 1] * from[1] + slabs[at + 2] * from[2];
    const scale = 1 / (slabs[at] * along[0] + slabs[at + 1] * along[1] + slabs[at + 2] * along[2]);
    const flip = scale < 0 ? 1 : 0;
    const near = (slabs[at + 3 + flip] - height) * scale;
    const far = (slabs[at + 4 - flip] - height) * scale;
    if (near > enter) enter = near;
    if (far < leave) leave = far;
  }
  return enter > leave * (1 + OVERLAP) ? Infinity : enter;
}

/** Möller and Trumbore's test, for both sides of a triangle. A miss is at infinity. */
function distanceTo(corners: Float64Array, at: number): number {
  // biome-ignore format: one vector to a line
  const ux = corners[at + 3] - corners[at], uy = corners[at + 4] - corners[at + 1], uz = corners[at + 5] - corners[at + 2],
    vx = corners[at + 6] - corners[at], vy = corners[at + 7] - corners[at + 1], vz = corners[at + 8] - corners[at + 2],
    px = along[1] * vz - along[2] * vy, py = along[2] * vx - along[0] * vz, pz = along[0] * vy - along[1] * vx,
    tx = from[0] - corners[at], ty = from[1] - corners[at + 1], tz = from[2] - corners[at + 2];
  const scale = 1 / (ux * px + uy * py + uz * pz);
  const s = (tx * px + ty * py + tz * pz) * scale;
  if (!(s >= -OVERLAP && s <= 1 + OVERLAP)) return Infinity;
  // biome-ignore format: one vector
  const qx = ty * uz - tz * uy, qy = tz * ux - tx * uz, qz = tx * uy - ty * ux;
  const t = (along[0] * qx + along[1] * qy + along[2] * qz) * scale;
  const distance = (vx * qx + vy * qy + vz * qz) * scale;
  return t >= -OVERLAP && s + t <= 1 + OVERLAP && distance >= 0 ? distance : Infinity;
}

/** Finds the first triangle on a ray, and returns whether there is one. Distances are in lengths of `direction`. */
export function firstHit(
  index: SpatialIndex,
  origin: Coordinates,
  direction: Coordinates,
  hit: SurfaceHit,
  within = Infinity,
  accepts?: RayFilter,
): boolean {
  const { order, starts, ends, children, corners } = index;
  aim(origin, direction);
  let best = within;
  let found = -1;
  waiting[0] = waitingEntrances[0] = 0;
  for (let top = index.isCloud ? 0 : 1; top > 0; ) {
    if (waitingEntrances[--top] >= best) continue;
    const node = waiting[top];
    const child = children[node];
    if (child > 0) {
      const first = entrance(index, child);
      const second = entrance(index, child + 1);
      const place = first < second ? 1 : 0;
      waiting[top + place] = child;
      waitingEntrances[top + place] = first;
      waiting[top + 1 - place] = child + 1;
      waitingEntrances[top + 1 - place] = second;
      top += 2;
      continue;
    }
    for (let i = starts[node]; i < ends[node]; i++) {
      const distance = distanceTo(corners, order[i] * 9);
      if (distance >= best || (accepts && !accepts(order[i], distance))) continue;
      best = distance;
      found = order[i];
    }
  }
  hit.entry = found;
  hit.distance = found < 0 ? Infinity : best;
  for (let axis = 0; found >= 0 && axis < 3; axis++) hit.point[axis] = from[axis] + best * along[axis];
  return found >= 0;
}

/** How often the surface winds around a point: 0 outside, 1 in a solid, 2 where two overlap, -1 in one that is inside out. */
export function windingAt(index: SpatialIndex, point: Coordinates): number {
  const { order, starts, ends, children, corners, boxes, slabsAt } = index;
  aim(point, UP);
  const x = point[0];
  const y = point[1];
  const z = point[2];
  let winding = 0;
  waiting[0] = 0;
  for (let top = index.isCloud ? 0 : 1; top > 0; ) {
    const node = waiting[--top];
    const at = node * 6;
    // An upright ray needs no more than comparisons to miss a box.
    if (x < boxes[at] || x > boxes[at + 3] || y < boxes[at + 1] || y > boxes[at + 4] || z > boxes[at + 5]) continue;
    if (slabsAt[node] > 0 && entrance(index, node) === Infinity) continue;
    if (children[node] > 0) {
      waiting[top++] = children[node];
      waiting[top++] = children[node] + 1;
    } else for (let i = starts[node]; i < ends[node]; i++) winding += turnsAbove(corners, order[i] * 9, from, 0);
  }
  return winding;
}

/** It has a meaning only if the surface is closed. */
export const isInsideSolid = (index: SpatialIndex, point: Coordinates): boolean => windingAt(index, point) !== 0;
