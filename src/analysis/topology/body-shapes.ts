// Where the bodies of a scene are. A body may be spread over several meshes, and a mesh may hold many bodies.
import { cached } from '../../base/cached.ts';
import { groupByKey, triangleOfCorner } from '../../geometry/corners.ts';
import { Growable } from '../../geometry/growable.ts';
import type { Mesh } from '../../geometry/mesh.ts';
import { determinant } from '../../math/matrix.ts';
import type { Scene } from '../../scene/scene.ts';
import { emptyBoxes, growBox } from './box-tree.ts';
import { addCorner, forEachSurface, type SurfaceInstance } from './surfaces.ts';
import type { MeshTopology } from './survey.ts';
import type { Grouping } from './union-find.ts';
import type { Triangles } from './winding.ts';

export function boxesOfBodies(scene: Scene, bodies: Grouping): Float64Array {
  const boxes = emptyBoxes(bodies.count);
  const point = new Growable(Float64Array, 3);
  // For each vertex, the last shell that used it, plus 1. That skips repeats, which are five corners in six.
  const lastShellsOf = cached((mesh: Mesh) => new Uint32Array(mesh.positions.length / 3));
  forEachSurface(scene, (surface) => {
    const { triangles } = surface.mesh;
    const { groupOf } = surface.survey.shells;
    const lastShells = lastShellsOf(surface.mesh);
    for (let corner = 0; corner < triangles.length; corner++) {
      const shell = surface.firstShell + groupOf[triangleOfCorner(corner)];
      if (lastShells[triangles[corner]] === shell + 1) continue;
      lastShells[triangles[corner]] = shell + 1;
      point.length = 0;
      addCorner(surface, corner, point);
      growBox(boxes, bodies.groupOf[shell], point.values, 0, 3);
    }
  });
  return boxes;
}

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
