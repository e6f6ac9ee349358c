// From a dataset to a mesh with its fields, colors and normals.
import { InputError } from '../../base/errors.ts';
import type { Steps } from '../../base/steps.ts';
import { concatenated, pickRows, sequence } from '../../geometry/arrays.ts';
import type { DataField, FieldValues } from '../../geometry/attributes.ts';
import { type Attribute, createMesh, type Mesh } from '../../geometry/mesh.ts';
import { centerIfFar } from '../../geometry/positions.ts';
import { normalizeAlphas } from '../colors.ts';
import { dataFieldOf } from '../file-fields.ts';
import { checkPrimitiveCount } from '../limits.ts';
import { type ParsedModel, type ReadContext, runWithPauses } from '../reader.ts';
import { type FileDraft, meshOfDraft, modelOfMesh } from '../single-mesh.ts';
import type { Tally } from '../tally.ts';
import { settleCells } from './cell-types.ts';
import { joinDatasets, type VtkArray, type VtkDataset } from './dataset.ts';
import { CellPrimitives, type Primitives, primitivesOfFaces } from './primitives.ts';

/** What VTK's filters and cells keep for themselves, such as `vtkGhostType` and `vtkOriginalPointIds`. */
const BOOKKEEPING = /^(vtk[A-Z]|(HigherOrderDegrees|RationalWeights)$)/;

interface PlacedArray extends Omit<VtkArray, 'values'>, Pick<DataField, 'offset' | 'factor'> {
  readonly values: Float64Array | FieldValues;
  readonly isOnCells: boolean;
}

export async function modelOfPieces(
  format: string,
  pieces: readonly VtkDataset[],
  tally: Tally,
  context: ReadContext,
): Promise<ParsedModel> {
  let isPlain = true;
  for (const piece of pieces) if (!(await runWithPauses(settleCells(piece, tally), context))) isPlain = false;
  const notes: string[] = [];
  const mesh = await runWithPauses(meshOfDataset(joinDatasets(pieces), isPlain, tally, notes), context);
  // VTK has no up axis. Solvers mostly take z for it, but draw a flat problem face-on, with y up.
  const isFlat = mesh.positions.every((value, i) => i % 3 !== 2 || value === mesh.positions[2]);
  return modelOfMesh(format, mesh, [...tally.notes(), ...notes], isFlat ? { up: 'y', isoAngles: [0, 0] } : { up: 'z' });
}

const isNormals = ({ role, name, width }: PlacedArray): boolean =>
  width === 3 && (role === 'normals' || /^normals$/i.test(name));

/** Sorts the arrays by their use. The active scalars are the first field, and no two fields have one name. */
function usesOf({ pointData, cellData }: VtkDataset) {
  const arrays: PlacedArray[] = [
    ...pointData.map((array) => ({ ...array, isOnCells: false })),
    ...cellData.map((array) => ({ ...array, isOnCells: true })),
  ].filter(({ name, role }) => !BOOKKEEPING.test(name) && role !== 'tcoords');
  const colors = arrays.find(({ colorRange }) => colorRange);
  const fields = new Map<string, PlacedArray>();
  for (const array of arrays) {
    if (array === colors || isNormals(array)) continue;
    const given = array.name || 'unnamed';
    let name = array.isOnCells && fields.has(given) ? `${given} (cells)` : given;
    while (fields.has(name)) name += ` ${fields.size + 1}`;
    fields.set(name, { ...array, name });
  }
  const rank = ({ role }: PlacedArray): number => (role === 'scalars' ? 0 : 1);
  return { colors, normals: arrays.find(isNormals), fields: [...fields.values()].sort((a, b) => rank(a) - rank(b)) };
}

/** The colors and alphas in an array of gray, gray and alpha, RGB or RGBA. */
function colorsOf({ values, indices }: Attribute, { width, colorRange = 1 }: PlacedArray): Partial<FileDraft> {
  const rows = sequence(values.length / width);
  const rgb =
    width >= 3
      ? pickRows(values, width, rows, 0, 3)
      : new Float32Array(rows.length * 3).map((_, i) => values[Math.floor(i / 3) * width]);
  const alphas = width % 2 ? undefined : pickRows(values, width, rows, width - 1, 1).map((alpha) => alpha / colorRange);
  return {
    bodyColors: { values: rgb, indices, range: colorRange },
    alphas: normalizeAlphas(alphas && { values: alphas, indices }),
  };
}

const float32Of = (values: PlacedArray['values']): Float32Array =>
  values instanceof Float32Array ? values : new Float32Array(values);

/** A draft's primitives, and how an array's values get onto them. */
interface Layout {
  readonly draft: FileDraft;
  attributeOf(array: PlacedArray): Attribute;
}

function sharedLayout(positions: Float32Array, { corners, faceSizes, lines, vertices, hasSolids }: Primitives): Layout {
  return {
    draft: {
      // The mesh drops the points inside a volume, which needs them still.
      positions: hasSolids ? positions.slice() : positions,
      corners: hasSolids ? corners.points.slice() : corners.points,
      faceSizes,
      lines: lines.points,
      points: vertices.points,
    },
    attributeOf: ({ values, isOnCells }) => ({
      values: float32Of(values),
      indices: isOnCells ? corners.cells() : undefined,
    }),
  };
}

/** Lines and points take their values from their vertices. So to have those of cells, each needs vertices of its own. */
function separateLayout(positions: Float32Array, { lines, vertices }: Primitives): Layout {
  const [points, cells] = [
    concatenated(Uint32Array, [lines.points, vertices.points]),
    concatenated(Uint32Array, [lines.cells(), vertices.cells()]),
  ];
  const numbers = sequence(points.length);
  const ends = lines.points.length;
  return {
    draft: {
      positions: pickRows(positions, 3, points),
      lines: numbers.subarray(0, ends),
      points: numbers.subarray(ends),
    },
    attributeOf: ({ values, width, isOnCells }) => ({
      values: pickRows(values, width, isOnCells ? cells : points),
    }),
  };
}

function* meshOfDataset(dataset: VtkDataset, isPlain: boolean, tally: Tally, notes: string[]): Steps<Mesh> {
  const { cells } = dataset;
  const { origin, positions } = yield* centerIfFar(dataset.points);
  const primitives = isPlain
    ? primitivesOfFaces(cells)
    : yield* new CellPrimitives(cells).find(positions, dataset.boxSizes, tally);
  const { corners, faceSizes, lines, vertices, hasSolids } = primitives;
  const faceCount = faceSizes?.length ?? corners.points.length / 3;
  const count = corners.points.length - 2 * faceCount + lines.points.length / 2 + vertices.points.length;
  checkPrimitiveCount(count);
  if (count === 0 && cells.types.length > 0)
    throw new InputError(`no geometry: ${tally.notes()[0] ?? 'no cell has anything to draw'}`);

  const { colors, normals, fields } = usesOf(count > 0 ? dataset : { ...dataset, cellData: [] });
  for (const [i, array] of fields.entries()) fields[i] = { ...array, ...(yield* dataFieldOf(array, notes)) };
  const isSeparate = faceCount === 0 && [colors, normals, ...fields].some((array) => array?.isOnCells);
  const { draft, attributeOf } = (isSeparate ? separateLayout : sharedLayout)(positions, primitives);
  const fieldOf = (array: PlacedArray): DataField => ({
    name: array.name,
    width: array.width,
    offset: array.offset,
    factor: array.factor,
    ...attributeOf(array),
  });
  // A volume's fields keep all their values, and so only need to know what becomes of the corners.
  const tracer = (indices: Uint32Array): DataField => ({ name: '', width: 1, values: new Float32Array(0), indices });
  const mesh = yield* meshOfDraft(
    {
      ...draft,
      ...(colors && colorsOf(attributeOf(colors), colors)),
      normals: normals && !hasSolids ? attributeOf(normals) : undefined,
      fields: hasSolids ? [tracer(corners.points), tracer(corners.cells())] : fields.map(fieldOf),
    },
    notes,
  );
  if (!hasSolids || fields.length === 0)
    return createMesh({ ...mesh, origin, fields: hasSolids ? undefined : mesh.fields });
  const [pointOfCorner, cellOfCorner] = (mesh.fields ?? []).flatMap(({ indices }) => indices ?? []);
  return createMesh({
    ...mesh,
    origin,
    fields: fields.map((array) => ({ ...fieldOf(array), indices: array.isOnCells ? cellOfCorner : pointOfCorner })),
    volume: { ...cells, positions, pointOfCorner, cellOfCorner },
  });
}
