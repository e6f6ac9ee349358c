import { groupByKey } from '../../geometry/corners.ts';

/**
 * Sorts open edges, given by two vertices each, into the rims of holes. A walk along them cuts off a loop whenever it
 * meets itself, so holes that touch at a corner stay apart. A run that ends at a non-manifold edge counts as a rim too.
 */
export function findRims(ends: Uint32Array, vertexCount: number): number[][] {
  const { starts, members } = groupByKey(ends, vertexCount);
  const nextMember = starts.slice();
  const isWalked = new Uint8Array(ends.length / 2);
  /** How many edges the path had when it came to a vertex, plus 1. Zero off the path. */
  const reachedAfter = new Uint32Array(vertexCount);
  const edgesLeft = starts.subarray(1).map((end, vertex) => end - starts[vertex]);
  const rims: number[][] = [];

  /** `path` holds the end at which each edge was left. */
  function cut(path: number[], length: number): void {
    const rim = path.splice(length);
    for (const end of rim) reachedAfter[ends[end]] = 0;
    if (rim.length > 0) rims.push(rim.map((end) => end >> 1));
  }

  function walk(start: number): void {
    const path: number[] = [];
    for (let vertex = start; edgesLeft[vertex] > 0; ) {
      reachedAfter[vertex] = path.length + 1;
      while (isWalked[members[nextMember[vertex]] >> 1]) nextMember[vertex]++;
      const end = members[nextMember[vertex]];
      isWalked[end >> 1] = 1;
      path.push(end);
      edgesLeft[vertex]--;
      vertex = ends[end ^ 1];
      edgesLeft[vertex]--;
      if (reachedAfter[vertex]) cut(path, reachedAfter[vertex] - 1);
    }
    cut(path, 0);
  }

  // A run is walked from its end, or it would be found in halves.
  for (let vertex = 0; vertex < vertexCount; vertex++) if (edgesLeft[vertex] % 2) walk(vertex);
  for (let vertex = 0; vertex < vertexCount; vertex++) if (edgesLeft[vertex]) walk(vertex);
  return rims;
}
