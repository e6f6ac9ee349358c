import { finish, inRuns, type Steps } from '../base/steps.ts';
import { toRadians } from '../math/scalar.ts';
import type { Mesh } from './mesh.ts';

/** Faces that meet at a sharper angle than this have a crease between them. */
export const CREASE_DEGREES = 40;
export const CREASE_COSINE = Math.cos(toRadians(CREASE_DEGREES));

/** Puts in `out` a triangle's normal times twice its area. */
export function triangleCross({ positions, triangles }: Mesh, triangle: number, out: Float64Array): void {
  const a = triangles[triangle * 3] * 3;
  const b = triangles[triangle * 3 + 1] * 3;
  const c = triangles[triangle * 3 + 2] * 3;
  const ux = positions[b] - positions[a];
  const uy = positions[b + 1] - positions[a + 1];
  const uz = positions[b + 2] - positions[a + 2];
  const vx = positions[c] - positions[a];
  const vy = positions[c + 1] - positions[a + 1];
  const vz = positions[c + 2] - positions[a + 2];
  out[0] = uy * vz - uz * vy;
  out[1] = uz * vx - ux * vz;
  out[2] = ux * vy - uy * vx;
}

/** Four numbers for each triangle: its unit normal, from a cross product, and its area. All are 0 if it has no area. */
export const faceNormals = (mesh: Mesh): Float32Array => finish(faceNormalSteps(mesh));

export function* faceNormalSteps(mesh: Mesh): Steps<Float32Array> {
  const faces = new Float32Array((mesh.triangles.length / 3) * 4);
  yield* inRuns(faces.length / 4, (start, end) => findFaceNormals(mesh, start, end, faces, start * 4));
  return faces;
}

const cross = new Float64Array(3);

/** Those of the triangles from `start` to `end`, written from `at`. */
export function findFaceNormals(mesh: Mesh, start: number, end: number, faces: Float32Array, at: number): void {
  for (let triangle = start; triangle < end; triangle++, at += 4) {
    triangleCross(mesh, triangle, cross);
    const x = cross[0];
    const y = cross[1];
    const z = cross[2];
    const length = Math.sqrt(x * x + y * y + z * z);
    const inverse = length === 0 ? 0 : 1 / length;
    faces[at] = x * inverse;
    faces[at + 1] = y * inverse;
    faces[at + 2] = z * inverse;
    faces[at + 3] = length / 2;
  }
}

/** The cosine of the angle between the normals of two faces. */
export const cosineBetween = (faces: Float32Array, a: number, b: number): number =>
  faces[a * 4] * faces[b * 4] + faces[a * 4 + 1] * faces[b * 4 + 1] + faces[a * 4 + 2] * faces[b * 4 + 2];
