import { inRuns, RUN_LENGTH, type Steps } from '../../base/steps.ts';
import type { Matrix } from '../../math/matrix.ts';
import type { Lens } from '../camera/camera.ts';
import { Region } from './region.ts';

/** Positions are snapped to this many steps between samples, and from there on coverage is exact. */
export const SUBSAMPLES = 256;
/** Out to here, in samples from the grid's corner, products of snapped coordinates are exact in a double. */
export const GUARD_BAND = 65_000;
/** The cell of a vertex that is behind the near plane or outside the guard band. */
const NEEDS_CLIPPING = -1;

/** Vertices as they land on a lens's grid. */
export class ProjectedVertices {
  /** x and y, in subsamples from the first sample. */
  points = new Int32Array(0);
  depths = new Float32Array(0);
  /**
   * The first column and row of samples at or after each vertex, kept within the grid, as row << 16 | column. A triangle
   * can only hold samples from its least column and row up to, but not including, its greatest.
   */
  cells = new Int32Array(0);
  /** Holds all samples that triangles on these vertices can cover. */
  readonly region = new Region();

  /** `toView` takes `positions` to view space. */
  project(positions: Float32Array | Float64Array, count: number, toView: Matrix, lens: Lens): void {
    this.begin(count, lens);
    for (let start = 0; start < count; start += RUN_LENGTH) {
      this.projectRun(positions, start, Math.min(start + RUN_LENGTH, count), toView, lens);
    }
  }

  /** The same with pauses, for a large mesh. */
  *projectInSteps(positions: Float32Array, toView: Matrix, lens: Lens): Steps {
    this.begin(positions.length / 3, lens);
    yield* inRuns(positions.length / 3, (start, end) => this.projectRun(positions, start, end, toView, lens));
  }

  private begin(count: number, lens: Lens): void {
    if (this.cells.length < count) {
      this.points = new Int32Array(count * 2);
      this.depths = new Float32Array(count);
      this.cells = new Int32Array(count);
    }
    this.region.set(lens.width, lens.height, 0, 0);
  }

  private projectRun(positions: Float32Array | Float64Array, start: number, end: number, m: Matrix, lens: Lens): void {
    const { points, depths, cells, region } = this;
    const { width, height, perspective, nearW } = lens;
    const scaleX = lens.scaleX * SUBSAMPLES;
    const scaleY = lens.scaleY * SUBSAMPLES;
    // Half a sample back to the first sample's center, and half a step on so that `floor` rounds.
    const centerX = (lens.centerX - 0.5) * SUBSAMPLES + 0.5;
    const centerY = (lens.centerY - 0.5) * SUBSAMPLES + 0.5;
    const limit = GUARD_BAND * SUBSAMPLES;
    // biome-ignore format: the matrix, laid out as one
    const m0 = m[0], m1 = m[1], m2 = m[2], m3 = m[3],
      m4 = m[4], m5 = m[5], m6 = m[6], m7 = m[7],
      m8 = m[8], m9 = m[9], m10 = m[10], m11 = m[11];
    let { left, top, right, bottom } = region;
    let anyNeedsClipping = false;

    for (let vertex = start; vertex < end; vertex++) {
      const px = positions[vertex * 3];
      const py = positions[vertex * 3 + 1];
      const pz = positions[vertex * 3 + 2];
      const z = m8 * px + m9 * py + m10 * pz + m11;
      const w = 1 - z * perspective;
      const inverseW = 1 / w;
      const gridX = (m0 * px + m1 * py + m2 * pz + m3) * inverseW * scaleX + centerX;
      const gridY = (m4 * px + m5 * py + m6 * pz + m7) * inverseW * scaleY + centerY;
      if (!(w >= nearW && Math.abs(gridX) < limit && Math.abs(gridY) < limit)) {
        cells[vertex] = NEEDS_CLIPPING;
        anyNeedsClipping = true;
        continue;
      }
      const x = Math.floor(gridX) | 0;
      const y = Math.floor(gridY) | 0;
      points[vertex * 2] = x;
      points[vertex * 2 + 1] = y;
      depths[vertex] = z * inverseW;
      // Rounds up to whole samples: 255 and 8 are SUBSAMPLES − 1 and its logarithm.
      const column = within((x + 255) >> 8, width);
      const row = within((y + 255) >> 8, height);
      cells[vertex] = (row << 16) | column;
      if (column < left) left = column;
      if (column > right) right = column;
      if (row < top) top = row;
      if (row > bottom) bottom = row;
    }
    if (anyNeedsClipping) region.set(0, 0, width, height);
    else region.set(left, top, right, bottom);
  }
}

const within = (index: number, size: number): number => (index < 0 ? 0 : index > size ? size : index);
