import { sequence } from '../../geometry/arrays.ts';
import { BOX, emptyBoxes, growBox } from '../../math/boxes.ts';

/** How many of a node's boxes decide the axis that it is split on. */
const SAMPLES = 16;

function overlaps(boxes: Float64Array, box: number, other: Float64Array): boolean {
  for (let axis = 0, at = box * BOX; axis < 3; axis++, at++)
    if (boxes[at] > other[axis + 3] || boxes[at + 3] < other[axis]) return false;
  return true;
}

/** A bounding volume hierarchy. A node is a range of `order`. The middle of the range is its number and its own box. */
export class BoxTree {
  private readonly boxes: Float64Array;
  private readonly order: Uint32Array;
  /** The bounds of all the boxes in each node. Their lowest x is set to infinity once all are removed. */
  private readonly nodeBounds: Float64Array;
  private readonly isRemoved: Uint8Array;

  constructor(boxes: Float64Array) {
    this.boxes = boxes;
    this.order = sequence(boxes.length / BOX);
    this.nodeBounds = emptyBoxes(this.order.length);
    this.isRemoved = new Uint8Array(this.order.length);
    this.split(0, this.order.length);
  }

  /** A box is removed if `visit` returns true for it. Returns whether any box is left. */
  search(region: Float64Array, visit: (box: number) => unknown, start = 0, end = this.order.length): boolean {
    const node = (start + end) >>> 1;
    if (start === end || this.nodeBounds[node * BOX] === Infinity) return false;
    if (!overlaps(this.nodeBounds, node, region)) return true;
    const box = this.order[node];
    if (!this.isRemoved[box] && overlaps(this.boxes, box, region) && visit(box) === true) this.isRemoved[box] = 1;
    const hasLower = this.search(region, visit, start, node);
    if (this.search(region, visit, node + 1, end) || hasLower || !this.isRemoved[box]) return true;
    this.nodeBounds[node * BOX] = Infinity;
    return false;
  }

  /** Builds a node, and grows its parent's bounds around it. */
  private split(start: number, end: number, parent?: number): void {
    if (start === end) return;
    const { boxes, nodeBounds, order } = this;
    const node = (start + end) >>> 1;
    // Long boxes that lie side by side are told apart only across their length, so the spread of corners decides.
    const step = Math.ceil((end - start) / SAMPLES);
    for (let i = start; i < end; i += step) growBox(nodeBounds, node, boxes, order[i] * BOX, order[i] * BOX + 3);
    const spread = (axis: number): number => nodeBounds[node * BOX + 3 + axis] - nodeBounds[node * BOX + axis];
    const wider = spread(0) >= spread(1) ? 0 : 1;
    this.placeMedian(start, end - 1, node, spread(wider) >= spread(2) ? wider : 2);
    this.split(start, node, node);
    this.split(node + 1, end, node);
    growBox(nodeBounds, node, boxes, order[node] * BOX, (order[node] + 1) * BOX);
    if (parent !== undefined) growBox(nodeBounds, parent, nodeBounds, node * BOX, (node + 1) * BOX);
  }

  /** Hoare's selection: afterward no box before `middle` starts later on the axis, and none after it earlier. */
  private placeMedian(first: number, last: number, middle: number, axis: number): void {
    const { boxes, order } = this;
    for (let low = first, high = last; low < high; ) {
      const pivot = boxes[order[middle] * BOX + axis];
      let i = low;
      let j = high;
      while (i <= j) {
        while (boxes[order[i] * BOX + axis] < pivot) i++;
        while (boxes[order[j] * BOX + axis] > pivot) j--;
        if (i > j) break;
        const box = order[i];
        order[i++] = order[j];
        order[j--] = box;
      }
      if (j < middle) low = i;
      if (middle < i) high = j;
    }
  }
}
