// Where the bodies of a scene are. A body may be spread over several meshes, and a mesh may hold many bodies.
import { cached } from '../../base/cached.ts';
import { groupByKey, triangleOfCorner } from '../../geometry/corners.ts';
import { Growable } from '../../geometry/growable.ts';
import type { Mesh } from '../../geometry/mesh.ts';
import type { Grouping } from '../../geometry/union-find.ts';
import { BOX, emptyBoxes } from '../../math/boxes.ts';
import { determinant, type Matrix } from '../../math/matrix.ts';
import type { Scene } from '../../scene/scene.ts';
import { addCorner, forEachSurface, type SurfaceInstance } from './surfaces.ts';
import type { MeshTopology } from './survey.ts';
import type { Triangles } from './winding.ts';

export function growBoxByVertex(boxes: Float64Array, box: number, m: Matrix, positions: Float32Array, vertex: number) {
  const x = positions[vertex * 3];
  const y = positions[vertex * 3 + 1];
  const z = positions[vertex * 3 + 2];
  for (let row = 0, at = box * BOX; row < 12; row += 4, at++) {
    const value = m[row] * x + m[row + 1] * y + m[row + 2] * z + m[row + 3];
    if (value < boxes[at]) boxes[at] = value;
    if (value > boxes[at + 3]) boxes[at + 3] = value;
  }
}

const knownBoxes = cached((bodies: Grouping) =>
  cached((scene: Scene) => {
    const boxes = emptyBoxes(bodies.count);
    // For each vertex, the last shell that used it, plus 1. That skips repeats, which are five corners in six.
    const lastShellsOf = cached((mesh: Mesh) => new Uint32Array(mesh.positions.length / 3));
    forEachSurface(scene, ({ mesh, matrix, survey, firstShell }) => {
      const { triangles, positions } = mesh;
      const { groupOf } = survey.shells;
      const lastShells = lastShellsOf(mesh);
      for (let corner = 0; corner < triangles.length; corner++) {
        const shell = firstShell + groupOf[triangleOfCorner(corner)];
        if (lastShells[triangles[corner]] === shell + 1) continue;
        lastShells[triangles[corner]] = shell + 1;
        growBoxByVertex(boxes, bodies.groupOf[shell], matrix, positions, triangles[corner]);
      }
    });
    return boxes;
  }),
);

export const boxesOfBodies = (scene: Scene, bodies: Grouping): Float64Array => knownBoxes(bodies)(scene);

/** Gives a body's triangles in the scene's coordinates: all of them, or up to about `most` that are evenly spread. */
export function trianglesOfBodies(scene: Scene, bodies: Grouping): (body: number, most?: number) => Triangles {
  const surfaceOfShell: SurfaceInstance[] = [];
  forEachSurface(scene, (surface) => {
    const kept = { ...surface, matrix: surface.matrix.slice() };
    for (let shell = 0; shell < surface.survey.shells.count; shell++) surfaceOfShell.push(kept);
  });
  const { starts, members } = groupByKey(bodies.groupOf, bodies.count);
  const trianglesByShell = cached(({ shells }: MeshTopology) => groupByKey(shells.groupOf, shells.count));
  const corners = new Growable(Float64Array, 9);

  return (body, most = Infinity) =>
    (visit) => {
      const shells = members.subarray(starts[body], starts[body + 1]);
      for (const shell of shells) {
        const surface = surfaceOfShell[shell];
        const byShell = trianglesByShell(surface.survey);
        const [start, end] = byShell.starts.subarray(shell - surface.firstShell);
        const step = Math.max(1, Math.ceil(((end - start) * shells.length) / most));
        const order = determinant(surface.matrix) < 0 ? [2, 1, 0] : [0, 1, 2];
        for (let i = start; i < end; i += step) {
          corners.length = 0;
          for (const k of order) addCorner(surface, byShell.members[i] * 3 + k, corners);
          visit(corners.values);
        }
      }
    };
}
