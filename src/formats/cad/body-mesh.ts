// Turns a body from the kernel into a mesh that still knows its faces.
import { getOrCreate } from '../../base/cached.ts';
import { finish } from '../../base/steps.ts';
import { assembleMesh } from '../../geometry/assemble.ts';
import type { Run } from '../../geometry/draft.ts';
import { createMesh, type Mesh, NO_VALUE } from '../../geometry/mesh.ts';
import type { Rgb } from '../../image/color.ts';
import { add, cross, dot, normalize, subtract, type Vec3, vectorAt } from '../../math/vector.ts';
import type { Tally } from '../tally.ts';
import { FACET_ERROR, type KernelMesh } from './kernel.ts';

export const UNMESHED_NOTE = 'left out {face} that the CAD kernel could not mesh';

/** The least cosines between normals: of a flat face, of one face across its seam, and of two that meet smoothly. */
const [PARALLEL, SEAM, TANGENT] = [1 - 1e-6, 0.85, 0.98];

/**
 * The kernel averages each normal over the triangles of one face, so it is off at the face's rim. This mends that where
 * the surface goes on smoothly: at the seam of a cylinder, and between a fillet and its neighbors.
 */
function smoothRims(positions: Float64Array, normals: Float32Array, corners: number[], faceOfCorner: number[]): void {
  const faceOf = new Map(corners.map((vertex, i) => [vertex, faceOfCorner[i]]));
  const firstNormals = new Map<number, Vec3>();
  const curved = new Set<number>();
  const twins = new Map<string, { vertex: number; face: number; normal: Vec3 }[]>();
  for (const [vertex, face] of faceOf) {
    const normal = vectorAt(normals, vertex);
    if (
      dot(
        normal,
        getOrCreate(firstNormals, face, () => normal),
      ) < PARALLEL
    )
      curved.add(face);
    getOrCreate(twins, vectorAt(positions, vertex).join(), () => []).push({ vertex, face, normal });
  }
  for (const group of twins.values()) {
    for (const { vertex, face, normal } of group.length > 1 ? group : []) {
      if (!curved.has(face)) continue;
      const smooth = group.filter((other) => dot(other.normal, normal) > (other.face === face ? SEAM : TANGENT));
      const exact = smooth.find((other) => !curved.has(other.face))?.normal;
      normals.set(exact ?? normalize(smooth.map((other) => other.normal).reduce(add, [0, 0, 0])), 3 * vertex);
    }
  }
}

/** Marks the edges inside a face where it is flat. The others stay, as a sphere would have no lines without them. */
function flatEdges({ triangles, positions }: Mesh): Uint8Array {
  const diagonals = new Uint8Array(triangles.length / 3);
  const normals = Array.from(diagonals, (_, i) => {
    const [a, b, c] = [0, 1, 2].map((k) => vectorAt(positions, triangles[3 * i + k]));
    return normalize(cross(subtract(b, a), subtract(c, a)));
  });
  const waiting = new Map<number, number>();
  for (const [corner, from] of triangles.entries()) {
    const to = triangles[corner % 3 === 2 ? corner - 2 : corner + 1];
    const other = waiting.get(to * positions.length + from);
    if (other === undefined) {
      waiting.set(from * positions.length + to, corner);
      continue;
    }
    waiting.delete(to * positions.length + from);
    if (dot(normals[Math.floor(corner / 3)], normals[Math.floor(other / 3)]) < PARALLEL) continue;
    for (const side of [corner, other]) diagonals[Math.floor(side / 3)] |= 1 << (side % 3);
  }
  return diagonals;
}

/** `factor` turns the kernel's lengths into the file's. Each face is a smoothing group, so its borders are drawn. */
export function meshOfBody(body: KernelMesh, factor: number, tally: Tally): { mesh?: Mesh; color?: Rgb } {
  const positions = Float64Array.from(body.attributes.position.array, (value) => value * factor);
  const normals = body.attributes.normal && Float32Array.from(body.attributes.normal.array);
  const coincide = (a: number, b: number): boolean =>
    [0, 1, 2].every((k) => positions[3 * a + k] === positions[3 * b + k]);
  const [corners, faceOfCorner, runs]: [number[], number[], Run[]] = [[], [], []];
  const colors = body.brep_faces.map(({ color }) => color ?? body.color);
  for (const [face, { first, last }] of body.brep_faces.entries()) {
    if (last < first) tally.add(UNMESHED_NOTE);
    const start = corners.length;
    runs.push({ name: '', material: 0, smoothingGroup: face + 1, firstFace: start / 3, firstLine: 0, firstPoint: 0 });
    for (let i = first; i <= last; i++) {
      const [a, b, c] = vectorAt(body.index.array, i);
      // At a pole or an apex, the kernel makes triangles that are only an edge.
      if (coincide(a, b) || coincide(b, c) || coincide(c, a)) continue;
      corners.push(a, b, c);
      faceOfCorner.push(face, face, face);
    }
  }
  if (corners.length === 0) return {};
  if (normals) smoothRims(positions, normals, corners, faceOfCorner);

  // Faces' colors go to the corners, not to materials, so that the body stays one part.
  const isOneColor = colors.every((color) => String(color) === String(colors[0]));
  const bodyColors = isOneColor
    ? undefined
    : {
        values: Float32Array.from(colors.flatMap((color) => color ?? [0, 0, 0])),
        indices: Uint32Array.from(faceOfCorner, (face) => (colors[face] ? face : NO_VALUE)),
      };
  const draft = {
    positions,
    corners: Uint32Array.from(corners),
    normals: normals && { values: normals },
    bodyColors,
    runs,
  };
  const { mesh, dropped } = finish(assembleMesh(draft));
  tally.add('left out {triangle} with a coordinate that is not a number', dropped);
  if (mesh.triangles.length === 0) return {};
  return {
    mesh: createMesh({ ...mesh, diagonals: flatEdges(mesh), facetError: FACET_ERROR }),
    color: isOneColor ? colors[0] : body.color,
  };
}
