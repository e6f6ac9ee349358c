import { finish, inRuns } from '../../base/steps.ts';
import { type Bounds, centerOf, diagonalOf } from '../../math/bounds.ts';
import { type Matrix, multiply, translation } from '../../math/matrix.ts';
import { length, scale, type Vec3 } from '../../math/vector.ts';
import { forEachInstance } from '../../scene/instances.ts';
import { DEFAULT_POSE } from '../../scene/keyframes.ts';
import type { Scene } from '../../scene/scene.ts';
import { sceneBounds } from '../../scene/world-points.ts';

/** Up to so many diagonals from zero, a step of float32 is well below the default tolerance. */
const NEAR = 100;
const SEED = 0x243f6a88;

/** The last step of MurmurHash3, in which every bit changes every other. */
function scramble(bits: number): number {
  let hash = Math.imul(bits ^ (bits >>> 16), 0x85ebca6b);
  hash = Math.imul(hash ^ (hash >>> 13), 0xc2b2ae35);
  return hash ^ (hash >>> 16);
}

/** Formats agree on coordinates once those are rounded to float32. Far from zero, that needs a round place nearby. */
function anchorOf(bounds: Bounds): Vec3 {
  const [center, diagonal] = [centerOf(bounds), diagonalOf(bounds)];
  if (!(length(center) > NEAR * diagonal)) return [0, 0, 0];
  const grid = 2 ** Math.ceil(Math.log2(diagonal));
  const rounded = (value: number): number => (grid > 0 ? Math.round(value / grid) * grid : value);
  return [rounded(center[0]), rounded(center[1]), rounded(center[2])];
}

const rounded = new Float32Array(3);
const roundedBits = new Int32Array(rounded.buffer);

/** A hash of each position, from the matrix that takes it to its place beside the anchor. */
function hashPositions(positions: Float32Array, m: Matrix, hashes: Int32Array, start: number, end: number): void {
  for (let vertex = start, at = start * 3; vertex < end; vertex++, at += 3) {
    // biome-ignore format: one vector
    const x = positions[at], y = positions[at + 1], z = positions[at + 2];
    // Adding zero makes negative zero positive.
    rounded[0] = m[0] * x + m[1] * y + m[2] * z + m[3] + 0;
    rounded[1] = m[4] * x + m[5] * y + m[6] * z + m[7] + 0;
    rounded[2] = m[8] * x + m[9] * y + m[10] * z + m[11] + 0;
    hashes[vertex] = scramble(scramble(scramble(roundedBits[0] ^ SEED) ^ roundedBits[1]) ^ roundedBits[2]);
  }
}

/** Sums forget the order of what is added: corners within a primitive, and primitives within the model. */
function addPrimitives(corners: Uint32Array, size: number, hashes: Int32Array, start: number, end: number): number {
  let sum = 0;
  for (let at = start * size; at < end * size; at += size) {
    let hash = size;
    for (let k = 0; k < size; k++) hash = (hash + hashes[corners[at + k]]) | 0;
    sum = (sum + scramble(hash)) | 0;
  }
  return sum;
}

/**
 * Eight hexadecimal digits that change when any triangle, line or point of the default pose does. Their order, their
 * winding and the file's format play no part. Another triangulation has another fingerprint.
 */
export function fingerprintOf(scene: Scene, bounds: Bounds = sceneBounds(scene)): string {
  const anchor = anchorOf(bounds);
  const toAnchor = translation(scale(anchor, -1));
  const anchorBits = new Int32Array(Float64Array.from(anchor, (value) => value + 0).buffer);
  let sum = anchorBits.reduce((hash, bits) => scramble(hash ^ bits), SEED);
  forEachInstance(scene, DEFAULT_POSE, ({ positions, points, lines, triangles }, matrix) => {
    const [placement, hashes] = [multiply(toAnchor, matrix), new Int32Array(positions.length / 3)];
    finish(inRuns(hashes.length, (start, end) => hashPositions(positions, placement, hashes, start, end)));
    for (const [dimension, corners] of [points, lines, triangles].entries()) {
      const add = (start: number, end: number): void => {
        sum = (sum + addPrimitives(corners, dimension + 1, hashes, start, end)) | 0;
      };
      finish(inRuns(corners.length / (dimension + 1), add));
    }
  });
  return (sum >>> 0).toString(16).padStart(8, '0');
}
