import { SLAB } from '../spatial/slabs.ts';
import type { SpatialIndex } from '../spatial/spatial-index.ts';

export const isSameCorner = (corners: Float64Array, at: number, other: number): boolean =>
  corners[at] === corners[other] && corners[at + 1] === corners[other + 1] && corners[at + 2] === corners[other + 2];

export const hasCorner = (corners: Float64Array, entry: number, at: number): boolean =>
  isSameCorner(corners, entry * 9, at) ||
  isSameCorner(corners, entry * 9 + 3, at) ||
  isSameCorner(corners, entry * 9 + 6, at);

function isFan({ corners, order, starts, ends }: SpatialIndex, node: number, hub: number): boolean {
  for (let i = starts[node]; i < ends[node]; i++) if (!hasCorner(corners, order[i], hub)) return false;
  return true;
}

/** Whether a fan's corners, but for its hub, all lie on one side of one of the other node's slabs. */
function rimMisses(index: SpatialIndex, node: number, hub: number, other: number, margin: number): boolean {
  const { corners, order, starts, ends, slabs, slabsAt } = index;
  for (let slab = slabsAt[other]; slab < slabsAt[other] + 3 * SLAB; slab += SLAB) {
    // Bit 0 says that all are below so far, and bit 1 that all are above.
    let sides = 3;
    for (let i = starts[node]; i < ends[node] && sides > 0; i++) {
      for (let at = order[i] * 9; at < order[i] * 9 + 9; at += 3) {
        if (isSameCorner(corners, at, hub)) continue;
        const height =
          slabs[slab] * corners[at] + slabs[slab + 1] * corners[at + 1] + slabs[slab + 2] * corners[at + 2];
        sides &= height < slabs[slab + 3] - margin ? 1 : height > slabs[slab + 4] + margin ? 2 : 0;
      }
    }
    if (sides > 0) return true;
  }
  return false;
}

/**
 * The triangles of a fan all meet at its hub, so no box tells them apart. But two of them meet anywhere else only if
 * the far edge of one meets the other.
 */
export function meetOnlyAtHub(index: SpatialIndex, node: number, other: number, margin: number): boolean {
  if (index.slabsAt[node] === 0 || index.slabsAt[other] === 0) return false;
  const first = index.order[index.starts[node]] * 9;
  for (let hub = first; hub < first + 9; hub += 3) {
    if (isFan(index, other, hub) && isFan(index, node, hub))
      return rimMisses(index, node, hub, other, margin) && rimMisses(index, other, hub, node, margin);
  }
  return false;
}
