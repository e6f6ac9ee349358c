// The index's tree, over boxes in place of triangles. Each box is an entry with two corners.
import { finish } from '../../base/steps.ts';
import { BOX } from '../../math/boxes.ts';
import { forEachInBox } from './in-box.ts';
import { buildHierarchy, type Hierarchy, type PointSets, refitAbove } from './tree.ts';

export class BoxTree {
  private readonly tree: Hierarchy & PointSets;
  /** Where each box is in the tree's order. */
  private readonly places: Uint32Array;

  /** With a `stride` of 3, the boxes are points. */
  constructor(boxes: Float64Array, stride = BOX) {
    const entries = { corners: boxes.slice(), stride };
    this.tree = { ...entries, ...finish(buildHierarchy(entries)) };
    this.places = new Uint32Array(boxes.length / stride);
    for (const [place, box] of this.tree.order.entries()) this.places[box] = place;
  }

  /** Visits each box that meets `region`. */
  search(region: Float64Array, visit: (box: number) => void): void {
    forEachInBox(this.tree, region, visit);
  }

  /** This may be done during a search. */
  remove(box: number): void {
    const { corners, stride } = this.tree;
    // No comparison holds for NaN, so such corners are in no box.
    corners.fill(Number.NaN, box * stride, (box + 1) * stride);
    refitAbove(this.tree, this.places[box]);
  }
}
