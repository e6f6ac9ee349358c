import { BOX } from '../../math/boxes.ts';
import type { Hierarchy, PointSets } from './tree.ts';

function entryMeets({ corners, stride }: PointSets, entry: number, region: Float64Array): boolean {
  for (let axis = 0; axis < 3; axis++) {
    let low = Infinity;
    let high = -Infinity;
    for (let at = entry * stride + axis, end = at + stride; at < end; at += 3) {
      if (corners[at] < low) low = corners[at];
      if (corners[at] > high) high = corners[at];
    }
    if (low > region[axis + 3] || high < region[axis]) return false;
  }
  return true;
}

/** Visits each entry whose own box meets the box `region`. The visitor may make queries of its own. */
export function forEachInBox(
  tree: Hierarchy & PointSets,
  region: Float64Array,
  visit: (entry: number) => void,
  node = 0,
): void {
  const { order, starts, ends, children, boxes } = tree;
  for (let axis = 0, at = node * BOX; axis < 3; axis++, at++)
    if (boxes[at] > region[axis + 3] || boxes[at + 3] < region[axis]) return;
  if (children[node] > 0) {
    forEachInBox(tree, region, visit, children[node]);
    forEachInBox(tree, region, visit, children[node] + 1);
  } else for (let i = starts[node]; i < ends[node]; i++) if (entryMeets(tree, order[i], region)) visit(order[i]);
}
