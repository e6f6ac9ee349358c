import { finish, inRuns, type Steps } from '../../base/steps.ts';
import type { Mesh } from '../../geometry/mesh.ts';
import { type Bounds, centerOf, sizeOf } from '../../math/bounds.ts';
import type { Matrix } from '../../math/matrix.ts';
import { length, type Vec3 } from '../../math/vector.ts';
import { forEachInstance } from '../../scene/instances.ts';
import { DEFAULT_POSE } from '../../scene/keyframes.ts';
import type { Scene } from '../../scene/scene.ts';
import { sceneBounds } from '../../scene/world-points.ts';

/** Up to so many diagonals from zero, a step of float32 is well below the default tolerance. */
const NEAR = 100;
/** Each gives 32 bits of the fingerprint. */
const SEEDS = [0x243f6a88, 0x13198a2e];

/** The last step of MurmurHash3, in which every bit changes every other. */
function scramble(bits: number): number {
  let hash = Math.imul(bits ^ (bits >>> 16), 0x85ebca6b);
  hash = Math.imul(hash ^ (hash >>> 13), 0xc2b2ae35);
  return hash ^ (hash >>> 16);
}

/** Formats agree on coordinates once those are rounded to float32. Far from zero, that needs a round place nearby. */
function anchorOf(bounds: Bounds): Vec3 {
  const [center, diagonal] = [centerOf(bounds), length(sizeOf(bounds))];
  if (!(length(center) > NEAR * diagonal)) return [0, 0, 0];
  const grid = 2 ** Math.ceil(Math.log2(diagonal));
  const rounded = (value: number): number => (grid > 0 ? Math.round(value / grid) * grid : value);
  return [rounded(center[0]), rounded(center[1]), rounded(center[2])];
}

/** Sums forget the order of what is added: corners within a primitive, and primitives within the model. */
function* addInstance(mesh: Mesh, m: Matrix, anchor: Vec3, seed: number): Steps<number> {
  const { positions } = mesh;
  const hashes = new Int32Array(positions.length / 3);
  const rounded = new Float32Array(1);
  const bits = new Int32Array(rounded.buffer);
  yield* inRuns(hashes.length, (start, end) => {
    for (let vertex = start, at = start * 3; vertex < end; vertex++, at += 3) {
      let hash = seed;
      for (let axis = 0, row = 0; axis < 3; axis++, row += 4) {
        const turned = m[row] * positions[at] + m[row + 1] * positions[at + 1] + m[row + 2] * positions[at + 2];
        // Adding zero makes negative zero positive.
        rounded[0] = turned + (m[row + 3] - anchor[axis]) + 0;
        hash = scramble(hash ^ bits[0]);
      }
      hashes[vertex] = hash;
    }
  });
  let sum = 0;
  for (const [dimension, corners] of [mesh.points, mesh.lines, mesh.triangles].entries()) {
    const size = dimension + 1;
    yield* inRuns(corners.length / size, (start, end) => {
      for (let at = start * size; at < end * size; at += size) {
        let hash = size;
        for (let k = 0; k < size; k++) hash = (hash + hashes[corners[at + k]]) | 0;
        sum = (sum + scramble(hash)) | 0;
      }
    });
  }
  return sum;
}

/**
 * Sixteen hexadecimal digits that change when any triangle, line or point of the default pose does. Their order, their
 * winding and the file's format play no part. Another triangulation has another fingerprint.
 */
export function fingerprintOf(scene: Scene): string {
  const anchor = anchorOf(sceneBounds(scene));
  const anchorBits = new Int32Array(Float64Array.from(anchor, (value) => value + 0).buffer);
  return SEEDS.map((first) => {
    const seed = anchorBits.reduce((hash, bits) => scramble(hash ^ bits), first);
    let sum = 0;
    forEachInstance(scene, DEFAULT_POSE, (mesh, matrix) => {
      sum += finish(addInstance(mesh, matrix, anchor, seed));
    });
    return (sum >>> 0).toString(16).padStart(8, '0');
  }).join('');
}
