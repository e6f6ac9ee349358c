import { CELL_SHAPES, CELL_TYPE, type CellFace } from './cell-shapes.ts';

/** Cell c has the points `nodes[starts[c]]` up to, but not including, `nodes[starts[c + 1]]`. */
export interface CellList {
  readonly types: Uint8Array;
  readonly starts: Uint32Array;
  readonly nodes: Uint32Array;
}

/**
 * The cells that a mesh is the surface of. The mesh's fields hold the values inside too: a field whose `indices` are
 * `pointOfCorner` has a value for each of these positions, and one whose `indices` are `cellOfCorner` for each cell.
 */
export interface CellVolume extends CellList {
  /** Measured from the mesh's origin. */
  readonly positions: Float32Array;
  readonly pointOfCorner: Uint32Array;
  readonly cellOfCorner: Uint32Array;
}

const IS_SOLID = Uint8Array.from(CELL_SHAPES, (shape, type) => +(shape?.isSolid ?? type === CELL_TYPE.polyhedron));

export const isSolidType = (type: number): boolean => IS_SOLID[type] === 1;

const plainFace = (first: number, size: number): CellFace => {
  const corners = Array.from({ length: size }, (_, k) => first + k);
  return { corners, patches: [corners] };
};

const NO_FACES: readonly CellFace[] = [];

/** Those of a polyhedron are wound as its file has them, which may be any way. Strips have none. */
export function cellFaces({ types, starts, nodes }: CellList, cell: number): readonly CellFace[] {
  const shape = CELL_SHAPES[types[cell]];
  if (shape) return shape.faces;
  const start = starts[cell];
  const length = starts[cell + 1] - start;
  if (types[cell] === CELL_TYPE.polygon) return [plainFace(0, length)];
  if (types[cell] !== CELL_TYPE.polyhedron) return NO_FACES;
  const faces: CellFace[] = [];
  for (let at = 1; at < length; at += nodes[start + at] + 1) faces.push(plainFace(at + 1, nodes[start + at]));
  return faces;
}

/**
 * A polygon's points without repeats, as a collapsed cell has them. The lowest comes first, so that the cells on both
 * sides of a warped face split it into the same fan of triangles.
 */
export function ringOfPatch({ starts, nodes }: CellList, cell: number, patch: readonly number[]): number[] {
  const ring: number[] = [];
  let lowest = 0;
  let previous = nodes[starts[cell] + patch[patch.length - 1]];
  for (const node of patch) {
    const point = nodes[starts[cell] + node];
    if (point === previous) continue;
    if (point < ring[lowest]) lowest = ring.length;
    ring.push(point);
    previous = point;
  }
  return lowest === 0 ? ring : ring.map((_, k) => ring[(lowest + k) % ring.length]);
}
