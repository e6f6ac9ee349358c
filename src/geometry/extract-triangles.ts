import { gather, pickRows } from './arrays.ts';
import { cornersOf, renumber } from './corners.ts';
import { type Attribute, createMesh, type Mesh } from './mesh.ts';

/** Some triangles as a small mesh, with all that their normals depend on. `normals` are for its own corners. */
export function extractTriangles(mesh: Mesh, chosen: Uint32Array, normals?: Attribute): Mesh {
  const triangles = cornersOf(mesh.triangles, chosen);
  return createMesh({
    positions: pickRows(mesh.positions, 3, renumber(triangles, mesh.positions.length / 3)),
    triangles,
    normals,
    smoothingGroups: mesh.smoothingGroups && gather(mesh.smoothingGroups, chosen),
  });
}
