import earcut from 'earcut';
import { doubleArea, triangulateBySweep } from './sweep.ts';

type Positions = Float32Array | Float64Array;

/** Cutting off ears copes with polygons that cross themselves, but its time grows with the square of their corners. */
export const MOST_TANGLED_CORNERS = 20_000;

/** The polygon in its own plane, counterclockwise: x and y of each corner. Reused from one polygon to the next. */
let outline = new Float64Array(64);

/** Which way a polygon mostly faces: 0 to 2 for x, y and z, and 3 to 5 for their opposites. */
type Facing = number;
const FAN_COVERS = -1;

/**
 * Splits the polygon whose position indices are the `size` entries of `corners` from `start` into `size` − 2 triangles.
 * Writes them into `out` from `at` as ascending triples of places in `corners`, so wound as the polygon is. Returns false
 * if they overlap because the polygon crosses or touches itself and has over MOST_TANGLED_CORNERS.
 */
export function triangulate(
  positions: Positions,
  corners: Uint32Array,
  start: number,
  size: number,
  out: Uint32Array,
  at: number,
): boolean {
  const facing = size > 3 ? tryFan(positions, corners, start, size) : FAN_COVERS;
  if (facing !== FAN_COVERS) {
    flatten(positions, corners, start, size, facing);
    const points = outline.subarray(0, size * 2);
    const isLarge = size > MOST_TANGLED_CORNERS;
    const triangles = completed(isLarge ? triangulateBySweep(points) : earcut(points), size);
    for (let i = 0; i < triangles.length; i++) out[at + i] = start + triangles[i];
    return !isLarge || !overlap(triangles);
  }
  for (let corner = start + 2; corner < start + size; corner++) {
    out[at++] = start;
    out[at++] = corner - 1;
    out[at++] = corner;
  }
  return true;
}

/** Bit k says that the edge from corner k of this triangle of `triangulate` to the next is no side of the polygon. */
export function diagonalsOf(triangles: Uint32Array, at: number, size: number): number {
  // biome-ignore format: the three corners
  const a = triangles[at], b = triangles[at + 1], c = triangles[at + 2];
  return +(b - a > 1) | (+(c - b > 1) << 1) | (+(c - a < size - 1) << 2);
}

/**
 * A fan from the first corner tiles the polygon if none of its triangles is flat or turned over, as seen along the axis
 * in which the polygon's normal is longest. If it does not, this gives the polygon's facing.
 */
function tryFan(positions: Positions, corners: Uint32Array, start: number, size: number): Facing | typeof FAN_COVERS {
  // Measuring from the first corner keeps the precision of a small polygon far from the origin.
  const first = corners[start] * 3;
  const second = corners[start + 1] * 3;
  // biome-ignore format: the normal, and the side that the next triangle starts with
  let normalX = 0, normalY = 0, normalZ = 0,
    ax = positions[second] - positions[first], ay = positions[second + 1] - positions[first + 1], az = positions[second + 2] - positions[first + 2];
  // A bit for each facing that all triangles so far have.
  let shared = 0b111_111;
  for (let i = start + 2; i < start + size; i++) {
    const next = corners[i] * 3;
    // biome-ignore format: a side of the triangle, and its normal
    const bx = positions[next] - positions[first], by = positions[next + 1] - positions[first + 1], bz = positions[next + 2] - positions[first + 2],
      x = ay * bz - az * by, y = az * bx - ax * bz, z = ax * by - ay * bx;
    shared &= +(x > 0) | (+(y > 0) << 1) | (+(z > 0) << 2) | (+(x < 0) << 3) | (+(y < 0) << 4) | (+(z < 0) << 5);
    normalX += x;
    normalY += y;
    normalZ += z;
    ax = bx;
    ay = by;
    az = bz;
  }
  const longest = Math.max(Math.abs(normalX), Math.abs(normalY), Math.abs(normalZ));
  const axis = longest === Math.abs(normalZ) ? 2 : longest === Math.abs(normalY) ? 1 : 0;
  const facing = (axis === 2 ? normalZ : axis === 1 ? normalY : normalX) < 0 ? axis + 3 : axis;
  return (shared & (1 << facing)) !== 0 ? FAN_COVERS : facing;
}

/** Fills `outline` by dropping the axis of `facing`. */
function flatten(positions: Positions, corners: Uint32Array, start: number, size: number, facing: Facing): void {
  if (outline.length < size * 2) outline = new Float64Array(size * 4);
  const first = corners[start] * 3;
  const across = (facing + (facing < 3 ? 1 : 2)) % 3;
  const up = 3 - (facing % 3) - across;
  for (let i = 0; i < size; i++) {
    const corner = corners[start + i] * 3;
    outline[i * 2] = positions[corner + across] - positions[first + across];
    outline[i * 2 + 1] = positions[corner + up] - positions[first + up];
  }
}

/**
 * Puts each triangle's corners in the polygon's order, and adds a triangle for each corner that was passed over as
 * repeated or in line with its neighbors. Without those, a closed surface would have cracks.
 */
function completed(triangles: number[], size: number): number[] {
  for (let at = 0; at < triangles.length; at += 3) {
    const a = triangles[at];
    const b = triangles[at + 1];
    const c = triangles[at + 2];
    triangles[at] = Math.min(a, b, c);
    triangles[at + 2] = Math.max(a, b, c);
    triangles[at + 1] = a + b + c - triangles[at] - triangles[at + 2];
  }
  if (triangles.length === (size - 2) * 3) return triangles;

  // The triangles are taken off the ring of corners from the outside in.
  const following = Array.from({ length: size }, (_, i) => i + 1);
  function join(first: number, last: number): void {
    for (let corner = following[first]; corner < last; corner = following[corner]) {
      triangles.push(first, corner, following[corner]);
    }
    following[first] = last;
  }
  const spanAt = (at: number): number => triangles[at + 2] - triangles[at];
  const starts = Array.from({ length: triangles.length / 3 }, (_, i) => i * 3);
  for (const at of starts.sort((a, b) => spanAt(a) - spanAt(b))) {
    join(triangles[at], triangles[at + 1]);
    join(triangles[at + 1], triangles[at + 2]);
    following[triangles[at]] = triangles[at + 2];
  }
  join(0, size - 1);
  return triangles;
}

/** Whether more of the triangles' area is turned over than rounded coordinates explain. */
function overlap(triangles: readonly number[]): boolean {
  let [front, back] = [0, 0];
  for (let at = 0; at < triangles.length; at += 3) {
    const area = doubleArea(outline, triangles[at], triangles[at + 1], triangles[at + 2]);
    if (area > 0) front += area;
    else back -= area;
  }
  return back > 1e-4 * front;
}
