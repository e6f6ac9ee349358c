import { BOX, BoxTree } from './box-tree.ts';

/** Calls `visit` with nine numbers for each triangle, in an array that is reused. */
export type Triangles = (visit: (corners: Float64Array) => void) => void;

/**
 * Twice the signed area between an edge and a point, seen along z. It is worked out from the edge's lower end, so
 * that the triangles on both sides agree to the last bit about which of them the point is in.
 */
function sideOf(corners: Float64Array, a: number, b: number, x: number, y: number): number {
  if (corners[a + 1] > corners[b + 1]) return -sideOf(corners, b, a, x, y);
  return (corners[b] - corners[a]) * (y - corners[a + 1]) - (corners[b + 1] - corners[a + 1]) * (x - corners[a]);
}

/** 1 or -1 if the line up from a point passes through a triangle, by the way that the triangle faces, and else 0. */
function crossing(corners: Float64Array, x: number, y: number, z: number): number {
  let winding = 0;
  let height = 0;
  for (let a = 0; a < 9; a += 3) {
    const b = (a + 3) % 9;
    const side = sideOf(corners, a, b, x, y);
    if (corners[a + 1] <= y && y < corners[b + 1] && side > 0) winding++;
    if (corners[b + 1] <= y && y < corners[a + 1] && side < 0) winding--;
    height += side * (corners[((a + 6) % 9) + 2] - z);
  }
  return winding * height > 0 ? winding : 0;
}

/** How often a closed surface winds around each point, which is 0 outside it. */
export function windingNumbers(points: Float64Array, forEachTriangle: Triangles): Int32Array {
  const windings = new Int32Array(points.length / 3);
  const flatPoints = new Float64Array(windings.length * BOX);
  for (let i = 0; i < points.length; i += 3) {
    for (let axis = 0; axis < 2; axis++) flatPoints[2 * i + axis] = flatPoints[2 * i + 3 + axis] = points[i + axis];
  }
  const tree = new BoxTree(flatPoints);
  const flatBox = new Float64Array(BOX);
  forEachTriangle((corners) => {
    for (let axis = 0; axis < 2; axis++) {
      flatBox[axis] = Math.min(corners[axis], corners[3 + axis], corners[6 + axis]);
      flatBox[3 + axis] = Math.max(corners[axis], corners[3 + axis], corners[6 + axis]);
    }
    tree.search(flatBox, (point) => {
      windings[point] += crossing(corners, points[point * 3], points[point * 3 + 1], points[point * 3 + 2]);
    });
  });
  return windings;
}
