// Which side of a face the eye sees, and whether a frame leaves out the backs of single-sided meshes.
import { pickRows, sequence } from '../geometry/arrays.ts';
import { cached } from '../geometry/cached.ts';
import { cornersOf, edgeRingSteps, triangleOfCorner } from '../geometry/corners.ts';
import { triangleCross } from '../geometry/face-normals.ts';
import { createMesh, type Mesh } from '../geometry/mesh.ts';
import { cachedSteps, type Steps } from '../geometry/steps.ts';
import { samePositionSteps } from '../geometry/weld.ts';
import { determinant, type Matrix, normalMatrix, transformDirection, transposed } from '../math/matrix.ts';
import { sampleIndex } from '../math/scalar.ts';
import type { Vec3 } from '../math/vector.ts';
import { type Deformation, deformationOfSome, deformedMesh } from '../scene/deform.ts';
import type { Frame } from './frame.ts';
import type { InstanceList } from './instance-list.ts';

/** This many triangles tell which way a mesh faces. */
const SAMPLE_SIZE = 256;
/** A mesh that shows the fronts of less than this share of its faces, by number and by area, is seen from behind. */
const LEAST_FRONT_SHARE = 0.15;

/** The eye in a mesh's own space, in homogeneous coordinates. */
export function eyeIn(toView: Matrix, perspective: number): Float64Array {
  const fromOrigin: Vec3 = [-perspective * toView[3], -perspective * toView[7], 1 - perspective * toView[11]];
  const direction = transformDirection(transposed(normalMatrix(toView)), fromOrigin);
  return Float64Array.of(...direction, perspective * Math.abs(determinant(toView)));
}

const cross = new Float64Array(3);

/** In proportion to the area that a triangle turns to the eye, and negative if that is its back. */
function facingArea(mesh: Mesh, triangle: number, eye: Float64Array): number {
  const corner = mesh.triangles[triangle * 3] * 3;
  let area = 0;
  triangleCross(mesh, triangle, cross);
  for (let k = 0; k < 3; k++) area += cross[k] * (eye[k] - eye[3] * mesh.positions[corner + k]);
  return area;
}

/**
 * Backs are culled to reveal what is behind them. Where the eye is behind every mesh, as it is behind a lone sheet for
 * half of a turn, culling would leave an empty picture, and so the frame goes without it.
 */
export function cullsBacks(instances: InstanceList, { view, options, camera }: Frame): boolean {
  if (!view.cull || options.backFaceColor) return false;
  for (let instance = 0; instance < instances.count; instance++) {
    const mesh = instances.meshes[instance];
    if (mesh.isProp) continue;
    if (!mesh.isSingleSided) return true;
    const deformation = instances.deformations[instance];
    const sample = sampleOf(mesh);
    const posed = deformation && deformedMesh(sample.mesh, sample.share(deformation), instances.moment);
    const eye = eyeIn(instances.matrixOf(instance, camera.toView), camera.lens.perspective);
    if (showsFront(posed ?? sample.mesh, eye)) return true;
  }
  return false;
}

/** Triangles from all over a mesh, and their share of what deforms it. */
const sampleOf = cached((whole: Mesh) => {
  const stride = Math.max(whole.triangles.length / 3 / SAMPLE_SIZE, 1);
  const chosen = sequence(Math.min(whole.triangles.length / 3, SAMPLE_SIZE)).map((i) => sampleIndex(i, stride));
  const vertices = cornersOf(whole.triangles, chosen);
  return {
    mesh: createMesh({ positions: pickRows(whole.positions, 3, vertices), triangles: sequence(vertices.length) }),
    share: cached((deformation: Deformation) => deformationOfSome(whole, deformation, vertices)),
  };
});

function showsFront(mesh: Mesh, eye: Float64Array): boolean {
  const count = mesh.triangles.length / 3;
  let frontCount = 0;
  let frontArea = 0;
  let allArea = 0;
  for (let triangle = 0; triangle < count; triangle++) {
    const area = facingArea(mesh, triangle, eye);
    frontCount += +(area > 0);
    frontArea += Math.max(area, 0);
    allArea += Math.abs(area);
  }
  return frontCount > LEAST_FRONT_SHARE * count || frontArea > LEAST_FRONT_SHARE * allArea;
}

/** For each corner, the next one whose edge lies in the same place. They form a ring. */
export const edgeRingsOf = cachedSteps(function* ({ positions, triangles }: Mesh): Steps<Uint32Array> {
  return yield* edgeRingSteps(triangles, yield* samePositionSteps(positions));
});

/** Whether the eye sees the front of any face along the edge that starts at `corner`. */
export function bordersFront(mesh: Mesh, rings: Uint32Array, corner: number, eye: Float64Array): boolean {
  let next = corner;
  do {
    if (facingArea(mesh, triangleOfCorner(next), eye) > 0) return true;
    next = rings[next];
  } while (next !== corner);
  return false;
}
