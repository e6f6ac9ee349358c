import { inRuns, type Steps } from '../base/steps.ts';
import { perCorner, sequence } from './arrays.ts';
import { ringsOf } from './corners.ts';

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

  // A breadth-first search gives each face a sign against the first of its piece, which also keeps the piece's vote.
  const signs = new Int8Array(count);
  const [queue, pieces, votes] = [new Uint32Array(count), new Uint32Array(count), new Float64Array(count)];
  let [queued, piece] = [0, 0];
  yield* inRuns(count, (first, last) => {
    for (let next = first; next < last; next++) {
      if (next === queued) {
        piece = queue[queued++] = signs.indexOf(0, piece);
        signs[piece] = 1;
      }
      const face = queue[next];
      pieces[face] = piece;
      votes[piece] += signs[face] * weights[face] || 0;
      for (let edge = starts[face]; edge < starts[face + 1]; edge++) {
        const twin = rings[edge];
        if (rings[twin] !== edge || from[edge] === to[edge] || signs[faceOf[twin]] !== 0) continue;
        signs[faceOf[twin]] = from[twin] === from[edge] ? -signs[face] : signs[face];
        queue[queued++] = faceOf[twin];
      }
    }
  });

  yield* inRuns(count, (first, last) => {
    for (let face = first; face < last; face++) {
      // The first corner stays, and with it the fan of triangles.
      if (signs[face] < 0 !== votes[pieces[face]] < 0) corners.subarray(starts[face] + 1, starts[face + 1]).reverse();
    }
  });
}
