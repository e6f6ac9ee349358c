// Checks a dataset's cells, and gives each a type that can be drawn.
import { InputError } from '../../base/errors.ts';
import { inRuns, type Steps } from '../../base/steps.ts';
import { counted } from '../../base/words.ts';
import { CELL_SHAPES, CELL_TYPE } from '../../geometry/cell-shapes.ts';
import type { CellList } from '../../geometry/cells.ts';
import { noSuchVertex } from '../single-mesh.ts';
import type { Tally } from '../tally.ts';
import { forEachNodeRun, type VtkArray, type VtkDataset } from './dataset.ts';
import type { VtkReals } from './numbers.ts';

/** A line whose ends come first, and then the points between them. */
export const CURVE_TYPE = 68;
/** Of a line, this is drawn: the stretch between its first two nodes. */
export const SEGMENT_TYPE = 3;

const [FIRST_LAGRANGE, FIRST_BEZIER] = [68, 75];
/** The linear types with the corners of the Lagrange and Bézier types, in their order. */
const CORNER_TYPES = [SEGMENT_TYPE, 5, 9, 10, 12, 13, 14];
/** By type and count of nodes: Lagrange cells whose nodes are in the order of a quadratic type's. */
const SAME_AS: Record<number, Record<number, number>> = {
  69: { 6: 22, 7: 34 },
  70: { 9: 28 },
  71: { 10: 24 },
  73: { 18: 32 },
};
const OTHER_TYPES = new Map<number, number>([
  ...[...Object.values(CELL_TYPE), SEGMENT_TYPE, CURVE_TYPE].map((type) => [type, type] as const),
  [1, CELL_TYPE.vertices],
  [21, CURVE_TYPE],
  [35, CURVE_TYPE],
]);

function drawnType(type: number, nodeCount: number, tally: Tally): number {
  const known = OTHER_TYPES.get(type) ?? SAME_AS[type]?.[nodeCount];
  if (known !== undefined) return known;
  if (type < FIRST_LAGRANGE || type >= FIRST_BEZIER + CORNER_TYPES.length) {
    tally.add(`left out {cell} of type ${type}`);
    return CELL_TYPE.empty;
  }
  const linear = CORNER_TYPES[(type - FIRST_LAGRANGE) % CORNER_TYPES.length];
  if (nodeCount > (CELL_SHAPES[linear]?.nodeCount ?? 2))
    tally.add('drew {higher-order cell} by the corners alone: any curvature is lost');
  return linear;
}

/** The bits of `vtkGhostType` for a cell that is duplicate, refined or hidden, and for a hidden point. */
const [UNSEEN_CELL, HIDDEN_POINT] = [1 | 8 | 32, 2];

const valuesNamed = (arrays: readonly VtkArray[], name: string): VtkReals | undefined =>
  arrays.find((array) => array.name === name)?.values;

/** Whether each cell is a face whose corners are its nodes as they stand, and exist. */
function* arePlainFaces(cells: CellList, pointCount: number): Steps<boolean> {
  let isPlain = cells.types.length > 0;
  yield* inRuns(cells.types.length, (from, to) => {
    isPlain &&= isPlainRun(cells, pointCount, from, to);
  });
  return isPlain;
}

/** The first three nodes are checked apart, as a loop of three turns takes twice as long. */
function isPlainRun({ types, starts, nodes }: CellList, pointCount: number, from: number, to: number): boolean {
  const { polygon, triangle, quad } = CELL_TYPE;
  let at = starts[from] | 0;
  for (let cell = from; cell < to; cell++) {
    const type = types[cell];
    const end = starts[cell + 1] | 0;
    const size = end - at;
    if (type === polygon ? size < 3 : type === triangle ? size !== 3 : type !== quad || size !== 4) return false;
    if (nodes[at] >= pointCount || nodes[at + 1] >= pointCount || nodes[at + 2] >= pointCount) return false;
    for (at += 3; at < end; at++) if (nodes[at] >= pointCount) return false;
  }
  return true;
}

/**
 * Changes the types in place. Ghost cells, and those that cannot be drawn, become empty. It returns whether all cells
 * are plain faces, as in most surfaces.
 */
export function* settleCells({ points, cells, pointData, cellData }: VtkDataset, tally: Tally): Steps<boolean> {
  const { types, starts, nodes } = cells;
  const pointCount = points.length / 3;
  checkLengths(pointData, pointCount, 'point');
  checkLengths(cellData, types.length, 'cell');
  const [ghosts, ghostLevels] = [valuesNamed(cellData, 'vtkGhostType'), valuesNamed(cellData, 'vtkGhostLevels')];
  const ghostPoints = valuesNamed(pointData, 'vtkGhostType');
  if (!ghosts && !ghostLevels && !ghostPoints && (yield* arePlainFaces(cells, pointCount))) return true;
  let cell = 0;
  let isUnseen = false;
  function checkRun(start: number, end: number): void {
    if (end > starts[cell + 1] || (end === start && types[cell] === CELL_TYPE.polyhedron))
      throw new InputError(`cell ${cell}: the faces of the polyhedron do not match their counts`);
    for (let at = start; at < end; at++) {
      if (nodes[at] >= pointCount) throw new InputError(`cell ${cell}: ${noSuchVertex(nodes[at] | 0, pointCount)}`);
      if (ghostPoints && ghostPoints[nodes[at]] & HIDDEN_POINT) isUnseen = true;
    }
  }
  yield* inRuns(types.length, (_, end) => {
    for (; cell < end; cell++) {
      const nodeCount = starts[cell + 1] - starts[cell];
      isUnseen = nodeCount === 0 || ((ghosts?.[cell] ?? 0) & UNSEEN_CELL) !== 0 || (ghostLevels?.[cell] ?? 0) > 0;
      if (types[cell] !== CELL_TYPE.empty) forEachNodeRun(cells, cell, checkRun);
      if (isUnseen) types[cell] = CELL_TYPE.empty;
      else if (!CELL_SHAPES[types[cell]]) types[cell] = drawnType(types[cell], nodeCount, tally);
      const needed = CELL_SHAPES[types[cell]]?.nodeCount ?? 0;
      if (nodeCount < needed)
        throw new InputError(`cell ${cell} has ${counted(nodeCount, 'point')}, but its type needs ${needed}`);
    }
  });
  return false;
}

function checkLengths(arrays: readonly VtkArray[], count: number, noun: string): void {
  for (const { name, width, values } of arrays) {
    if (values.length !== count * width)
      throw new InputError(
        `the array "${name}" has ${counted(values.length / width, 'value')} for ${counted(count, noun)}`,
      );
  }
}
