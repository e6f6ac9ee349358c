// The points and cells that a structured dataset only implies.
import { getOrCreate } from '../../base/cached.ts';
import { InputError } from '../../base/errors.ts';
import { CELL_TYPE } from '../../geometry/cell-shapes.ts';
import type { CellList } from '../../geometry/cells.ts';
import type { OuterFaces } from '../../geometry/outer-faces.ts';
import type { VtkNumbers } from './numbers.ts';

/** A few bytes can ask for any number of points, and each takes about 100 bytes here. */
const MOST_POINTS = 20_000_000;

/** `sizes` has the count of points along each axis. */
export function latticePointCount(sizes: readonly number[]): number {
  if (sizes.length !== 3 || !sizes.every((size) => Number.isInteger(size) && size >= 0))
    throw new InputError('the grid has no valid dimensions');
  const count = sizes[0] * sizes[1] * sizes[2];
  if (Math.max(count, ...sizes) > MOST_POINTS)
    throw new InputError('too large: a structured grid of over 20 million points');
  return count;
}

/** Hexahedra or, if the grid is one point thick along some axes, quads, lines or a vertex. */
export function latticeCells(sizes: readonly number[]): CellList {
  const strides = [1, sizes[0], sizes[0] * sizes[1]].filter((_, axis) => sizes[axis] > 1);
  const [u, v, w] = strides;
  const corners = [0, u, u + v, v, w, u + w, u + v + w, v + w].slice(0, 2 ** strides.length);
  const [across, along, up] = sizes.map((size) => (size > 1 ? size - 1 : size));
  const count = latticePointCount(sizes) && across * along * up;
  const nodes = new Uint32Array(count * corners.length);
  const starts = new Uint32Array(count + 1);
  for (let cell = 0, at = 0; cell < count; starts[++cell] = at) {
    const row = Math.floor(cell / across);
    const first = (cell % across) + sizes[0] * ((row % along) + sizes[1] * Math.floor(row / along));
    for (let k = 0; k < corners.length; k++) nodes[at++] = first + corners[k];
  }
  const type = [CELL_TYPE.vertices, CELL_TYPE.polyline, CELL_TYPE.quad, CELL_TYPE.hexahedron][strides.length];
  return { types: new Uint8Array(count).fill(type), starts, nodes };
}

/** The outer faces of a box full of hexahedra, without a search. Their faces look to -x, +x, -y, +y, -z and +z. */
export function boxFaces(sizes: readonly number[]): OuterFaces {
  const counts = sizes.map((size) => size - 1);
  const strides = [1, counts[0], counts[0] * counts[1]];
  const facesOfCell = new Map<number, number[]>();
  for (let face = 0; face < 6; face++) {
    const [axis, u, v] = [0, 1, 2].map((k) => ((face >> 1) + k) % 3);
    const first = (face % 2) * (counts[axis] - 1) * strides[axis];
    for (let j = 0; j < counts[v]; j++) {
      for (let i = 0; i < counts[u]; i++)
        getOrCreate(facesOfCell, first + i * strides[u] + j * strides[v], () => []).push(face);
    }
  }
  return { facesOfCell };
}

/** Where an image lies. `direction` is a matrix, row by row, whose columns are the image's axes. */
export interface LatticePlacement {
  readonly origin?: ArrayLike<number>;
  readonly spacing?: ArrayLike<number>;
  readonly direction?: ArrayLike<number>;
}

/** The indices of an image's points along each axis, which are its coordinates until it is placed. */
export function imageAxes(sizes: readonly number[], firsts: readonly number[] = [0, 0, 0]): Float64Array[] {
  latticePointCount(sizes);
  return sizes.map((size, axis) => new Float64Array(size).map((_, i) => firsts[axis] + i));
}

/** Every combination of the coordinates along three axes, with x running fastest. */
export function latticePoints([xs, ys, zs]: readonly VtkNumbers[], placement: LatticePlacement = {}): Float64Array {
  const { origin = [0, 0, 0], spacing = [1, 1, 1], direction = [1, 0, 0, 0, 1, 0, 0, 0, 1] } = placement;
  const points = new Float64Array(latticePointCount([xs.length, ys.length, zs.length]) * 3);
  for (let axis = 0; axis < 3 && points.length > 0; axis++) {
    const [perX, perY, perZ] = [0, 1, 2].map((k) => direction[axis * 3 + k] * spacing[k]);
    let at = axis;
    for (const z of zs) {
      for (const y of ys) {
        const rowStart = origin[axis] + perY * y + perZ * z;
        for (let i = 0; i < xs.length; i++, at += 3) points[at] = rowStart + perX * xs[i];
      }
    }
  }
  return points;
}
