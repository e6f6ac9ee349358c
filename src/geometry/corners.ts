// A corner is an index into a mesh's `triangles`. It also names the edge from there to the triangle's next corner.
import { finish, inRuns, type Steps } from '../base/steps.ts';

export const nextCorner = (corner: number): number => (corner % 3 === 2 ? corner - 2 : corner + 1);

export const previousCorner = (corner: number): number => (corner % 3 === 0 ? corner + 2 : corner - 1);

export const triangleOfCorner = (corner: number): number => (corner / 3) | 0;

/** The members of group g are `members[starts[g]]` up to, but not including, `members[starts[g + 1]]`, ascending. */
export interface Groups {
  readonly starts: Uint32Array;
  readonly members: Uint32Array;
}

/** A counting sort of the indices of `keys` by their key. Keys from `groupCount` up are left out. */
export const groupByKey = (keys: Uint32Array, groupCount: number): Groups => finish(groupSteps(keys, groupCount));

export function* groupSteps(keys: Uint32Array, groupCount: number): Steps<Groups> {
  const starts = new Uint32Array(groupCount + 1);
  yield* inRuns(keys.length, (start, end) => {
    for (let i = start; i < end; i++) if (keys[i] < groupCount) starts[keys[i]]++;
  });
  yield* inRuns(groupCount, (start, end) => {
    for (let group = start; group < end; group++) starts[group + 1] += starts[group];
  });
  const members = new Uint32Array(starts[groupCount]);
  yield* inRuns(keys.length, (start, end) => {
    for (let i = keys.length - 1 - start; i >= keys.length - end; i--)
      if (keys[i] < groupCount) members[--starts[keys[i]]] = i;
  });
  return { starts, members };
}

/**
 * For each edge, the next of the edges that join the same two vertices, in a ring. An open edge leads to itself, and
 * the two sides of an ordinary edge to each other. Exactly one edge of a ring leads to one that is not after it.
 */
export function* ringsOf(from: Uint32Array, to: Uint32Array, vertexCount: number): Steps<Uint32Array> {
  // Until an edge is linked, its entry holds its upper end. Vertices tend to be numbered as faces first use them, so
  // that end follows the order of the edges, and memory is visited nearly in sequence.
  const rings = new Uint32Array(from.length);
  yield* inRuns(from.length, (start, end) => {
    for (let edge = start; edge < end; edge++) rings[edge] = Math.max(from[edge], to[edge]);
  });
  const { starts, members } = yield* groupSteps(rings, vertexCount);

  // For each lower end, the place in `members` after that of the latest edge to it.
  const afterLatest = new Uint32Array(vertexCount);
  yield* inRuns(vertexCount, (start, end) => {
    for (let upper = start; upper < end; upper++) {
      for (let i = starts[upper]; i < starts[upper + 1]; i++) {
        const edge = members[i];
        const lower = Math.min(from[edge], to[edge]);
        const latest = afterLatest[lower] <= starts[upper] ? edge : members[afterLatest[lower] - 1];
        rings[edge] = rings[latest];
        rings[latest] = edge;
        afterLatest[lower] = i + 1;
      }
    }
  });
  return rings;
}

/** The vertices at which each corner's edge starts and ends. */
export function* edgeEnds(
  triangles: Uint32Array,
  sameVertex: Uint32Array,
): Steps<[from: Uint32Array, to: Uint32Array]> {
  const from = new Uint32Array(triangles.length);
  const to = new Uint32Array(triangles.length);
  yield* inRuns(triangles.length / 3, (start, end) => {
    for (let corner = start * 3; corner < end * 3; corner += 3) {
      from[corner] = to[corner + 2] = sameVertex[triangles[corner]];
      from[corner + 1] = to[corner] = sameVertex[triangles[corner + 1]];
      from[corner + 2] = to[corner + 1] = sameVertex[triangles[corner + 2]];
    }
  });
  return [from, to];
}

export function* edgeRingSteps(triangles: Uint32Array, sameVertex: Uint32Array): Steps<Uint32Array> {
  return yield* ringsOf(...(yield* edgeEnds(triangles, sameVertex)), sameVertex.length);
}

export const edgeRings = (triangles: Uint32Array, sameVertex: Uint32Array): Uint32Array =>
  finish(edgeRingSteps(triangles, sameVertex));

/** The three entries of each of these triangles. */
export function cornersOf(indices: Uint32Array, triangles: Uint32Array): Uint32Array {
  const corners = new Uint32Array(triangles.length * 3);
  for (let i = 0; i < triangles.length; i++) {
    for (let k = 0; k < 3; k++) corners[i * 3 + k] = indices[triangles[i] * 3 + k];
  }
  return corners;
}

/** All zeros between two calls. A block of a large mesh would otherwise cost as much as all of its vertices. */
let numbering = new WeakRef(new Uint32Array(0));

/** Numbers the vertices anew in the order of their first use, in place, and gives the old number of each. */
export function renumber(corners: Uint32Array, vertexCount: number): Uint32Array {
  const kept = numbering.deref();
  const numbers = kept && kept.length >= vertexCount ? kept : new Uint32Array(vertexCount);
  if (numbers !== kept) numbering = new WeakRef(numbers);
  const used = new Uint32Array(Math.min(vertexCount, corners.length));
  let count = 0;
  for (let corner = 0; corner < corners.length; corner++) {
    const vertex = corners[corner];
    if (numbers[vertex] === 0) {
      used[count++] = vertex;
      numbers[vertex] = count;
    }
    corners[corner] = numbers[vertex] - 1;
  }
  for (let i = 0; i < count; i++) numbers[used[i]] = 0;
  return used.subarray(0, count);
}
