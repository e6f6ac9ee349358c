import { slabsMissBox, slabsMissSlabs } from './slabs.ts';
import type { Coordinates, SpatialIndex } from './spatial-index.ts';

function entryMeets({ corners, stride }: SpatialIndex, entry: number, min: Coordinates, max: Coordinates): boolean {
  for (let axis = 0; axis < 3; axis++) {
    let low = Infinity;
    let high = -Infinity;
    for (let at = entry * stride + axis, end = at + stride; at < end; at += 3) {
      low = Math.min(low, corners[at]);
      high = Math.max(high, corners[at]);
    }
    if (low > max[axis] || high < min[axis]) return false;
  }
  return true;
}

/** Visits each entry whose own box meets the box from `min` to `max`. The visitor may make queries of its own. */
export function forEachInBox(
  index: SpatialIndex,
  min: Coordinates,
  max: Coordinates,
  visit: (entry: number) => void,
  node = 0,
): void {
  const { order, starts, ends, children, boxes } = index;
  for (let axis = 0, at = node * 6; axis < 3; axis++, at++)
    if (boxes[at] > max[axis] || boxes[at + 3] < min[axis]) return;
  if (children[node] > 0) {
    forEachInBox(index, min, max, visit, children[node]);
    forEachInBox(index, min, max, visit, children[node] + 1);
  } else for (let i = starts[node]; i < ends[node]; i++) if (entryMeets(index, order[i], min, max)) visit(order[i]);
}

/** Visits each entry that meets a turned box of three slabs, and some that only lie close. */
export function forEachNearSlabs(
  index: SpatialIndex,
  region: Float64Array,
  visit: (entry: number) => void,
  skips: (node: number) => boolean,
  node = 0,
): void {
  const { order, starts, ends, children, boxes, slabs } = index;
  const at = index.slabsAt[node];
  if (skips(node) || slabsMissBox(region, 0, boxes, node * 6, 0)) return;
  if (at > 0 && (slabsMissSlabs(region, 0, slabs, at, 0) || slabsMissSlabs(slabs, at, region, 0, 0))) return;
  if (children[node] > 0) {
    forEachNearSlabs(index, region, visit, skips, children[node]);
    forEachNearSlabs(index, region, visit, skips, children[node] + 1);
  } else for (let i = starts[node]; i < ends[node]; i++) visit(order[i]);
}
