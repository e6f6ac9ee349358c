import { slabsMissBox, slabsMissSlabs } from './slabs.ts';
import type { SpatialIndex } from './spatial-index.ts';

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
