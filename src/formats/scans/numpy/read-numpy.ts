import { InputError } from '../../../base/errors.ts';
import type { Steps } from '../../../base/steps.ts';
import { counted } from '../../../base/words.ts';
import { isFloatType } from '../../binary-numbers.ts';
import { meshFieldsFrom } from '../../file-fields.ts';
import { checkPrimitiveCount } from '../../limits.ts';
import { type ParsedModel, printableLine, type ReadContext, runWithPauses } from '../../reader.ts';
import { type FileDraft, meshOfDraft, modelOfMesh, noSuchVertex } from '../../single-mesh.ts';
import {
  type BinaryColumn,
  draftOfColumns,
  fileFieldsOf,
  interleaved,
  isNormalOrColor,
  positionColumnsOf,
} from '../columns.ts';
import { npyColumns, UnusableArrayError } from './npy.ts';
import { isWideAsPoints, splitPoints, withPointsInRows } from './points.ts';

const FACE_NAME = /^(faces?|f|triangles|tris?|quads|polygons)$/i;
/** Four corners under such a name are as often a tetrahedron. */
const CELL_NAME = /^(arr_\d+|cells|elements|simplices|indices|connectivity|tets|tetrahedra|t)$/i;

const listOf = (names: readonly string[]): string => printableLine(names.join(', ')).replace(/^(.{57}).{4,}/, '$1...');
const namesIn = (arrays: readonly BinaryColumn[]): string => listOf(arrays.map(({ name }) => name));

export const readNpy = async (bytes: Uint8Array, context: ReadContext): Promise<ParsedModel> =>
  runWithPauses(modelOfArrays('npy', npyColumns(bytes, ''), []), context);

export async function readNpz(bytes: Uint8Array, context: ReadContext): Promise<ParsedModel> {
  const zip = new (await import('../../zip.ts')).Zip(bytes);
  const arrays: BinaryColumn[] = [];
  const unusable = new Map<string, string>();
  for (const { name: file } of zip.entries.values()) {
    const name = file.slice(0, -'.npy'.length);
    try {
      const content = file.endsWith('.npy') && (await zip.read(file));
      if (content) arrays.push(...npyColumns(content, name));
    } catch (error) {
      if (!(error instanceof InputError)) throw error;
      const message = `${listOf([name])}: ${printableLine(error.message)}`;
      if (!(error instanceof UnusableArrayError)) throw new InputError(message);
      unusable.set(name, message);
    }
    await context.progress(0);
  }
  // The points may be in the array that cannot be used, so no other takes their place unless its name says so.
  const [fault] = unusable.values();
  if (fault && !positionColumnsOf(arrays)) throw new InputError(fault);
  return runWithPauses(modelOfArrays('npz', arrays, [...unusable.keys()]), context);
}

function* modelOfArrays(format: string, given: readonly BinaryColumn[], unusable: string[]): Steps<ParsedModel> {
  const arrays = given.map(withPointsInRows);
  const named = positionColumnsOf(arrays);
  const chosen = named ?? [onlyPointsAmong(arrays)];
  const { rows } = chosen[0];
  checkPrimitiveCount(rows);
  const rest = arrays.filter((array) => !chosen.includes(array));
  const faces = facesAmong(rest, rows);
  const others = rest.filter((array) => array !== faces);
  const isOnFaces = (array: BinaryColumn): boolean =>
    array.rows === faces?.rows && (array.rows !== rows || /^(face|tri|cell)/i.test(array.name));
  const [onFaces, onPoints] = [
    others.filter(isOnFaces),
    others.filter((each) => each.rows === rows && !isOnFaces(each)),
  ];

  const leftOut = [...unusable, ...others.flatMap((each) => (each.rows === rows || isOnFaces(each) ? [] : each.name))];
  const notes = leftOut.length > 0 ? [`left out ${counted(leftOut.length, 'array')} (${listOf(leftOut)})`] : [];
  const [first, ...unnamed] = chosen.length === 1 ? yield* splitPoints(chosen[0], named !== undefined) : [];
  const points = yield* draftOfColumns(first ? [first] : chosen, [...onPoints, ...unnamed], notes);
  const draft = faces ? yield* withFaces(points, faces, onFaces, notes) : points;
  return modelOfMesh(format, yield* meshOfDraft(draft, notes), notes, { up: 'z' });
}

/** Where no name says which array holds the points. */
function onlyPointsAmong(arrays: readonly BinaryColumn[]): BinaryColumn {
  const possible = arrays.filter((array) => !isNormalOrColor(array) && !FACE_NAME.test(array.name));
  const wide = possible.filter(isWideAsPoints);
  const found = [possible, wide, wide.filter(({ type }) => isFloatType(type))].find(({ length }) => length === 1);
  if (found) return found[0];
  throw new InputError(
    wide.length > 0
      ? `cannot tell which array holds the points (${namesIn(wide)}): name it "points" or "vertices"`
      : `no geometry: no array (${namesIn(arrays)}) is N x 3, and none are named x, y and z`,
  );
}

function facesAmong(arrays: readonly BinaryColumn[], vertexCount: number): BinaryColumn | undefined {
  const named = arrays.find(({ name, width }) => FACE_NAME.test(name) && width >= 3);
  const cells = arrays.find(({ name, width, type }) => CELL_NAME.test(name) && width >= 3 && !isFloatType(type));
  if (named || !cells) return named;
  const isUnnamed = cells.name.startsWith('arr_');
  if (cells.width === 3 && !(isUnnamed && cells.rows === vertexCount)) return cells;
  const other = isUnnamed && cells.rows === vertexCount ? 'colors' : 'volume cells, which are not read';
  throw new InputError(`${namesIn([cells])} may hold faces or ${other}: name it for what it is, such as "faces"`);
}

function* withFaces(
  points: FileDraft,
  faces: BinaryColumn,
  onFaces: BinaryColumn[],
  notes: string[],
): Steps<FileDraft> {
  checkPrimitiveCount(faces.rows * (faces.width - 2));
  const count = points.positions.length / 3;
  const indices = yield* interleaved(Float64Array, [faces]);
  const first = indices.includes(count) && !indices.includes(0) ? 1 : 0;
  if (first === 1) notes.push('took the faces to count their vertices from 1');
  const corners = new Uint32Array(indices.length);
  for (let i = 0; i < corners.length; i++) {
    corners[i] = indices[i] - first;
    if (corners[i] !== indices[i] - first || corners[i] >= count)
      throw new InputError(`face ${Math.floor(i / faces.width)}: ${noSuchVertex(indices[i], count)}`);
  }
  const faceSizes = new Uint32Array(faces.rows).fill(faces.width);
  const fields = yield* meshFieldsFrom(points.fields ?? [], yield* fileFieldsOf(onFaces), faceSizes, notes);
  return { ...points, corners, faceSizes, fields };
}
