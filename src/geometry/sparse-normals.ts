import { cached } from '../base/cached.ts';
import { inRuns, type Steps } from '../base/steps.ts';
import { extractTriangles } from './extract-triangles.ts';
import { Growable } from './growable.ts';
import type { Attribute, Mesh } from './mesh.ts';
import { normalSteps } from './normals.ts';
import { mixBits } from './weld.ts';

const HASH_BITS = 24;

/** As large as the mesh, so each call writes over the last one's. */
const indicesFor = cached((mesh: Mesh) => new Uint32Array(mesh.triangles.length));

/**
 * Computed normals that are right only at the corners of `wanted` triangles, where they equal those of the whole mesh.
 * A corner's normal depends on no more than the triangles that touch its position, so only those are looked at.
 * They last until the next call for the same mesh.
 */
export function* sparseNormals(mesh: Mesh, wanted: readonly number[]): Steps<Required<Attribute>> {
  const near = yield* trianglesAround(mesh, wanted);
  const patch = extractTriangles(mesh, near);
  yield;
  const { values, indices: nearIndices } = yield* normalSteps(patch);
  const indices = indicesFor(mesh);
  yield* inRuns(near.length, (start, end) => {
    for (let i = start; i < end; i++) for (let k = 0; k < 3; k++) indices[near[i] * 3 + k] = nearIndices[i * 3 + k];
  });
  return { values, indices };
}

/** Positions are compared by their hashes, which lets in a few triangles too many and does no harm. */
function* trianglesAround({ positions, triangles }: Mesh, wanted: readonly number[]): Steps<Uint32Array> {
  const bits = new Int32Array(positions.buffer, positions.byteOffset, positions.length);
  const hashOf = (vertex: number): number =>
    mixBits(mixBits(mixBits(0, bits[vertex * 3]), bits[vertex * 3 + 1]), bits[vertex * 3 + 2]) >>> (32 - HASH_BITS);
  const isWantedHash = new Uint8Array(1 << HASH_BITS);
  yield* inRuns(wanted.length, (start, end) => {
    for (let i = start; i < end; i++)
      for (let k = 0; k < 3; k++) isWantedHash[hashOf(triangles[wanted[i] * 3 + k])] = 1;
  });
  const isWanted = new Uint8Array(positions.length / 3);
  yield* inRuns(isWanted.length, (start, end) => {
    for (let vertex = start; vertex < end; vertex++) isWanted[vertex] = isWantedHash[hashOf(vertex)];
  });
  const near = new Growable(Uint32Array);
  yield* inRuns(triangles.length / 3, (start, end) => {
    for (let at = start * 3; at < end * 3; at += 3) {
      if (isWanted[triangles[at]] | isWanted[triangles[at + 1]] | isWanted[triangles[at + 2]]) near.push(at / 3);
    }
  });
  return near.view();
}
