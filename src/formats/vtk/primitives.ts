// The polygons, lines and points that show a dataset's cells.
import { finish, inRuns, type Steps } from '../../base/steps.ts';
import { perCorner, sequence } from '../../geometry/arrays.ts';
import { CELL_SHAPES, CELL_TYPE } from '../../geometry/cell-shapes.ts';
import { type CellList, isSolidType } from '../../geometry/cells.ts';
import { Growable } from '../../geometry/growable.ts';
import { findOuterFaces, type OuterFaces, outwardRings } from '../../geometry/outer-faces.ts';
import { zeroRounding } from '../../geometry/positions.ts';
import { unrollStrip } from '../../geometry/strips.ts';
import { samePositionSteps } from '../../geometry/weld.ts';
import { windAlike } from '../../geometry/wind-alike.ts';
import type { Tally } from '../tally.ts';
import { CURVE_TYPE, SEGMENT_TYPE } from './cell-types.ts';
import { unfoldTetrahedra } from './collapsed-cells.ts';
import { boxFaces } from './lattice.ts';
import { emptyRepeatedCells } from './repeated-cells.ts';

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

/** In runs, as one long loop would wait for the compiler. */
function sizesOf({ starts }: CellList): Uint32Array {
  const sizes = new Uint32Array(starts.length - 1);
  finish(
    inRuns(sizes.length, (from, to) => {
      for (let cell = from; cell < to; cell++) sizes[cell] = starts[cell + 1] - starts[cell];
    }),
  );
  return sizes;
}

/** Only fields on cells need `cells`. */
function drawnNodes(points: Uint32Array, findCells: () => Uint32Array): DrawnNodes {
  let cells: Uint32Array | undefined;
  return { points, cells: () => (cells ??= findCells()) };
}

/** For cells that are all plain faces. It takes over their nodes. */
export function primitivesOfFaces(cells: CellList): Primitives {
  const { types, nodes } = cells;
  const faceSizes = nodes.length === 3 * types.length ? undefined : sizesOf(cells);
  const corners = drawnNodes(nodes, () => perCorner(sequence(types.length), faceSizes ?? sizesOf(cells)));
  const none = new NodeList().drawn();
  return { corners, faceSizes, lines: none, vertices: none, hasSolids: false };
}

class NodeList extends Growable<Uint32Array> {
  /** The cells that have added nodes, and how many. */
  private readonly owners = new Growable(Uint32Array);
  private readonly counts = new Growable(Uint32Array);
  private owned = 0;

  constructor(capacity = 0) {
    super(Uint32Array, capacity);
  }

  /** The nodes since the last call are this cell's. */
  endCell(cell: number): void {
    if (this.length === this.owned) return;
    this.owners.push(cell);
    this.counts.push(this.length - this.owned);
    this.owned = this.length;
  }

  drawn(): DrawnNodes {
    return drawnNodes(this.view(), () => perCorner(this.owners.view(), this.counts.view()));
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
    // Each node of a strip makes a triangle.
    const hasStrips = cells.types.includes(CELL_TYPE.strip);
    this.corners = new NodeList(cells.nodes.length * (hasStrips ? 3 : 1));
    this.faceSizes = new Growable(Uint32Array, (hasStrips ? cells.nodes : cells.types).length);
  }

  *find(positions: Float32Array, boxSizes: readonly number[] | undefined, tally: Tally): Steps<Primitives> {
    const { cells } = this;
    const hasSolids = cells.types.some(isSolidType);
    const isBox = boxSizes && !cells.types.includes(CELL_TYPE.empty);
    let outer: OuterFaces | undefined;
    let samePoint: Uint32Array | undefined;
    if (hasSolids && isBox) outer = boxFaces(boxSizes);
    else if (hasSolids) {
      yield* zeroRounding(positions);
      samePoint = yield* samePositionSteps(positions);
      yield* unfoldTetrahedra(cells, samePoint);
      tally.add('left out {repeated cell}', yield* emptyRepeatedCells(cells, samePoint));
      outer = yield* findOuterFaces(cells, samePoint);
    }
    let repeated = 0;
    yield* inRuns(cells.types.length, (start, end) => {
      for (let cell = start; cell < end; cell++) {
        if (outer?.isOnSolid?.[cell]) repeated++;
        else if (!isSolidType(cells.types[cell])) this.addCell(cell);
      }
    });
    tally.add('left out {surface cell} lying on the faces of volume cells', repeated);
    if (outer) yield* this.addSolids(outer, positions, samePoint);
    const [corners, lines, vertices] = [this.corners, this.lines, this.vertices].map((list) => list.drawn());
    return { corners, faceSizes: this.faceSizes.view(), lines, vertices, hasSolids };
  }

  /** The cells of a box agree on their winding, and need no `samePoint`. */
  private *addSolids({ facesOfCell }: OuterFaces, positions: Float32Array, samePoint?: Uint32Array): Steps {
    const { cells, corners, faceSizes } = this;
    const [firstCorner, firstFace] = [corners.length, faceSizes.length];
    const solids = [...facesOfCell];
    const bulks = new Growable(Float64Array);
    yield* inRuns(solids.length, (start, end) => {
      for (const [cell, faces] of solids.slice(start, end)) {
        const { rings, bulk } = outwardRings(cells, positions, cell, faces);
        for (const ring of rings) {
          for (const point of ring) corners.push(point);
          faceSizes.push(ring.length);
          bulks.push(bulk);
        }
        corners.endCell(cell);
      }
    });
    if (samePoint)
      yield* windAlike(
        corners.view().subarray(firstCorner),
        faceSizes.view().subarray(firstFace),
        bulks.view(),
        samePoint,
      );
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
      for (const patch of shape.faces[0].patches) {
        for (let k = 0; k < patch.length; k++) corners.push(nodes[start + patch[k]]);
        faceSizes.push(patch.length);
      }
    } else if (type === CELL_TYPE.polygon) {
      for (let k = 0; k < size; k++) corners.push(nodes[start + k]);
      faceSizes.push(size);
    } else if (type === CELL_TYPE.quadraticPolygon) {
      // The corners come first, and then the middles of the sides.
      for (let k = 0; k < size; k++) corners.push(nodes[start + (k >> 1) + (k % 2) * (size >> 1)]);
      faceSizes.push(size);
    } else if (type === CELL_TYPE.strip) {
      faceSizes.padTo(faceSizes.length + unrollStrip(nodes, start, start + size, corners), 3);
    } else if (type === CELL_TYPE.vertices) {
      for (let k = 0; k < size; k++) vertices.push(nodes[start + k]);
    } else if (type !== CELL_TYPE.empty) {
      const last = (type === SEGMENT_TYPE ? Math.min(size, 2) : size) - 1;
      for (let k = 1; k <= last; k++) {
        lines.push(nodes[start + (type === CURVE_TYPE && k > 1 ? k : k - 1)]);
        lines.push(nodes[start + (type !== CURVE_TYPE ? k : k === last ? 1 : k + 1)]);
      }
    }
    corners.endCell(cell);
    lines.endCell(cell);
    vertices.endCell(cell);
  }
}
