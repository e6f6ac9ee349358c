// The polygons, lines and points that show a dataset's cells.
import { inRuns, type Steps } from '../../base/steps.ts';
import { perCorner, sequence } from '../../geometry/arrays.ts';
import { CELL_SHAPES, CELL_TYPE } from '../../geometry/cell-shapes.ts';
import { type CellList, isSolidType } from '../../geometry/cells.ts';
import { Growable } from '../../geometry/growable.ts';
import { findOuterFaces, type OuterFaces, outwardRings } from '../../geometry/outer-faces.ts';
import { samePositionSteps } from '../../geometry/weld.ts';
import type { Tally } from '../tally.ts';
import { CURVE_TYPE, SEGMENT_TYPE } from './cell-types.ts';
import { boxFaces } from './lattice.ts';

/** Points of the dataset, and for each the cell that it is drawn for. */
export interface DrawnNodes {
  readonly points: Uint32Array;
  cells(): Uint32Array;
}

export interface Primitives {
  readonly corners: DrawnNodes;
  /** Absent if all faces are triangles. */
  readonly faceSizes?: Uint32Array;
  readonly lines: DrawnNodes;
  readonly vertices: DrawnNodes;
  readonly hasSolids: boolean;
}

/** For cells that are all plain faces. It takes over their nodes. */
export function primitivesOfFaces({ types, starts, nodes }: CellList): Primitives {
  const sizesOf = (): Uint32Array => starts.subarray(1).map((end, cell) => end - starts[cell]);
  const faceSizes = nodes.length === 3 * types.length ? undefined : sizesOf();
  const none = new NodeList().view();
  let cellOfCorner: Uint32Array | undefined;
  return {
    corners: {
      points: nodes,
      cells: () => (cellOfCorner ??= perCorner(sequence(types.length), faceSizes ?? sizesOf())),
    },
    faceSizes,
    lines: none,
    vertices: none,
    hasSolids: false,
  };
}

class NodeList {
  readonly points: Growable<Uint32Array>;
  readonly cells: Growable<Uint32Array>;

  constructor(capacity = 0) {
    this.points = new Growable(Uint32Array, capacity);
    this.cells = new Growable(Uint32Array, capacity);
  }

  view(): DrawnNodes {
    return { points: this.points.view(), cells: () => this.cells.view() };
  }

  add(point: number, cell: number): void {
    this.points.push(point);
    this.cells.push(cell);
  }

  /** The nodes at these places after `start`. */
  addPatch(nodes: Uint32Array, start: number, patch: readonly number[], cell: number): void {
    const size = patch.length;
    const at = this.points.length;
    const points = this.points.reserve(size);
    const cells = this.cells.reserve(size);
    for (let k = 0; k < size; k++) {
      points[at + k] = nodes[start + patch[k]];
      cells[at + k] = cell;
    }
    this.points.length = this.cells.length = at + size;
  }
}

export class CellPrimitives {
  private readonly corners: NodeList;
  private readonly faceSizes: Growable<Uint32Array>;
  private readonly lines = new NodeList();
  private readonly vertices = new NodeList();
  private readonly cells: CellList;

  constructor(cells: CellList) {
    this.cells = cells;
    this.corners = new NodeList(cells.nodes.length);
    this.faceSizes = new Growable(Uint32Array, cells.types.length);
  }

  *find(positions: Float32Array, boxSizes: readonly number[] | undefined, tally: Tally): Steps<Primitives> {
    const { cells } = this;
    const hasSolids = cells.types.some(isSolidType);
    let outer: OuterFaces | undefined;
    if (hasSolids && boxSizes && !cells.types.includes(CELL_TYPE.empty)) outer = boxFaces(boxSizes);
    else if (hasSolids) outer = yield* findOuterFaces(cells, yield* samePositionSteps(positions));
    let repeated = 0;
    yield* inRuns(cells.types.length, (start, end) => {
      for (let cell = start; cell < end; cell++) {
        if (outer?.isOnSolid?.[cell]) repeated++;
        else if (!isSolidType(cells.types[cell])) this.addCell(cell);
      }
    });
    tally.add('left out {surface cell} lying on the faces of volume cells', repeated);
    const solids = [...(outer?.facesOfCell ?? [])];
    yield* inRuns(solids.length, (start, end) => {
      for (const [cell, faces] of solids.slice(start, end)) {
        for (const ring of outwardRings(cells, positions, cell, faces)) {
          for (const point of ring) this.corners.add(point, cell);
          this.faceSizes.push(ring.length);
        }
      }
    });
    const [corners, lines, vertices] = [this.corners, this.lines, this.vertices].map((list) => list.view());
    return { corners, faceSizes: this.faceSizes.view(), lines, vertices, hasSolids };
  }

  /** Any cell that is not solid. */
  private addCell(cell: number): void {
    const { corners, faceSizes, lines, vertices } = this;
    const { types, starts, nodes } = this.cells;
    const type = types[cell];
    const start = starts[cell];
    const size = starts[cell + 1] - start;
    const shape = CELL_SHAPES[type];
    if (shape) {
      const { patches } = shape.faces[0];
      for (let i = 0; i < patches.length; i++) this.addFace(cell, patches[i]);
    } else if (type === CELL_TYPE.polygon) {
      for (let k = 0; k < size; k++) corners.add(nodes[start + k], cell);
      faceSizes.push(size);
    } else if (type === CELL_TYPE.quadraticPolygon) {
      // The corners come first, and then the middles of the sides.
      for (let k = 0; k < size; k++) corners.add(nodes[start + (k >> 1) + (k % 2) * (size >> 1)], cell);
      faceSizes.push(size);
    } else if (type === CELL_TYPE.strip) {
      for (let k = 2; k < size; k++) {
        // A strip turns a corner by repeating a point.
        const [a, b, c] = [nodes[start + k - 2], nodes[start + k - 1], nodes[start + k]];
        if (a !== b && b !== c && c !== a) this.addFace(cell, k % 2 ? [k - 1, k - 2, k] : [k - 2, k - 1, k]);
      }
    } else if (type === CELL_TYPE.vertices) {
      for (let k = 0; k < size; k++) vertices.add(nodes[start + k], cell);
    } else if (type !== CELL_TYPE.empty) {
      const last = (type === SEGMENT_TYPE ? Math.min(size, 2) : size) - 1;
      for (let k = 1; k <= last; k++) {
        lines.add(nodes[start + (type === CURVE_TYPE && k > 1 ? k : k - 1)], cell);
        lines.add(nodes[start + (type !== CURVE_TYPE ? k : k === last ? 1 : k + 1)], cell);
      }
    }
  }

  private addFace(cell: number, patch: readonly number[]): void {
    const { starts, nodes } = this.cells;
    this.corners.addPatch(nodes, starts[cell], patch, cell);
    this.faceSizes.push(patch.length);
  }
}
