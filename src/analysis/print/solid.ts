// A scene as a slicer takes it: every face turned to look out of the material, and all bodies one union.
import { cachedSteps, inRuns, type Steps } from '../../base/steps.ts';
import { groupSteps } from '../../geometry/corners.ts';
import { diagonalOf } from '../../math/bounds.ts';
import { add, dot, length, scale, type Vec3, vectorAt } from '../../math/vector.ts';
import type { Scene } from '../../scene/scene.ts';
import { entryNormal } from '../spatial/entries.ts';
import { windingAt } from '../spatial/rays.ts';
import { type SpatialIndex, spatialIndexOf } from '../spatial/spatial-index.ts';
import { weldSeams } from '../topology/seams.ts';
import { forEachSurface, surveyScene } from '../topology/surfaces.ts';

export interface PrintSolid {
  /** The scene's index, with the corners of faces that looked inward swapped. */
  readonly index: SpatialIndex;
  /** How many triangles there are, which is 0 for a cloud. */
  readonly count: number;
  readonly normals: Float64Array;
  readonly areas: Float64Array;
  readonly bodyOf: Uint32Array;
  readonly bodyCount: number;
  readonly isClosed: boolean;
  /** Surfaces that are nearer to each other than this touch. */
  readonly tolerance: number;
}

/** As a share of the diagonal: what is lost when coordinates are written with six digits, as many programs do. */
const WRITTEN_ERROR = 5e-6;
/** How many faces of a body are asked what lies around it. */
const PROBES = 12;

export function centerOfEntry(corners: Float64Array, entry: number): Vec3 {
  const along = (at: number): number => (corners[at] + corners[at + 3] + corners[at + 6]) / 3;
  return [along(entry * 9), along(entry * 9 + 1), along(entry * 9 + 2)];
}

/** In how many solids a point lies. Under a hole the counts upward and downward differ, and the lower one holds. */
export function solidsAround({ index, isClosed }: PrintSolid, point: Vec3): number {
  const upward = windingAt(index, point);
  if (isClosed || upward <= 0) return upward;
  const floor = index.bounds.min[2] - diagonalOf(index.bounds);
  return Math.min(upward, upward - windingAt(index, [point[0], point[1], floor]));
}

/** Whether there is material right in front of a point on a face. */
export const isBuried = (solid: PrintSolid, point: Vec3, normal: Vec3): boolean =>
  solidsAround(solid, add(point, scale(normal, 2 * solid.tolerance))) > 0;

function turnOver(solid: PrintSolid, entries: Uint32Array): PrintSolid {
  if (entries.length === 0) return solid;
  const corners = solid.index.corners.slice();
  for (const entry of entries) {
    for (let axis = 0, at = entry * 9 + 3; axis < 3; axis++, at++) {
      [corners[at], corners[at + 3]] = [corners[at + 3], corners[at]];
      solid.normals[entry * 3 + axis] *= -1;
    }
  }
  return { ...solid, index: { ...solid.index, corners } };
}

/** Of a body's two windings, the faces with the one that covers less. */
function minority({ areas }: PrintSolid, faces: Uint32Array, turns: Uint8Array): Uint32Array {
  let balance = 0;
  for (const entry of faces) balance += turns[entry] ? -areas[entry] : areas[entry];
  return faces.filter((entry) => turns[entry] === (balance < 0 ? 0 : 1));
}

/** A body that faces inward is the wall of a cavity if a solid is all around it. If that one is inside out, so is it. */
function isInsideOut(solid: PrintSolid, faces: Uint32Array): boolean {
  const { index, normals, areas, tolerance } = solid;
  const { corners } = index;
  const tip = faces[0] * 9;
  let [volume, area, opening]: [number, number, number[]] = [0, 0, [0, 0, 0]];
  for (const entry of faces) {
    for (let axis = 0; axis < 3; axis++) {
      const share = areas[entry] * normals[entry * 3 + axis];
      volume += (share * (corners[entry * 9 + axis] - corners[tip + axis])) / 3;
      opening[axis] += share;
    }
    area += areas[entry];
  }
  // A sheet has no inside, and its faces are taken as they are.
  if (length(vectorAt(opening)) > area / 4 || Math.abs(volume) <= tolerance * area) return false;
  let around = solid.bodyCount > 1 ? Infinity : 0;
  for (let i = 0; i < faces.length && around !== 0; i += Math.ceil(faces.length / PROBES)) {
    const outward = scale(vectorAt(normals, faces[i]), 2 * tolerance * Math.sign(volume));
    if (dot(outward, outward) === 0) continue;
    const winding = windingAt(index, add(centerOfEntry(corners, faces[i]), outward));
    if (Math.abs(winding) < Math.abs(around)) around = winding;
  }
  return around < 0 || (around === 0 && volume < 0);
}

export const printSolidOf = cachedSteps(function* (scene: Scene): Steps<PrintSolid> {
  const index = yield* spatialIndexOf(scene);
  const count = index.isCloud ? 0 : index.count;
  const [normals, areas] = [new Float64Array(count * 3), new Float64Array(count)];
  yield* inRuns(count, (first, last) => {
    for (let entry = first; entry < last; entry++) areas[entry] = entryNormal(index.corners, entry, normals, entry * 3);
  });

  yield* surveyScene(scene);
  const { bodies, holes, unpaired } = weldSeams(scene, index.bounds);
  const [bodyOf, turns] = [new Uint32Array(count), new Uint8Array(count)];
  let entry = 0;
  forEachSurface(scene, ({ survey: { shells }, firstShell }) => {
    for (let triangle = 0; triangle < shells.groupOf.length; triangle++, entry++) {
      const shell = firstShell + shells.groupOf[triangle];
      bodyOf[entry] = bodies.groupOf[shell];
      turns[entry] = shells.flips[triangle] ^ bodies.flips[shell];
    }
  });
  const { starts, members } = yield* groupSteps(bodyOf, bodies.count);
  const facesOfBodies = Array.from({ length: bodies.count }, (_, body) =>
    members.subarray(starts[body], starts[body + 1]),
  );

  const tolerance = Math.max(4 * index.rounding, count && WRITTEN_ERROR * diagonalOf(index.bounds));
  const isClosed = count > 0 && holes.length === 0 && unpaired.length === 0;
  let solid: PrintSolid = { index, count, normals, areas, bodyOf, bodyCount: bodies.count, isClosed, tolerance };
  function* turnWhere(choose: (faces: Uint32Array) => Iterable<number>): Steps {
    const chosen: number[] = [];
    for (const faces of facesOfBodies) {
      for (const face of choose(faces)) chosen.push(face);
      yield;
    }
    solid = turnOver(solid, Uint32Array.from(chosen));
  }
  if (turns.includes(1)) yield* turnWhere((faces) => minority(solid, faces, turns));
  yield* turnWhere((faces) => (isInsideOut(solid, faces) ? faces : []));
  return solid;
});
