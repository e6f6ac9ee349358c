import type { Growable } from '../../geometry/growable.ts';
import { squaredGapToBox } from '../../math/boxes.ts';
import { SLAB } from './slabs.ts';
import type { Coordinates, EntryFilter, SpatialIndex, SurfaceHit } from './spatial-index.ts';
import { MOST_WAITING } from './tree.ts';

const waiting = new Uint32Array(MOST_WAITING);
const waitingGaps = new Float64Array(MOST_WAITING);
const query = new Float64Array(3);
const candidate = new Float64Array(3);

/** Writes the point of a triangle that is nearest to `point`, and returns the square of the distance. */
export function nearestOnTriangle(
  corners: Float64Array,
  a: number,
  b: number,
  c: number,
  point: Coordinates,
  out: Float64Array,
): number {
  let x = corners[a] - point[0];
  let y = corners[a + 1] - point[1];
  let z = corners[a + 2] - point[2];
  if (a !== c) {
    // The point is a + s·u + t·v. The cases are those of Ericson, Real-Time Collision Detection, 5.1.5.
    // biome-ignore format: one vector to a line
    const ux = corners[b] - corners[a], uy = corners[b + 1] - corners[a + 1], uz = corners[b + 2] - corners[a + 2],
      vx = corners[c] - corners[a], vy = corners[c + 1] - corners[a + 1], vz = corners[c + 2] - corners[a + 2];
    const uu = ux * ux + uy * uy + uz * uz;
    const uv = ux * vx + uy * vy + uz * vz;
    const vv = vx * vx + vy * vy + vz * vz;
    const pu = -(x * ux + y * uy + z * uz);
    const pv = -(x * vx + y * vy + z * vz);
    // Cross products keep their precision on slivers, where uu·vv - uv² loses it.
    // biome-ignore format: one vector to a line
    const nx = uy * vz - uz * vy, ny = uz * vx - ux * vz, nz = ux * vy - uy * vx,
      mx = ny * z - nz * y, my = nz * x - nx * z, mz = nx * y - ny * x;
    const nn = nx * nx + ny * ny + nz * nz;
    let s = -(mx * vx + my * vy + mz * vz) / nn;
    let t = (mx * ux + my * uy + mz * uz) / nn;
    if (!(s >= 0 && t >= 0 && s + t <= 1 && nn > 1e-24 * uu * vv)) {
      // It is on the nearest of the three edges. Each cost is the squared distance, less that to a.
      const ww = uu - 2 * uv + vv;
      const pw = pv - pu - uv + uu;
      const onU = pu <= 0 ? 0 : pu >= uu ? 1 : pu / uu;
      const onV = pv <= 0 ? 0 : pv >= vv ? 1 : pv / vv;
      const onW = pw <= 0 ? 0 : pw >= ww ? 1 : pw / ww;
      const costU = onU * (onU * uu - 2 * pu);
      const costV = onV * (onV * vv - 2 * pv);
      const costW = uu - 2 * pu + onW * (onW * ww - 2 * pw);
      const isOnW = costW < costU && costW < costV;
      s = isOnW ? 1 - onW : costU <= costV ? onU : 0;
      t = isOnW ? onW : costU <= costV ? 0 : onV;
    }
    x += s * ux + t * vx;
    y += s * uy + t * vy;
    z += s * uz + t * vz;
  }
  out[0] = point[0] + x;
  out[1] = point[1] + y;
  out[2] = point[2] + z;
  return x * x + y * y + z * z;
}

/** The same for an entry, which may be a point. */
export function nearestOnEntry(
  { corners, stride }: SpatialIndex,
  entry: number,
  point: Coordinates,
  out: Float64Array,
): number {
  const at = entry * stride;
  return nearestOnTriangle(corners, at, at + 3, at + stride - 3, point, out);
}

/** The square of a distance that nothing in the node is nearer than. */
function squaredGap({ boxes, slabs, slabsAt }: SpatialIndex, node: number): number {
  const upright = squaredGapToBox(boxes, node, query);
  if (slabsAt[node] === 0) return upright;
  let turned = 0;
  for (let at = slabsAt[node], end = at + 3 * SLAB; at < end; at += SLAB) {
    const height = slabs[at] * query[0] + slabs[at + 1] * query[1] + slabs[at + 2] * query[2];
    turned += Math.max(slabs[at + 3] - height, height - slabs[at + 4], 0) ** 2;
  }
  return Math.max(upright, turned);
}

/**
 * Finds the nearest point that is less than `within` away, and returns whether there is one. The entry that `hit`
 * holds from the last query is tried first, which shortens the search when queries lie close together.
 */
export function nearestPoint(
  index: SpatialIndex,
  point: Coordinates,
  hit: SurfaceHit,
  within = Infinity,
  accepts?: EntryFilter,
): boolean {
  const { order, starts, ends, children } = index;
  for (let axis = 0; axis < 3; axis++) query[axis] = point[axis];
  let best = within * within;
  let found = -1;
  if (hit.entry >= 0 && hit.entry < index.count && (!accepts || accepts(hit.entry))) {
    const squared = nearestOnEntry(index, hit.entry, query, candidate);
    if (squared < best) found = hit.entry;
    best = Math.min(best, squared);
  }
  waiting[0] = waitingGaps[0] = 0;
  for (let top = 1; top > 0; ) {
    if (waitingGaps[--top] >= best) continue;
    const node = waiting[top];
    const child = children[node];
    if (child > 0) {
      const first = squaredGap(index, child);
      const second = squaredGap(index, child + 1);
      // The nearer child goes on top.
      const place = first < second ? 1 : 0;
      waiting[top + place] = child;
      waitingGaps[top + place] = first;
      waiting[top + 1 - place] = child + 1;
      waitingGaps[top + 1 - place] = second;
      top += 2;
      continue;
    }
    for (let i = starts[node]; i < ends[node]; i++) {
      const squared = nearestOnEntry(index, order[i], query, candidate);
      if (squared >= best || (accepts && !accepts(order[i]))) continue;
      best = squared;
      found = order[i];
    }
  }
  hit.entry = found;
  hit.distance = found < 0 ? Infinity : Math.sqrt(nearestOnEntry(index, found, query, hit.point));
  return found >= 0;
}

/**
 * Lists each entry that is less than `radius` away, and some that only lie close. It gives up when there are more than
 * `most`, and returns whether it came to the end.
 */
export function listNear(
  index: SpatialIndex,
  point: Coordinates,
  radius: number,
  list: Growable<Uint32Array>,
  most = index.count,
): boolean {
  const { order, starts, ends, children } = index;
  for (let axis = 0; axis < 3; axis++) query[axis] = point[axis];
  list.length = waiting[0] = 0;
  for (let top = 1; top > 0 && list.length <= most; ) {
    const node = waiting[--top];
    if (squaredGap(index, node) >= radius * radius) continue;
    if (children[node] > 0) {
      waiting[top++] = children[node];
      waiting[top++] = children[node] + 1;
      continue;
    }
    const entries = list.reserve(ends[node] - starts[node]);
    for (let i = starts[node]; i < ends[node]; i++) entries[list.length++] = order[i];
  }
  return list.length <= most;
}
