// What the legacy and the XML reader both make of a file: points, cells, and arrays of values on either.
import { InputError } from '../../base/errors.ts';
import { finish, inRuns } from '../../base/steps.ts';
import { counted } from '../../base/words.ts';
import { concatenated } from '../../geometry/arrays.ts';
import { CELL_TYPE } from '../../geometry/cell-shapes.ts';
import type { CellList } from '../../geometry/cells.ts';
import { printableLine } from '../reader.ts';
import { indicesOf, realsOf, type VtkNumbers, type VtkReals } from './numbers.ts';

export interface VtkArray {
  readonly name: string;
  readonly width: number;
  readonly values: VtkReals;
  /** What the file says it is for, in lower case, such as `scalars`, `normals` or `tcoords`. */
  readonly role?: string;
  /** Set if it holds colors: what stands for full brightness. */
  readonly colorRange?: number;
}

export type VtkHeading = Omit<VtkArray, 'values'>;

export interface VtkDataset {
  readonly points: VtkReals;
  readonly cells: CellList;
  readonly pointData: readonly VtkArray[];
  readonly cellData: readonly VtkArray[];
  /** Of an image or a rectilinear grid, which cannot touch itself: the count of points along each axis. */
  readonly boxSizes?: readonly number[];
}

export type VtkGeometry = Omit<VtkDataset, 'pointData' | 'cellData'>;

/** The lists of a polygonal dataset, in the order in which its cells are numbered. */
export const POLY_DATA_TYPES = [CELL_TYPE.vertices, CELL_TYPE.polyline, CELL_TYPE.polygon, CELL_TYPE.strip];

export const shortName = (name: string): string => printableLine(name).slice(0, 64);

/** Threes or fours are colors if they are bytes that are the active scalars or named so, or shares that are named so. */
export function vtkArrayOf(heading: VtkHeading, numbers: VtkNumbers, type: string): VtkArray {
  const array = { ...heading, values: realsOf(numbers) };
  const { name, width, role, values } = array;
  if (width !== 3 && width !== 4) return array;
  if (type === 'uint8') return role === 'scalars' || /rgb|colou?r/i.test(name) ? { ...array, colorRange: 255 } : array;
  const isColor = /^(rgba?|colou?rs?)$/i.test(name) && values.every((value) => value >= 0 && value <= 1);
  return isColor ? { ...array, colorRange: 1 } : array;
}

/** The cells without their types. */
export type NodeLists = Omit<CellList, 'types'>;

/** `ends` has where each cell's nodes end. */
export function nodeListsOf(ends: VtkNumbers, connectivity: VtkNumbers): NodeLists {
  const starts = new Uint32Array(ends.length + 1);
  starts.set(indicesOf(ends, 'offsets of the cells'), 1);
  const { length } = connectivity;
  finish(
    inRuns(ends.length, (from, to) => {
      for (let cell = from; cell < to; cell++)
        if (starts[cell + 1] < starts[cell] || starts[cell + 1] > length)
          throw new InputError(`the offset of cell ${cell} is out of range`);
    }),
  );
  return { starts, nodes: indicesOf(connectivity.subarray(0, starts[ends.length]), 'points of the cells') };
}

/** `types` may be the one type of all cells. */
export function cellListOf({ starts, nodes }: NodeLists, types: VtkNumbers | number): CellList {
  const count = starts.length - 1;
  if (typeof types === 'number') return { starts, nodes, types: new Uint8Array(count).fill(types) };
  if (types.length !== count)
    throw new InputError(`the file has ${counted(count, 'cell')} but ${counted(types.length, 'cell type')}`);
  // A number that is no byte becomes a type that VTK does not have.
  const bytes = new Uint8Array(types);
  for (let cell = 0; cell < count; cell++) if (bytes[cell] !== types[cell]) bytes[cell] = 255;
  return { starts, nodes, types: bytes };
}

export function joinCellLists(all: readonly CellList[]): CellList {
  const lists = all.filter(({ types }) => types.length > 0);
  if (lists.length === 1) return lists[0];
  let nodeCount = 0;
  const ends = lists.map(({ starts, nodes }) => {
    nodeCount += nodes.length;
    return starts.subarray(1).map((end) => end + nodeCount - nodes.length);
  });
  const [types, nodes] = [lists.map(({ types }) => types), lists.map(({ nodes }) => nodes)];
  return {
    types: concatenated(Uint8Array, types),
    starts: concatenated(Uint32Array, [Uint32Array.of(0), ...ends]),
    nodes: concatenated(Uint32Array, nodes),
  };
}

/** Calls `visit` for each stretch of a cell's nodes that are points, which in a polyhedron is for each face. */
export function forEachNodeRun(cells: CellList, cell: number, visit: (start: number, end: number) => void): void {
  const { types, starts, nodes } = cells;
  if (types[cell] !== CELL_TYPE.polyhedron) visit(starts[cell], starts[cell + 1]);
  else for (let at = starts[cell] + 1; at < starts[cell + 1]; at += nodes[at] + 1) visit(at + 1, at + 1 + nodes[at]);
}

/** Only what every piece has is kept. */
function joinArrays(pieces: (readonly VtkArray[])[]): VtkArray[] {
  const byName = pieces.map((arrays) => new Map(arrays.map((array) => [`${array.width} ${array.name}`, array])));
  return [...(byName[0] ?? [])].flatMap(([key, first]) => {
    if (!byName.every((arrays) => arrays.has(key))) return [];
    const parts = byName.flatMap((arrays) => arrays.get(key)?.values ?? []);
    return { ...first, values: concatenated(Float64Array, parts) };
  });
}

/** It takes over the pieces' cells, which must have been checked. */
export function joinDatasets(pieces: readonly VtkDataset[]): VtkDataset {
  if (pieces.length === 1) return pieces[0];
  let pointCount = 0;
  for (const { points, cells } of pieces) {
    const shift = (start: number, end: number): void => {
      for (let at = start; at < end; at++) cells.nodes[at] += pointCount;
    };
    for (let cell = 0; cell < cells.types.length; cell++) forEachNodeRun(cells, cell, shift);
    pointCount += points.length / 3;
  }
  const points = pieces.map((piece) => piece.points);
  return {
    points: concatenated(Float64Array, points),
    cells: joinCellLists(pieces.map(({ cells }) => cells)),
    pointData: joinArrays(pieces.filter(({ points }) => points.length > 0).map(({ pointData }) => pointData)),
    cellData: joinArrays(pieces.filter(({ cells }) => cells.types.length > 0).map(({ cellData }) => cellData)),
  };
}
