import { identity, type Matrix } from '../../math/matrix.ts';
import type { Lens } from '../camera/camera.ts';
import { GUARD_BAND, ProjectedVertices } from './vertices.ts';

/** Five planes can add five corners to a triangle. */
const MAX_CORNERS = 8;
const IDENTITY = identity();

/**
 * Cuts a triangle or a line down to what is in front of the near plane and inside the guard band, in view space,
 * before the division by w (Sutherland and Hodgman, 1974).
 */
export class Clipper {
  /** What is left, in order. */
  readonly vertices = new ProjectedVertices();
  /** For a line, how far along the original each vertex is, from 0 to 1. */
  along = new Float64Array(MAX_CORNERS);
  private corners = new Float64Array(MAX_CORNERS * 3);
  private keptCorners = new Float64Array(MAX_CORNERS * 3);
  private keptAlong = new Float64Array(MAX_CORNERS);
  /** a, b, c, d of each plane: a point is inside where a x + b y + c z + d ≥ 0. */
  private readonly planes: number[][];
  private readonly lens: Lens;

  constructor(lens: Lens) {
    const { centerX, centerY, scaleX, scaleY, perspective, nearW } = lens;
    // The planes stand a little inside the limits, so that rounding leaves no cut point outside.
    const band = GUARD_BAND - 100;
    const side = (a: number, b: number, reach: number): number[] => [a, b, -reach * perspective, reach];
    this.lens = lens;
    this.planes = [
      [0, 0, -perspective, 1 - nearW * (1 + 1e-9)],
      side(scaleX, 0, band + centerX),
      side(-scaleX, 0, band - centerX),
      side(0, scaleY, band + centerY),
      side(0, -scaleY, band - centerY),
    ];
  }

  /** Clips the `count` vertices that `indices` lists from `first`, and says how many are left in `vertices`. */
  clip(positions: Float32Array, indices: Uint32Array, first: number, count: 2 | 3, m: Matrix): number {
    for (let i = 0; i < count; i++) {
      const at = indices[first + i] * 3;
      for (let axis = 0, row = 0; axis < 3; axis++, row += 4) {
        this.corners[i * 3 + axis] =
          m[row] * positions[at] + m[row + 1] * positions[at + 1] + m[row + 2] * positions[at + 2] + m[row + 3];
      }
      this.along[i] = i;
    }
    let left: number = count;
    for (let plane = 0; plane < this.planes.length && left > 0; plane++) {
      left = this.cut(this.planes[plane], left, count === 3);
    }
    this.vertices.project(this.corners, left, IDENTITY, this.lens);
    for (let i = 0; i < left; i++) if (this.vertices.cells[i] < 0) return 0;
    return left;
  }

  private cut(plane: number[], count: number, isClosed: boolean): number {
    const { corners, along, keptCorners, keptAlong } = this;
    const distance = (i: number): number =>
      plane[0] * corners[i * 3] + plane[1] * corners[i * 3 + 1] + plane[2] * corners[i * 3 + 2] + plane[3];
    let kept = 0;
    const keep = (from: number, to: number, amount: number): void => {
      for (let axis = 0; axis < 3; axis++) {
        keptCorners[kept * 3 + axis] =
          corners[from * 3 + axis] + (corners[to * 3 + axis] - corners[from * 3 + axis]) * amount;
      }
      keptAlong[kept++] = along[from] + (along[to] - along[from]) * amount;
    };

    for (let i = 0; i < count; i++) {
      const next = (i + 1) % count;
      const isInside = distance(i) >= 0;
      if (isInside) keep(i, i, 0);
      if (isInside === distance(next) >= 0 || (next === 0 && !isClosed)) continue;
      // Always from the inside out, so that both triangles on an edge get the very same point.
      const inside = isInside ? i : next;
      const outside = isInside ? next : i;
      keep(inside, outside, distance(inside) / (distance(inside) - distance(outside)));
    }
    this.corners = keptCorners;
    this.keptCorners = corners;
    this.along = keptAlong;
    this.keptAlong = along;
    return kept;
  }
}
