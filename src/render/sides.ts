// Which side of a face the eye sees, and whether a frame leaves out the backs of single-sided meshes.

import { cached } from '../base/cached.ts';
import { cachedSteps, type Steps } from '../base/steps.ts';
import { pickRows, sequence } from '../geometry/arrays.ts';
import { cornersOf, edgeRingSteps, triangleOfCorner } from '../geometry/corners.ts';
import { triangleCross } from '../geometry/face-normals.ts';
import { createMesh, type Mesh } from '../geometry/mesh.ts';
import { samePositionSteps } from '../geometry/weld.ts';
import {
  determinant,
  type Matrix,
  normalMatrix,
  transformDirection,
  transformPoint,
  transposed,
} from '../math/matrix.ts';
import { sampleIndex } from '../math/scalar.ts';
import { add, dot, meanOfPoints, normalize, subtract, type Vec3 } from '../math/vector.ts';
import { type Deformation, deformationOfSome, deformedMesh } from '../scene/deform.ts';
import type { Frame } from './frame.ts';
import type { InstanceList } from './instance-list.ts';

/** This many triangles tell which way a mesh faces. */
const SAMPLE_SIZE = 256;
/** A mesh that shows the fronts of less than this share of its faces, by number and by area, is seen from behind. */
const LEAST_FRONT_SHARE = 0.15;
/** More instances than this are no sheet on a stand. */
const FEW_INSTANCES = 16;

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

/** A sample of an instance, and the areas of the fronts and the backs that the whole turns to the eye. */
interface Sighting {
  readonly sample: Mesh;
  readonly toView: Matrix;
  readonly front: number;
  readonly back: number;
  readonly isFromBehind: boolean;
}

/**
 * Backs are culled to reveal what is behind them. Where culling would take most of the picture and reveal nothing, as
 * it would behind a sheet on a stand, the frame goes without it.
 */
export function cullsBacks(instances: InstanceList, { view, options, camera }: Frame): boolean {
  if (!view.cull || options.backFaceColor) return false;
  const facing: Sighting[] = [];
  const behind: Sighting[] = [];
  for (let instance = 0; instance < instances.count; instance++) {
    const mesh = instances.meshes[instance];
    if (mesh.isProp) continue;
    if (mesh.triangles.length === 0) return true;
    const deformation = instances.deformations[instance];
    const sample = sampleOf(mesh);
    const posed = deformation && deformedMesh(sample.mesh, sample.share(deformation), instances.moment);
    const toView = instances.matrixOf(instance, camera.toView).slice();
    const sighting = sight(mesh, posed ?? sample.mesh, toView, camera.lens.perspective);
    if (!sighting.isFromBehind && instances.count > FEW_INSTANCES) return true;
    (sighting.isFromBehind ? behind : facing).push(sighting);
  }
  if (facing.length === 0) return false;
  if (behind.length === 0) return facing.length > 1 || !isSheet(facing[0].sample);
  const kept = facing.reduce((area, { front }) => area + front, 0);
  const lost = behind.reduce((area, { back }) => area + back, 0);
  return kept > lost || behind.some((screen) => facing.some((other) => hides(screen, other)));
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

function sight(whole: Mesh, sample: Mesh, toView: Matrix, perspective: number): Sighting {
  const eye = eyeIn(toView, perspective);
  const count = sample.triangles.length / 3;
  const weight = whole.triangles.length / sample.triangles.length;
  let [frontCount, front, back] = [0, 0, 0];
  for (let triangle = 0; triangle < count; triangle++) {
    const area = weight * facingArea(sample, triangle, eye);
    frontCount += +(area > 0);
    front += Math.max(area, 0);
    back += Math.max(-area, 0);
  }
  const showsFront = frontCount > LEAST_FRONT_SHARE * count || front > LEAST_FRONT_SHARE * (front + back);
  const isFromBehind = !showsFront || (back > front && isSheet(sample));
  if (whole.isSingleSided) return { sample, toView, front, back, isFromBehind };
  return { sample, toView, front: Math.max(front, back), back: 0, isFromBehind: false };
}

const sum = (vectors: readonly Vec3[]): Vec3 => vectors.reduce((a, b) => add(a, b), [0, 0, 0]);

/** Each is a triangle's normal, in proportion to its area. */
const areaVectorsOf = (mesh: Mesh): Vec3[] =>
  Array.from({ length: mesh.triangles.length / 3 }, (_, triangle): Vec3 => {
    triangleCross(mesh, triangle, cross);
    return [cross[0], cross[1], cross[2]];
  });

/** A sheet, however curved, faces one way on the whole. The faces of a solid or a room cancel, and many face the other way. */
const isSheet = cached((mesh: Mesh): boolean => {
  const vectors = areaVectorsOf(mesh);
  const way = normalize(sum(vectors));
  const area = vectors.reduce((total, vector) => total + Math.hypot(...vector), 0);
  const opposed = vectors.filter((vector) => dot(vector, way) < -0.6 * Math.hypot(...vector));
  return Math.hypot(...sum(vectors)) > area / 3 && opposed.length < 0.05 * vectors.length;
});

const pointsInView = ({ sample: { positions }, toView }: Sighting): Vec3[] =>
  Array.from({ length: positions.length / 3 }, (_, i) =>
    transformPoint(toView, [positions[3 * i], positions[3 * i + 1], positions[3 * i + 2]]),
  );

/** Whether the middle of `other` lies within the convex outline of `screen`, and beyond the faces that turn away. */
function hides(screen: Sighting, other: Sighting): boolean {
  const middle = meanOfPoints(pointsInView(other));
  const offsets = pointsInView(screen).map((point) => subtract(middle, point));
  const angles = offsets.map(([x, y]) => Math.atan2(y, x)).sort((a, b) => a - b);
  const isWithin = angles.every((angle, i) => (angles[i + 1] ?? angles[0] + 2 * Math.PI) - angle <= Math.PI);
  const normalsToView = normalMatrix(screen.toView);
  const heights = areaVectorsOf(screen.sample).map((vector, i) =>
    dot(transformDirection(normalsToView, vector), offsets[3 * i]),
  );
  return isWithin && heights.reduce((total, height) => total + height) > 0;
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
