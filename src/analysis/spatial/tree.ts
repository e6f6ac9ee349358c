// A bounding volume hierarchy. Each node is split at the middle of its entries' centers, on their longest axis.
import { inRuns, STEP_LENGTH, type Steps } from '../../base/steps.ts';
import { sequence } from '../../geometry/arrays.ts';
import type { Entries } from './entries.ts';

/** Node 0 is the root, and children come after their parent. */
export interface Hierarchy {
  /** A node holds the entries `order[starts[node]]` up to `order[ends[node]]`. */
  readonly order: Uint32Array;
  readonly starts: Uint32Array;
  readonly ends: Uint32Array;
  /** A node's first child, which the second follows, or 0 for a leaf. */
  readonly children: Uint32Array;
  /** Six numbers for each node: the lowest corner, then the highest. */
  readonly boxes: Float64Array;
}

type Branches = Omit<Hierarchy, 'boxes'>;
/** All that the tree knows of an entry is its corners: one for a point, two for a box, three for a triangle. */
export type PointSets = Pick<Entries, 'corners' | 'stride'>;

/** No walk through the tree keeps more nodes waiting than this. */
export const MOST_WAITING = 128;
/** Below this depth nodes are halved by count, which bounds the depth whatever the input. */
const DEEPEST_BY_PLACE = 64;
const [LEAF_TRIANGLES, LEAF_POINTS] = [4, 12];
/** How many of a node's centers decide where it is split. */
const SAMPLES = 24;

/** Measured from the first corner of all, so that float32 tells them apart at survey coordinates. */
function findCenters({ corners, stride }: PointSets, first: number, last: number, centers: Float32Array): void {
  for (let entry = first; entry < last; entry++) {
    for (let axis = 0; axis < 3; axis++) {
      const at = entry * stride + axis;
      let sum = 0;
      for (let i = at; i < at + stride; i += 3) sum += corners[i];
      centers[entry * 3 + axis] = (3 * sum) / stride - corners[axis];
    }
  }
}

/** Sorts a range into two sides, moving the centers along with their entries, and returns where the second begins. */
function partition(order: Uint32Array, centers: Float32Array, start: number, end: number): number {
  const step = 3 * Math.ceil((end - start) / SAMPLES);
  let axis = 0;
  let widest = 0;
  let middle = 0;
  for (let k = 0; k < 3; k++) {
    let low = Infinity;
    let high = -Infinity;
    for (let at = start * 3 + k; at < end * 3; at += step) {
      if (centers[at] < low) low = centers[at];
      if (centers[at] > high) high = centers[at];
    }
    if (high - low <= widest) continue;
    axis = k;
    widest = high - low;
    middle = (low + high) / 2;
  }
  if (widest === 0) return (start + end) >>> 1;
  for (let i = start, j = end - 1; ; i++, j--) {
    while (centers[i * 3 + axis] < middle) i++;
    while (centers[j * 3 + axis] >= middle) j--;
    if (i > j) return i;
    const entry = order[i];
    order[i] = order[j];
    order[j] = entry;
    for (let k = 0; k < 3; k++) {
      const value = centers[i * 3 + k];
      centers[i * 3 + k] = centers[j * 3 + k];
      centers[j * 3 + k] = value;
    }
  }
}

function fitBox({ corners, stride }: PointSets, tree: Branches, boxes: Float64Array, node: number): void {
  const { order, starts, ends, children } = tree;
  const child = children[node] * 6;
  for (let axis = 0; axis < 3; axis++) {
    let low = Infinity;
    let high = -Infinity;
    if (child > 0) {
      low = Math.min(boxes[child + axis], boxes[child + 6 + axis]);
      high = Math.max(boxes[child + 3 + axis], boxes[child + 9 + axis]);
    } else {
      for (let i = starts[node]; i < ends[node]; i++) {
        for (let at = order[i] * stride + axis, end = at + stride; at < end; at += 3) {
          if (corners[at] < low) low = corners[at];
          if (corners[at] > high) high = corners[at];
        }
      }
    }
    boxes[node * 6 + axis] = low;
    boxes[node * 6 + 3 + axis] = high;
  }
}

/** Six numbers for each node: the box around the points of its entries. They need not be positions. */
export function* boxesOfNodes(points: PointSets, tree: Branches): Steps<Float64Array> {
  const count = tree.children.length;
  const boxes = new Float64Array(count * 6);
  yield* inRuns(count, (first, last) => {
    for (let i = first; i < last; i++) fitBox(points, tree, boxes, count - 1 - i);
  });
  return boxes;
}

/** Fits the boxes around the entry `order[place]` again, after its corners have changed. */
export function refitAbove(tree: Hierarchy & PointSets, place: number, node = 0): void {
  const child = tree.children[node];
  if (child > 0) refitAbove(tree, place, place < tree.ends[child] ? child : child + 1);
  fitBox(tree, tree, tree.boxes, node);
}

export function* buildHierarchy(entries: PointSets): Steps<Hierarchy> {
  const count = entries.corners.length / entries.stride;
  const centers = new Float32Array(count * 3);
  yield* inRuns(count, (first, last) => findCenters(entries, first, last, centers));

  const order = sequence(count);
  const [starts, ends, children] = [0, 1, 2].map(() => new Uint32Array(2 * count + 1));
  const depths = new Uint8Array(2 * count + 1);
  const leafSize = entries.stride === 3 ? LEAF_POINTS : LEAF_TRIANGLES;
  const waiting = count > leafSize ? [0] : [];
  let nodeCount = 1;
  ends[0] = count;
  function splitSome(): void {
    for (let work = 0; work < STEP_LENGTH && waiting.length > 0; ) {
      const node = waiting.pop() as number;
      const start = starts[node];
      const end = ends[node];
      const middle = depths[node] < DEEPEST_BY_PLACE ? partition(order, centers, start, end) : (start + end) >>> 1;
      const child = nodeCount;
      nodeCount += 2;
      children[node] = child;
      starts[child] = start;
      ends[child] = starts[child + 1] = middle;
      ends[child + 1] = end;
      depths[child] = depths[child + 1] = depths[node] + 1;
      if (end - middle > leafSize) waiting.push(child + 1);
      if (middle - start > leafSize) waiting.push(child);
      work += end - start;
    }
  }
  while (waiting.length > 0) yield splitSome();

  const used = (values: Uint32Array): Uint32Array => values.slice(0, nodeCount);
  const tree = { order, starts: used(starts), ends: used(ends), children: used(children) };
  return Object.assign(tree, { boxes: yield* boxesOfNodes(entries, tree) });
}
