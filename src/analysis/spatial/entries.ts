import { InputError } from '../../base/errors.ts';
import { inRuns, type Steps } from '../../base/steps.ts';
import type { Mesh } from '../../geometry/mesh.ts';
import { determinant, largestScale, type Matrix } from '../../math/matrix.ts';
import type { Vec3 } from '../../math/vector.ts';
import { forEachInstance } from '../../scene/instances.ts';
import { DEFAULT_POSE } from '../../scene/keyframes.ts';
import type { Scene, SceneNode } from '../../scene/scene.ts';

/** An instance's entries run from `start` up to `end`, in the order of its mesh's triangles or points. */
export interface IndexedInstance {
  readonly mesh: Mesh;
  readonly node: SceneNode;
  readonly matrix: Matrix;
  /** If so, its entries have their second and third corners swapped, so that they still face out. */
  readonly isMirrored: boolean;
  readonly start: number;
  readonly end: number;
}

/** A scene's triangles, or its points if it has no triangle: in the default pose and the file's coordinates. */
export interface Entries {
  readonly count: number;
  readonly isCloud: boolean;
  /** How many numbers an entry has in `corners`: 9 for a triangle, 3 for a point. */
  readonly stride: number;
  readonly corners: Float64Array;
  /** All that `forEachInstance` visits, in its order. */
  readonly instances: readonly IndexedInstance[];
  /** How far storing a corner as float32 may have moved it. */
  readonly rounding: number;
}

/** Each instance gets its own copy, so a small file could otherwise ask for any amount of memory. This takes 2.4 GB. */
const MOST_COORDINATES = 3e8;

/** Half a unit in the last place, along each of three axes. */
const FLOAT32_ERROR = Math.sqrt(3) * 2 ** -24;

/** Places the corners from `first` up to `last`, and returns their largest stored coordinate. */
function placeCorners(instance: IndexedInstance, indices: Uint32Array, first: number, last: number, out: Float64Array) {
  const { matrix: m, isMirrored } = instance;
  const { positions } = instance.mesh;
  let largest = 0;
  for (let corner = first; corner < last; corner++) {
    const from = 3 * indices[isMirrored ? corner + ((corner + 1) % 3 === 0 ? -1 : corner % 3) : corner];
    const x = positions[from];
    const y = positions[from + 1];
    const z = positions[from + 2];
    out[corner * 3] = m[0] * x + m[1] * y + m[2] * z + m[3];
    out[corner * 3 + 1] = m[4] * x + m[5] * y + m[6] * z + m[7];
    out[corner * 3 + 2] = m[8] * x + m[9] * y + m[10] * z + m[11];
    largest = Math.max(largest, Math.abs(x), Math.abs(y), Math.abs(z));
  }
  return largest;
}

export function* gatherEntries(scene: Scene): Steps<Entries> {
  const placed: { mesh: Mesh; matrix: Matrix; node: SceneNode }[] = [];
  forEachInstance(scene, DEFAULT_POSE, (mesh, matrix, node) => placed.push({ mesh, matrix: matrix.slice(), node }));
  const isCloud = placed.every(({ mesh }) => mesh.triangles.length === 0);
  const stride = isCloud ? 3 : 9;
  const indicesOf = (mesh: Mesh): Uint32Array => (isCloud ? mesh.points : mesh.triangles);

  let count = 0;
  const instances = placed.map(({ mesh, matrix, node }): IndexedInstance => {
    const start = count;
    count += (3 * indicesOf(mesh).length) / stride;
    return { mesh, node, matrix, isMirrored: !isCloud && determinant(matrix) < 0, start, end: count };
  });

  if (count * stride > MOST_COORDINATES) {
    const [found, most] = [count, Math.floor(MOST_COORDINATES / stride)].map((n) => n.toLocaleString('en-US'));
    throw new InputError(`${found} ${isCloud ? 'points' : 'triangles'} are too many to measure: the limit is ${most}`);
  }
  const corners = new Float64Array(count * stride);
  let rounding = 0;
  for (const instance of instances) {
    const [indices, out] = [indicesOf(instance.mesh), corners.subarray(instance.start * stride)];
    const error = FLOAT32_ERROR * largestScale(instance.matrix);
    yield* inRuns(indices.length, (first, last) => {
      rounding = Math.max(rounding, error * placeCorners(instance, indices, first, last, out));
    });
    yield;
  }
  return { count, isCloud, stride, corners, instances, rounding };
}

/** The entry is that instance's triangle, or point, number `entry - start`. */
export function instanceOfEntry({ instances }: Entries, entry: number): IndexedInstance {
  let [low, high] = [0, instances.length - 1];
  while (low < high) {
    const middle = (low + high) >>> 1;
    if (instances[middle].end <= entry) low = middle + 1;
    else high = middle;
  }
  return instances[low];
}

/** Writes a triangle's unit normal, which is zero if it has no area, and returns the area. */
export function entryNormal(corners: Float64Array, entry: number, out: Float64Array, outAt = 0): number {
  const at = entry * 9;
  // biome-ignore format: one edge to a line
  const ux = corners[at + 3] - corners[at], uy = corners[at + 4] - corners[at + 1], uz = corners[at + 5] - corners[at + 2],
    vx = corners[at + 6] - corners[at], vy = corners[at + 7] - corners[at + 1], vz = corners[at + 8] - corners[at + 2];
  const x = uy * vz - uz * vy;
  const y = uz * vx - ux * vz;
  const z = ux * vy - uy * vx;
  const doubleArea = Math.sqrt(x * x + y * y + z * z);
  const scale = doubleArea > 0 ? 1 / doubleArea : 0;
  out[outAt] = x * scale;
  out[outAt + 1] = y * scale;
  out[outAt + 2] = z * scale;
  return doubleArea / 2;
}

/** The dot product of a direction with one of many normals. */
export const cosineOfEntry = (normals: Float64Array, entry: number, direction: Vec3): number =>
  normals[entry * 3] * direction[0] + normals[entry * 3 + 1] * direction[1] + normals[entry * 3 + 2] * direction[2];
