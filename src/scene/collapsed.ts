import { cached } from '../base/cached.ts';
import { triangleCross } from '../geometry/face-normals.ts';
import type { Mesh } from '../geometry/mesh.ts';
import { normalMatrix } from '../math/matrix.ts';
import type { SceneNode } from './scene.ts';

const hasArea = cached((mesh: Mesh): boolean => {
  const cross = new Float64Array(3);
  for (let triangle = 0; triangle < mesh.triangles.length / 3; triangle++) {
    triangleCross(mesh, triangle, cross);
    if (cross[0] !== 0 || cross[1] !== 0 || cross[2] !== 0) return true;
  }
  return false;
});

const hasMarks = cached(
  ({ mesh, children }: SceneNode): boolean =>
    (mesh !== undefined && mesh.lines.length + mesh.points.length > 0) || children.some(hasMarks),
);

/** An animated node counts as a surface, because it may gain area in another pose. */
const hasSurface = cached(({ matrix, motion, mesh, deformation, children }: SceneNode): boolean => {
  if (deformation) return true;
  if (!motion && normalMatrix(matrix).every((cofactor) => cofactor === 0)) return false;
  return (mesh !== undefined && hasArea(mesh)) || children.some(hasSurface);
});

/** Whether there are only triangles without area, which no picture shows. The nodes must be free of cycles. */
export const isCollapsed = (root: SceneNode): boolean => !hasSurface(root) && !hasMarks(root);
