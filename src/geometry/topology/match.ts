import { remembered } from '../cached.ts';
import { ringsOf } from '../corners.ts';
import { Growable } from '../growable.ts';
import { NO_VALUE } from '../mesh.ts';
import { inRuns, type Steps } from '../steps.ts';

/** The edges of some faces, each in the direction that its face is wound. */
export interface FaceEdges {
  /** An edge that takes no part has NO_VALUE at both ends. */
  readonly from: Uint32Array;
  readonly to: Uint32Array;
  readonly vertexCount: number;
  /** The object that an edge belongs to. Objects that are whole by themselves may touch. */
  ownerOf(edge: number): number;
  /** Told of faces that meet. `turn` is 1 if they are wound against each other. */
  join(a: number, b: number, turn: number): void;
}

/** One edge for each place where something is wrong, ascending within `open`. */
export interface Mismatches {
  /** With a face on one side only. */
  readonly open: Uint32Array;
  /** Where three or more faces meet. */
  readonly nonManifold: Uint32Array;
  /** Where two faces meet that are wound against each other, and so run the same way along it. */
  readonly flipped: Uint32Array;
}

/** Finds the faces on the other side of each edge. */
export function* matchEdges({ from, to, vertexCount, ownerOf, join }: FaceEdges): Steps<Mismatches> {
  const rings = yield* ringsOf(from, to, vertexCount);
  const [open, crowded, nonManifold, flipped] = [0, 1, 2, 3].map(() => new Growable(Uint32Array));

  function pair(a: number, b: number): void {
    const turn = from[a] === from[b] ? 1 : 0;
    if (turn) flipped.push(a);
    join(a, b, turn);
  }

  yield* inRuns(from.length, (start, end) => {
    for (let edge = start; edge < end; edge++) {
      const next = rings[edge];
      if (next > edge || from[edge] === NO_VALUE) continue;
      if (next === edge) open.push(edge);
      else if (rings[next] === edge) pair(next, edge);
      else crowded.push(edge);
    }
  });

  function sortOut(last: number): void {
    const ring = [last];
    for (let edge = rings[last]; edge !== last; edge = rings[edge]) ring.push(edge);
    const byOwner = new Map<number, number[]>();
    for (const edge of ring) remembered(byOwner, ownerOf(edge), () => []).push(edge);
    if ([...byOwner.values()].every((edges) => edges.length === 2)) {
      for (const [a, b] of byOwner.values()) pair(a, b);
    } else {
      nonManifold.push(last);
      for (const edge of ring) join(last, edge, 0);
    }
  }
  // These come last, as they say nothing sure about winding.
  yield* inRuns(crowded.length, (start, end) => crowded.values.subarray(start, end).forEach(sortOut));
  return { open: open.view(), nonManifold: nonManifold.view(), flipped: flipped.view() };
}
