// A mesher may write a cell once for each group that it is in. The faces of two such cells would cancel, and leave a hole.
import { inRuns, type Steps } from '../../base/steps.ts';
import { CELL_SHAPES, CELL_TYPE } from '../../geometry/cell-shapes.ts';
import { type CellList, isSolidType } from '../../geometry/cells.ts';

/** Empties each solid cell that has the same points as an earlier one, and gives their count. */
export function* emptyRepeatedCells({ types, starts, nodes }: CellList, samePoint: Uint32Array): Steps<number> {
  // The counts among a polyhedron's nodes are read as points too, and its twin has the same.
  const endOf = (cell: number): number =>
    Math.min(starts[cell] + (CELL_SHAPES[types[cell]]?.nodeCount ?? Infinity), starts[cell + 1]);
  const pointsOf = (cell: number): string =>
    nodes
      .slice(starts[cell], endOf(cell))
      .map((node) => samePoint[node])
      .sort()
      .join();
  // A table with chains of cell + 1.
  const heads = new Uint32Array(2 ** Math.ceil(Math.log2(types.length + 1)));
  const [next, hashes] = [new Uint32Array(types.length), new Int32Array(types.length)];
  let count = 0;
  yield* inRuns(types.length, (from, to) => {
    for (let cell = from; cell < to; cell++) {
      if (!isSolidType(types[cell])) continue;
      // biome-ignore format: none depends on the order of the points
      let sum = 0, highest = 0, hash = 0;
      for (let at = starts[cell], end = endOf(cell); at < end; at++) {
        const point = samePoint[nodes[at]] | 0;
        sum = (sum + point) | 0;
        highest = Math.max(highest, point);
        hash = (hash + Math.imul(point, Math.imul(point, point) ^ 0x9e3779b1)) | 0;
      }
      // Cells that are near in the file get near buckets, and so stay in the processor's cache.
      const bucket = (sum + highest) & (heads.length - 1);
      let other = heads[bucket];
      while (other !== 0 && (hashes[other - 1] !== hash || pointsOf(other - 1) !== pointsOf(cell)))
        other = next[other - 1];
      if (other !== 0) {
        types[cell] = CELL_TYPE.empty;
        count++;
        continue;
      }
      hashes[cell] = hash;
      next[cell] = heads[bucket];
      heads[bucket] = cell + 1;
    }
  });
  return count;
}
