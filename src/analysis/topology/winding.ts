import { BOX } from '../../math/boxes.ts';
import { BoxTree } from '../spatial/box-tree.ts';
import { turnsAbove } from './turns-above.ts';

/** Calls `visit` with nine numbers for each triangle, in an array that is reused. */
export type Triangles = (visit: (corners: Float64Array) => void) => void;

/** How often a closed surface winds around each point, which is 0 outside it. */
export function windingNumbers(points: Float64Array, forEachTriangle: Triangles): Int32Array {
  const windings = new Int32Array(points.length / 3);
  const flatPoints = points.slice();
  for (let z = 2; z < flatPoints.length; z += 3) flatPoints[z] = 0;
  const tree = new BoxTree(flatPoints, 3);
  const flatBox = new Float64Array(BOX);
  forEachTriangle((corners) => {
    for (let axis = 0; axis < 2; axis++) {
      flatBox[axis] = Math.min(corners[axis], corners[3 + axis], corners[6 + axis]);
      flatBox[3 + axis] = Math.max(corners[axis], corners[3 + axis], corners[6 + axis]);
    }
    tree.search(flatBox, (point) => {
      windings[point] += turnsAbove(corners, 0, points, point * 3);
    });
  });
  return windings;
}
