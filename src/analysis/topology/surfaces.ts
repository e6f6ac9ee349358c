import { cachedSteps, finish, type Steps } from '../../base/steps.ts';
import type { Growable } from '../../geometry/growable.ts';
import type { Mesh } from '../../geometry/mesh.ts';
import type { Matrix } from '../../math/matrix.ts';
import { forEachInstance } from '../../scene/instances.ts';
import { DEFAULT_POSE } from '../../scene/keyframes.ts';
import type { Scene } from '../../scene/scene.ts';
import { type MeshTopology, surveyOf } from './survey.ts';

/** An instance of a mesh with triangles. */
export interface SurfaceInstance {
  readonly mesh: Mesh;
  /** It is reused: copy it to keep it. */
  readonly matrix: Matrix;
  readonly survey: MeshTopology;
  /** Shells are numbered through the whole scene, and this surface's start here. */
  readonly firstShell: number;
}

/** A mesh is surveyed once, however many instances it has. Returns the number of shells. */
export function forEachSurface(scene: Scene, visit: (surface: SurfaceInstance) => void): number {
  let firstShell = 0;
  forEachInstance(scene, DEFAULT_POSE, (mesh, matrix) => {
    if (mesh.triangles.length === 0) return;
    const survey = finish(surveyOf(mesh));
    visit({ mesh, matrix, survey, firstShell });
    firstShell += survey.shells.count;
  });
  return firstShell;
}

/** Surveys every mesh ahead of time, in steps, so that `forEachSurface` is quick afterward. */
export const surveyScene = cachedSteps(function* (scene: Scene): Steps {
  const meshes = new Set<Mesh>();
  forEachInstance(scene, DEFAULT_POSE, (mesh) => meshes.add(mesh));
  for (const mesh of meshes) {
    if (mesh.triangles.length > 0) yield* surveyOf(mesh);
    yield;
  }
});

/** Appends a corner's position in the scene. */
export function addCorner({ mesh, matrix: m }: SurfaceInstance, corner: number, points: Growable<Float64Array>): void {
  const at = mesh.triangles[corner] * 3;
  const { positions } = mesh;
  for (let row = 0; row < 12; row += 4) {
    points.push(m[row] * positions[at] + m[row + 1] * positions[at + 1] + m[row + 2] * positions[at + 2] + m[row + 3]);
  }
}
