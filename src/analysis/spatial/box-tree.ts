// The index's tree, over boxes in place of triangles. Each box is an entry with two corners.
import { finish } from '../../base/steps.ts';
import { BOX } from '../../math/boxes.ts';
import { forEachInBox } from './in-box.ts';
import { buildHierarchy, type Hierarchy, type PointSets, refitAbove } from './tree.ts';

export class BoxTree {
  private readonly tree: Hierarchy & PointSets;
  /** Where each box is in the tree's order, once one is removed. */
  private places?: Uint32Array = undefined;

  /** With a `stride` of 3, the boxes are points. */
  constructor(corners: Float64Array, stride = BOX) {
    const { order, starts, ends, children, boxes } = finish(buildHierarchy({ corners, stride }));
    this.tree = { corners, stride, order, starts, ends, children, boxes };
  }

  /** Visits each box that meets `region`. */
  search(region: Float64Array, visit: (box: number) => void): void {
    forEachInBox(this.tree, region, visit);
  }

  /** This wipes the box in the array that was given. It may be done during a search. */
  remove(box: number): void {
    const { corners, stride, order } = this.tree;
    if (!this.places) {
      this.places = new Uint32Array(order.length);
      for (let place = 0; place < order.length; place++) this.places[order[place]] = place;
    }
    // No comparison holds for NaN, so such corners are in no box.
    corners.fill(Number.NaN, box * stride, (box + 1) * stride);
    refitAbove(this.tree, this.places[box]);
  }
}
