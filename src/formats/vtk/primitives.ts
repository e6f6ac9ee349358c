// The polygons, lines and points that show a dataset's cells.
import { inRuns, type Steps } from '../../base/steps.ts';
import { CELL_SHAPES, CELL_TYPE } from '../../geometry/cell-shapes.ts';
import { type CellList, isSolidType } from '../../geometry/cells.ts';
import { Growable } from '../../geometry/growable.ts';
import { findOuterFaces, outwardRings } from '../../geometry/outer-faces.ts';
import { samePositionSteps } from '../../geometry/weld.ts';
import type { Tally } from '../tally.ts';
import { CURVE_TYPE, SEGMENT_TYPE } from './cell-types.ts';

/** Points of the dataset, each with the cell that it is drawn for. */
class NodeList {
  readonly points = new Growable(Uint32Array);
  readonly cells = new Growable(Uint32Array);

  add(point: number, cell: number): void {
    this.points.push(point);
    this.cells.push(cell);
  }
}

export class CellPrimitives {
  readonly corners = new NodeList();
  readonly faceSizes = new Growable(Uint32Array);
  readonly lines = new NodeList();
  readonly vertices = new NodeList();
  hasSolids = false;
  private readonly cells: CellList;

  constructor(cells: CellList) {
    this.cells = cells;
  }

  *addAll(positions: Float32Array, tally: Tally): Steps {
    const { cells } = this;
    this.hasSolids = cells.types.some(isSolidType);
    const outer = this.hasSolids ? yield* findOuterFaces(cells, yield* samePositionSteps(positions)) : undefined;
    let repeated = 0;
    yield* inRuns(cells.types.length, (start, end) => {
      for (let cell = start; cell < end; cell++) {
        if (outer?.isOnSolid[cell]) repeated++;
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
      for (const patch of shape.faces[0].patches) this.addFace(cell, patch);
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
    for (const node of patch) this.corners.add(nodes[starts[cell] + node], cell);
    this.faceSizes.push(patch.length);
  }
}
