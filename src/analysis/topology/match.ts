import { inRuns, type Steps } from '../../base/steps.ts';
import { ringsOf } from '../../geometry/corners.ts';
import { Growable } from '../../geometry/growable.ts';
import { NO_VALUE } from '../../geometry/mesh.ts';
import type { Vec3 } from '../../math/vector.ts';
import { pairWedges } from './wedges.ts';

/** The edges of some faces, each in the direction that its face is wound. */
export interface FaceEdges {
  /** An edge that takes no part has NO_VALUE at both ends. */
  readonly from: Uint32Array;
  readonly to: Uint32Array;
  readonly vertexCount: number;
  /** Ways to tell which object an edge belongs to, the surest first. They keep apart closed objects that touch. */
  readonly owners: readonly ((edge: number) => number)[];
  /** Whether the open edges may yet be matched with those of other meshes. */
  readonly isPartial?: boolean;
  /** Corner 0 of an edge's face is where the edge starts, 1 is where it ends, and 2 is the other. */
  cornerOf(edge: number, corner: number): Vec3;
  /** Called for two edges whose faces are neighbors. `flip` is 1 if the faces are wound against each other. */
  join(a: number, b: number, flip: number): void;
}

/** One edge for each defect. `open` is in ascending order. */
export interface Mismatches {
  /** With a face on one side only. */
  readonly open: Uint32Array;
  /** Where solids touch: four or more faces meet, and as many run one way along it as the other. */
  readonly touching: Uint32Array;
  /** Where two faces meet that are wound against each other, and so run the same way along it. */
  readonly flipped: Uint32Array;
}

/** The edges in pairs, if each owner has exactly two of them. */
function pairsByOwner(ring: readonly number[], ownerOf: (edge: number) => number): number[][] | undefined {
  const sorted = ring.toSorted((a, b) => ownerOf(a) - ownerOf(b));
  const pairs: number[][] = [];
  for (let i = 0; i < sorted.length; i += 2) {
    const hasSameOwner = (other: number): boolean =>
      other < sorted.length && ownerOf(sorted[other]) === ownerOf(sorted[i]);
    if (!hasSameOwner(i + 1) || hasSameOwner(i + 2)) return undefined;
    pairs.push([sorted[i], sorted[i + 1]]);
  }
  return pairs;
}

/** Finds the faces on the other side of each edge. `unpaired` has the edges of faces that meet, and do not pair. */
export function* matchEdges(edges: FaceEdges): Steps<Mismatches & { unpaired: number[][] }> {
  const { from, to, vertexCount, owners, cornerOf, join } = edges;
  const rings = yield* ringsOf(from, to, vertexCount);
  const [open, nonManifold, touching, flipped, partners] = [0, 1, 2, 3, 4].map(() => new Growable(Uint32Array));
  const unpaired: number[][] = [];

  function pair(a: number, b: number): void {
    if (from[a] !== from[b]) join(a, b, 0);
    else {
      flipped.push(a);
      partners.push(b);
    }
  }

  yield* inRuns(from.length, (start, end) => {
    for (let edge = start; edge < end; edge++) {
      const next = rings[edge];
      if (next > edge || from[edge] === NO_VALUE) continue;
      if (next === edge) open.push(edge);
      else if (rings[next] === edge) pair(next, edge);
      else nonManifold.push(edge);
    }
  });

  function pairNonManifold(last: number): void {
    const ring = [last];
    for (let edge = rings[last]; edge !== last; edge = rings[edge]) ring.push(edge);
    const isForward = (edge: number): boolean => from[edge] === from[last];
    const isBalanced = ring.filter(isForward).length * 2 === ring.length;
    for (const ownerOf of owners) {
      const pairs = pairsByOwner(ring, ownerOf);
      // Names such as "top" and "side" may cut across solids, and would make flipped edges where there are none.
      if (!pairs || (isBalanced && pairs.some(([a, b]) => from[a] === from[b]))) continue;
      for (const [a, b] of pairs) pair(a, b);
      return;
    }
    if (isBalanced) {
      touching.push(last);
      const fan = ring.map((edge) => ({ edge, isForward: isForward(edge), apex: cornerOf(edge, 2) }));
      pairWedges(cornerOf(last, 0), cornerOf(last, 1), fan, pair);
    } else unpaired.push(ring);
  }
  // Non-manifold edges come last, as they say less about winding.
  yield* inRuns(nonManifold.length, (start, end) => nonManifold.values.subarray(start, end).forEach(pairNonManifold));

  // Faces that seem flipped may be of two solids that touch, and go on in other meshes. That leaves open edges.
  const mayContinue = edges.isPartial && flipped.length <= open.length + unpaired.length;
  yield* inRuns(flipped.length, (start, end) => {
    for (let i = start; i < end; i++) {
      if (mayContinue) unpaired.push([flipped.values[i], partners.values[i]]);
      else join(flipped.values[i], partners.values[i], 1);
    }
  });
  if (mayContinue) flipped.length = 0;
  return { open: open.view(), touching: touching.view(), flipped: flipped.view(), unpaired };
}
