import { arrange } from './arrange.ts';
import { gather, type MeshDraft } from './draft.ts';
import { type Attribute, createMesh, type Mesh } from './mesh.ts';
import { findBadPositions, findUsedPositions, keepRows, narrowPositions } from './positions.ts';

/**
 * Makes a mesh that keeps every promise of `Mesh`, and takes over the draft's arrays. `dropped` counts the faces,
 * lines and points that were left out because they use a position that is not a number, and `shortFaces` the
 * faces with under three corners.
 */
export function assembleMesh(draft: MeshDraft): { mesh: Mesh; dropped: number; shortFaces: number } {
  const { cornerPlaces, dropped, shortFaces, lines, points, ...arranged } = arrange(
    draft,
    findBadPositions(draft.positions),
  );
  const byTriangle = (indices: Uint32Array): Uint32Array => (cornerPlaces ? gather(indices, cornerPlaces) : indices);
  const triangles = byTriangle(draft.corners ?? new Uint32Array(0));

  const positionCount = draft.positions.length / 3;
  const used = findUsedPositions(positionCount, [triangles, lines, points]);
  const newIndexOf = used && invert(used, positionCount);
  const renumbered = (indices: Uint32Array): Uint32Array =>
    newIndexOf ? gather(newIndexOf, indices, indices) : indices;

  function carried(attribute: Attribute | undefined, width: number): Attribute | undefined {
    if (attribute?.indices) return { values: attribute.values, indices: byTriangle(attribute.indices) };
    return attribute && used ? { values: keepRows(attribute.values, width, used) } : attribute;
  }

  const mesh = createMesh({
    ...arranged,
    ...narrowPositions(used ? keepRows(draft.positions, 3, used) : draft.positions),
    triangles: renumbered(triangles),
    lines: renumbered(lines),
    points: renumbered(points),
    normals: carried(draft.normals, 3),
    uvs: carried(draft.uvs, 2),
    bodyColors: carried(draft.bodyColors, 3),
  });
  return { mesh, dropped, shortFaces };
}

function invert(rows: Uint32Array, count: number): Uint32Array {
  const placeOf = new Uint32Array(count);
  for (let i = 0; i < rows.length; i++) placeOf[rows[i]] = i;
  return placeOf;
}
