import type { Mesh } from '../geometry/mesh.ts';
import { type Matrix, normalMatrix } from '../math/matrix.ts';
import { forEachInstance } from './instances.ts';
import { DEFAULT_POSE } from './keyframes.ts';
import type { Scene } from './scene.ts';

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
function meshArea({ positions, triangles }: Mesh, cofactors: Matrix): number {
  let doubleArea = 0;
  for (let corner = 0; corner < triangles.length; corner += 3) {
    const a = triangles[corner] * 3;
    const b = triangles[corner + 1] * 3;
    const c = triangles[corner + 2] * 3;
    const ux = positions[b] - positions[a];
    const uy = positions[b + 1] - positions[a + 1];
    const uz = positions[b + 2] - positions[a + 2];
    const vx = positions[c] - positions[a];
    const vy = positions[c + 1] - positions[a + 1];
    const vz = positions[c + 2] - positions[a + 2];
    const crossX = uy * vz - uz * vy;
    const crossY = uz * vx - ux * vz;
    const crossZ = ux * vy - uy * vx;
    const x = cofactors[0] * crossX + cofactors[1] * crossY + cofactors[2] * crossZ;
    const y = cofactors[4] * crossX + cofactors[5] * crossY + cofactors[6] * crossZ;
    const z = cofactors[8] * crossX + cofactors[9] * crossY + cofactors[10] * crossZ;
    doubleArea += Math.sqrt(x * x + y * y + z * z);
  }
  return doubleArea / 2;
}

/** The area of all triangles, in the file's own units. */
export function sceneArea(scene: Scene): number {
  const cofactors = new Float64Array(12);
  let area = 0;
  forEachInstance(scene, DEFAULT_POSE, (mesh, matrix) => {
    area += meshArea(mesh, normalMatrix(matrix, cofactors));
  });
  return area;
}
