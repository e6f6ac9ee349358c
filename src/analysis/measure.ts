import { triangleCross } from '../geometry/face-normals.ts';
import type { Mesh } from '../geometry/mesh.ts';
import { determinant, largestScale, type Matrix, normalMatrix } from '../math/matrix.ts';
import { forEachInstance } from '../scene/instances.ts';
import { DEFAULT_POSE } from '../scene/keyframes.ts';
import type { Scene } from '../scene/scene.ts';

/** What a scene holds, with every instance counted. */
export interface Contents {
  vertices: number;
  triangles: number;
  lines: number;
  points: number;
  /** Whether the source gave any. */
  hasNormals: boolean;
  hasTextureCoordinates: boolean;
}

export function sceneContents(scene: Scene): Contents {
  const found = { vertices: 0, triangles: 0, lines: 0, points: 0, hasNormals: false, hasTextureCoordinates: false };
  forEachInstance(scene, DEFAULT_POSE, (mesh) => {
    found.vertices += mesh.positions.length / 3;
    found.triangles += mesh.triangles.length / 3;
    found.lines += mesh.lines.length / 2;
    found.points += mesh.points.length;
    found.hasNormals ||= mesh.normals !== undefined;
    found.hasTextureCoordinates ||= mesh.uvs !== undefined;
  });
  return found;
}

/** The cofactors of a transform take a triangle's cross product to that of the transformed triangle. */
function meshArea(mesh: Mesh, cofactors: Matrix, cross: Float64Array): number {
  let doubleArea = 0;
  for (let triangle = 0; triangle < mesh.triangles.length / 3; triangle++) {
    triangleCross(mesh, triangle, cross);
    const x = cofactors[0] * cross[0] + cofactors[1] * cross[1] + cofactors[2] * cross[2];
    const y = cofactors[4] * cross[0] + cofactors[5] * cross[1] + cofactors[6] * cross[2];
    const z = cofactors[8] * cross[0] + cofactors[9] * cross[1] + cofactors[10] * cross[2];
    doubleArea += Math.sqrt(x * x + y * y + z * z);
  }
  return doubleArea / 2;
}

/** The area of all triangles, in the file's own units. `knownArea` spares measuring a mesh that is only turned and scaled. */
export function sceneArea(scene: Scene, knownArea?: (mesh: Mesh) => number): number {
  const cofactors = new Float64Array(12);
  const cross = new Float64Array(3);
  let area = 0;
  forEachInstance(scene, DEFAULT_POSE, (mesh, matrix) => {
    if (mesh.triangles.length === 0) return;
    const scale = largestScale(matrix);
    const keepsShape = Math.abs(determinant(matrix)) >= (1 - 1e-14) * scale ** 3;
    area +=
      knownArea && keepsShape ? knownArea(mesh) * scale ** 2 : meshArea(mesh, normalMatrix(matrix, cofactors), cross);
  });
  return area;
}
