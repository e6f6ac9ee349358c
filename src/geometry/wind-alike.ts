import { inRuns, type Steps } from '../base/steps.ts';
import { perCorner, sequence } from './arrays.ts';
import { ringsOf } from './corners.ts';
import { OrientedUnionFind } from './union-find.ts';

/**
 * Turns polygons over, in place, until those that share an edge agree. Each connected piece keeps the winding that has
 * most of its `weights`. Points with the same entry in `samePoint` count as one.
 */
export function* windAlike(
  corners: Uint32Array,
  faceSizes: Uint32Array,
  weights: Float64Array,
  samePoint: Uint32Array,
): Steps {
  const count = faceSizes.length;
  const starts = new Uint32Array(count + 1);
  const [from, to] = [new Uint32Array(corners.length), new Uint32Array(corners.length)];
  yield* inRuns(count, (first, last) => {
    for (let face = first; face < last; face++) {
      const end = starts[face] + faceSizes[face];
      for (let at = starts[face], before = end - 1; at < end; before = at++)
        from[at] = to[before] = samePoint[corners[at]];
      starts[face + 1] = end;
    }
  });
  const rings = yield* ringsOf(from, to, samePoint.length);
  const faceOf = perCorner(sequence(count), faceSizes);

  const pieces = new OrientedUnionFind(count);
  yield* inRuns(rings.length, (first, last) => {
    for (let edge = first; edge < last; edge++) {
      const twin = rings[edge];
      if (twin > edge && rings[twin] === edge && from[edge] !== to[edge])
        pieces.join(faceOf[edge], faceOf[twin], +(from[twin] === from[edge]));
    }
  });
  const { count: pieceCount, groupOf, flips } = yield* pieces.grouped();
  const votes = new Float64Array(pieceCount);
  yield* inRuns(count, (first, last) => {
    for (let face = first; face < last; face++)
      votes[groupOf[face]] += (flips[face] ? -weights[face] : weights[face]) || 0;
  });

  yield* inRuns(count, (first, last) => {
    for (let face = first; face < last; face++) {
      // The first corner stays, and with it the fan of triangles.
      if (flips[face] !== +(votes[groupOf[face]] < 0)) corners.subarray(starts[face] + 1, starts[face + 1]).reverse();
    }
  });
}
