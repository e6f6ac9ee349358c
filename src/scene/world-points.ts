import { cached } from '../base/cached.ts';
import { finish } from '../base/steps.ts';
import { createMesh, type Mesh } from '../geometry/mesh.ts';
import { clusterVertices } from '../geometry/vertex-clusters.ts';
import { type Bounds, boundsOfPoints, EMPTY_BOUNDS } from '../math/bounds.ts';
import { identity, type Matrix, multiply } from '../math/matrix.ts';
import { type Deformation, deformationOfSome, deformedMesh } from './deform.ts';
import { forEachUnposed } from './instances.ts';
import { DEFAULT_POSE, type Moment } from './keyframes.ts';
import { posedBounds } from './posed-bounds.ts';
import type { Scene } from './scene.ts';

const BATCH_LENGTH = 3 * 1024;
/** For the bounds of a clip, a mesh with more vertices than this has only an even sample of them posed. */
const MAX_POSED_VERTICES = 20_000;
const FEWEST_PATCHED_VERTICES = 4000;

function transformRun(m: Matrix, from: Float32Array, start: number, count: number, to: Float64Array, at: number): void {
  // biome-ignore format: the matrix, laid out as one
  const m0 = m[0], m1 = m[1], m2 = m[2], m3 = m[3],
    m4 = m[4], m5 = m[5], m6 = m[6], m7 = m[7],
    m8 = m[8], m9 = m[9], m10 = m[10], m11 = m[11];
  for (let source = start | 0, target = at | 0, end = (at + count) | 0; target < end; source += 3, target += 3) {
    const x = from[source];
    const y = from[source + 1];
    const z = from[source + 2];
    to[target] = m0 * x + m1 * y + m2 * z + m3;
    to[target + 1] = m4 * x + m5 * y + m6 * z + m7;
    to[target + 2] = m8 * x + m9 * y + m10 * z + m11;
  }
}

const posesOf = cached((rest: Mesh) =>
  cached((deformation: Deformation) => {
    if (rest.positions.length <= 3 * MAX_POSED_VERTICES)
      return (moment: Moment) => deformedMesh(rest, deformation, moment);
    const { firsts, firstPositions } = finish(clusterVertices(rest));
    const sample = createMesh({ positions: firstPositions });
    const ofSample = deformationOfSome(rest, deformation, firsts);
    return cached((moment: Moment) => deformedMesh(sample, ofSample, moment));
  }),
);

/** Visits every instance at each moment, with the matrix that takes its positions to the scene and on by `then`. */
export function forEachPlacement(
  scene: Scene,
  moments: readonly Moment[],
  then: Matrix,
  visit: (mesh: Mesh, matrix: Matrix) => void,
): void {
  const whole = identity();
  const posed = (mesh: Mesh, deformation: Deformation, moment: Moment): Mesh =>
    moments.length > 1 ? posesOf(mesh)(deformation)(moment) : deformedMesh(mesh, deformation, moment);
  for (const moment of moments) {
    forEachUnposed(scene, moment, (mesh, matrix, { deformation }) =>
      visit(deformation ? posed(mesh, deformation, moment) : mesh, multiply(then, matrix, whole)),
    );
  }
}

/** Hands over every vertex of every instance at each moment, moved from the scene by `then`, in reused batches. */
export function forEachPointBatch(
  scene: Scene,
  moments: readonly Moment[],
  then: Matrix,
  visit: (points: Float64Array) => void,
): void {
  const batch = new Float64Array(BATCH_LENGTH);
  let filled = 0;
  forEachPlacement(scene, moments, then, ({ positions }, matrix) => {
    for (let done = 0; done < positions.length; ) {
      const count = Math.min(positions.length - done, BATCH_LENGTH - filled);
      transformRun(matrix, positions, done, count, batch, filled);
      done += count;
      filled = (filled + count) % BATCH_LENGTH;
      if (filled === 0) visit(batch);
    }
  });
  if (filled > 0) visit(batch.subarray(0, filled));
}

const scratch = new Float64Array(BATCH_LENGTH);

function boundsAround(around: Bounds, positions: Float32Array, matrix: Matrix): Bounds {
  let bounds = around;
  for (let done = 0; done < positions.length; done += BATCH_LENGTH) {
    const count = Math.min(positions.length - done, BATCH_LENGTH);
    transformRun(matrix, positions, done, count, scratch, 0);
    bounds = boundsOfPoints(scratch.subarray(0, count), bounds);
  }
  return bounds;
}

/** For one moment after another, as a playing clip needs them. They are those of `sceneBounds`, for much less work. */
export function playingBounds(scene: Scene, moment: Moment): Bounds {
  let bounds = EMPTY_BOUNDS;
  forEachUnposed(scene, moment, (mesh, matrix, { deformation }) => {
    const widen = (around: Bounds, posed: Float32Array): Bounds => boundsAround(around, posed, matrix);
    if (deformation && mesh.positions.length > 3 * FEWEST_PATCHED_VERTICES)
      bounds = posedBounds(mesh, deformation, moment, matrix, widen, bounds);
    else bounds = widen(bounds, (deformation ? deformedMesh(mesh, deformation, moment) : mesh).positions);
  });
  return bounds;
}

/** The box around all that is drawn, in the file's own units and axes. */
export const sceneBounds = (scene: Scene, moments: readonly Moment[] = [DEFAULT_POSE]): Bounds =>
  moments.length === 1 && !scene.clips[moments[0].clip] ? defaultBounds(scene) : measureBounds(scene, moments);

const defaultBounds = cached((scene: Scene) => measureBounds(scene, [DEFAULT_POSE]));

function measureBounds(scene: Scene, moments: readonly Moment[]): Bounds {
  let bounds = EMPTY_BOUNDS;
  forEachPointBatch(scene, moments, identity(), (points) => {
    bounds = boundsOfPoints(points, bounds);
  });
  return bounds;
}
