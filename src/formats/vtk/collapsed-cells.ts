// Some solvers have one type of cell, and write the others by repeating its nodes.
import { inRuns, type Steps } from '../../base/steps.ts';
import { CELL_SHAPES, CELL_TYPE } from '../../geometry/cell-shapes.ts';
import type { CellList } from '../../geometry/cells.ts';

/** By type: the corners of a solid that has more of them than a tetrahedron. */
const CORNERS = CELL_SHAPES.map((shape) => {
  const corners = [...new Set(shape?.faces.flatMap((face) => face.corners))];
  return corners.length > 4 ? corners : undefined;
});

/**
 * LS-DYNA writes a tetrahedron as the hexahedron `a b c d d d d d`. Two of its sides are then one folded quad, which
 * would match no neighbor's face, and might be split along the wrong diagonal. Such a cell becomes a tetrahedron, with
 * nodes to spare. Points with the same entry in `samePoint` count as one.
 */
export function unfoldTetrahedra({ types, starts, nodes }: CellList, samePoint: Uint32Array): Steps {
  /** How many different points these nodes of a cell are, up to five. */
  function countPoints(start: number, some: readonly number[]): number {
    let count = 0;
    for (let k = 0; k < some.length && count < 5; k++) {
      let first = 0;
      while (samePoint[nodes[start + some[first]]] !== samePoint[nodes[start + some[k]]]) first++;
      if (first === k) count++;
    }
    return count;
  }

  function unfold(cell: number, start: number): void {
    const faces = CELL_SHAPES[types[cell]]?.faces ?? [];
    const folded = faces.find(({ corners }) => corners.length === 4 && countPoints(start, corners) === 4);
    // Without a triangle it is flat, as `a b c d a b c d` is.
    if (!folded || !faces.some(({ corners }) => countPoints(start, corners) === 3)) return;
    const points = folded.corners.map((node) => nodes[start + node]);
    nodes.set(points, start);
    types[cell] = CELL_TYPE.tetrahedron;
  }

  return inRuns(types.length, (from, to) => {
    for (let cell = from; cell < to; cell++) {
      const corners = CORNERS[types[cell]];
      if (corners && countPoints(starts[cell], corners) === 4) unfold(cell, starts[cell]);
    }
  });
}
