// Some solvers have one type of cell, and write the others by repeating its nodes.
import { CELL_SHAPES, CELL_TYPE } from '../../geometry/cell-shapes.ts';
import type { CellList } from '../../geometry/cells.ts';

/** By type: the numbers of all nodes of a solid that has more corners than a tetrahedron, and no other nodes. */
const CORNERS = CELL_SHAPES.map((shape) => {
  const corners = [...new Set(shape?.faces.flatMap((face) => face.corners))];
  return shape?.isSolid && shape.nodeCount > 4 && corners.length === shape.nodeCount ? corners : undefined;
});

/** How many different points these nodes of the cell at `start` are, up to five. */
function countPoints(nodes: Uint32Array, start: number, some: readonly number[]): number {
  let count = 0;
  for (let k = 0; k < some.length && count < 5; k++) {
    let first = 0;
    while (nodes[start + some[first]] !== nodes[start + some[k]]) first++;
    if (first === k) count++;
  }
  return count;
}

/**
 * LS-DYNA writes a tetrahedron as the hexahedron `a b c d d d d d`. Two of its sides are then one folded quad, which
 * would match no neighbor's face, and might be split along the wrong diagonal. Such a cell becomes a tetrahedron, whose
 * spare nodes repeat its corners.
 */
export function unfoldTetrahedron({ types, starts, nodes }: CellList, cell: number): void {
  const all = CORNERS[types[cell]];
  const start = starts[cell];
  if (!all || countPoints(nodes, start, all) !== 4) return;
  const faces = CELL_SHAPES[types[cell]]?.faces ?? [];
  const faceOf = (points: number) => faces.find(({ corners }) => countPoints(nodes, start, corners) === points);
  const folded = faceOf(4);
  // Without a triangle it is flat, as `a b c d a b c d` is.
  if (!folded || !faceOf(3)) return;
  const points = new Set(folded.corners.map((node) => nodes[start + node]));
  nodes.set([...points], start);
  types[cell] = CELL_TYPE.tetrahedron;
}
