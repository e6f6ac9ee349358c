import { faceNormals } from '../../geometry/face-normals.ts';
import type { Mesh } from '../../geometry/mesh.ts';
import { type Bounds, boundsOfPoints, EMPTY_BOUNDS, sizeOf } from '../../math/bounds.ts';
import { determinant, type Matrix } from '../../math/matrix.ts';
import { vectorAt } from '../../math/vector.ts';
import { forEachInstance } from '../../scene/instances.ts';
import { DEFAULT_POSE } from '../../scene/keyframes.ts';
import { samplePoints } from '../../scene/sample-points.ts';
import type { Scene } from '../../scene/scene.ts';

/** A model with fewer vertices than this is taken to have no strays. */
const MIN_VERTICES = 100;
/** The core of a model leaves out this share of its vertices at each end of each axis. */
const TAIL = 0.02;
/** A stray is outside the core by more than this share of the core's longest side. */
const FENCE = 0.5;
/** Strays hold no more than this share of a surface. */
const STRAY_AREA = 0.002;

/** The bounds without a few far specks, as scanners leave them. Undefined if there are none. */
export function boundsWithoutStrays(scene: Scene, whole: Bounds): Bounds | undefined {
  const points = samplePoints(scene);
  if (points.length < MIN_VERTICES) return undefined;
  const sorted = [0, 1, 2].map((axis) => Float64Array.from(points, (point) => point[axis]).sort());
  const tail = Math.floor(points.length * TAIL);
  const low = sorted.map((values) => values[tail]);
  const high = sorted.map((values) => values[values.length - 1 - tail]);
  const margin = FENCE * Math.max(...sizeOf({ min: vectorAt(low), max: vectorAt(high) }));
  const shifted = (corner: number[], by: number) => vectorAt(corner.map((value) => value + by));
  const fence = { min: shifted(low, -margin), max: shifted(high, margin) };
  // Specks that barely stick out are not worth a look at every vertex.
  if (margin === 0 || Math.max(...sizeOf(whole)) < Math.max(...sizeOf(fence))) return undefined;

  const survey: Survey = { inside: EMPTY_BOUNDS, area: 0, strayArea: 0, isAttached: false };
  forEachInstance(scene, DEFAULT_POSE, (mesh, matrix) => surveyMesh(mesh, matrix, fence, survey));
  return survey.isAttached || survey.strayArea > STRAY_AREA * survey.area ? undefined : survey.inside;
}

interface Survey {
  inside: Bounds;
  area: number;
  strayArea: number;
  /** Whether something outside the fence is part of the model after all: a mast, a floor or a line. */
  isAttached: boolean;
}

function surveyMesh(mesh: Mesh, m: Matrix, { min, max }: Bounds, survey: Survey): void {
  if (survey.isAttached) return;
  const { positions, triangles, lines } = mesh;
  const isStray = new Uint8Array(positions.length / 3);
  const kept = new Float64Array(3 * Math.min(isStray.length, 1024));
  let filled = 0;
  for (let vertex = 0, at = 0; at < positions.length; vertex++, at += 3) {
    for (let axis = 0, row = 0; axis < 3; axis++, row += 4) {
      const value =
        m[row] * positions[at] + m[row + 1] * positions[at + 1] + m[row + 2] * positions[at + 2] + m[row + 3];
      if (value < min[axis] || value > max[axis]) isStray[vertex] = 1;
      kept[filled + axis] = value;
    }
    if (!isStray[vertex]) filled += 3;
    if (filled === kept.length || at + 3 === positions.length) {
      survey.inside = boundsOfPoints(kept.subarray(0, filled), survey.inside);
      filled = 0;
    }
  }

  survey.isAttached = lines.some((vertex) => isStray[vertex]);
  const faces = faceNormals(mesh);
  const areaScale = Math.abs(determinant(m)) ** (2 / 3);
  for (let corner = 0; corner < triangles.length; corner += 3) {
    const strays = isStray[triangles[corner]] + isStray[triangles[corner + 1]] + isStray[triangles[corner + 2]];
    const area = faces[(corner / 3) * 4 + 3] * areaScale;
    survey.area += area;
    if (strays === 3) survey.strayArea += area;
    else if (strays > 0) survey.isAttached = true;
  }
}
