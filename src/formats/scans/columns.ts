// Points whose values lie at even steps in memory, as the rows of PCD and the arrays of NumPy do.
import { type ArrayType, sharedArray } from '../../base/shared-memory.ts';
import { inRuns, type Steps } from '../../base/steps.ts';
import { FLOAT32, fitsFloat32, numberAt, TYPE_BYTES, UINT8, UINT32 } from '../binary-numbers.ts';
import type { FileColors } from '../colors.ts';
import { dataFieldsFrom, type FileField } from '../file-fields.ts';
import type { FileDraft } from '../single-mesh.ts';

/** Number k of row i is at `start + i * rowStep + k * itemStep`. */
export interface BinaryColumn {
  readonly name: string;
  readonly view: DataView;
  readonly type: number;
  readonly isLittleEndian: boolean;
  readonly rows: number;
  readonly width: number;
  readonly start: number;
  readonly rowStep: number;
  readonly itemStep: number;
}

type Numbers = Float32Array | Float64Array | Uint32Array;

export const sliceOfColumn = (column: BinaryColumn, first: number, width: number): BinaryColumn => ({
  ...column,
  start: column.start + first * column.itemStep,
  width,
});

/** The numbers of some columns, side by side in each row. */
export function* interleaved<T extends Numbers>(Type: ArrayType<T>, columns: readonly BinaryColumn[]): Steps<T> {
  const { rows } = columns[0];
  const stride = columns.reduce((sum, { width }) => sum + width, 0);
  // Wide numbers are narrowed into another array.
  const values = Type.BYTES_PER_ELEMENT > 4 ? new Type(rows * stride) : sharedArray(Type, rows * stride);
  yield* inRuns(rows, (from, to) => {
    let offset = 0;
    for (const column of columns) {
      for (let k = 0; k < column.width; k++) copyItems(column, k, from, to, values, offset++, stride);
    }
  });
  return values;
}

function copyItems(
  { view, type, isLittleEndian, start, rowStep, itemStep }: BinaryColumn,
  item: number,
  from: number,
  to: number,
  values: Numbers,
  offset: number,
  stride: number,
): void {
  for (let row = from, at = start + from * rowStep + item * itemStep; row < to; row++, at += rowStep) {
    values[row * stride + offset] = numberAt(view, at, type, isLittleEndian);
  }
}

/** As `interleaved`, in the narrowest array that loses nothing. */
export const exactValuesOf = (columns: readonly BinaryColumn[]): Steps<Float32Array | Float64Array> =>
  interleaved<Float32Array | Float64Array>(
    columns.every(({ type }) => fitsFloat32(type)) ? Float32Array : Float64Array,
    columns,
  );

export function* fileFieldsOf(columns: readonly BinaryColumn[]): Steps<FileField[]> {
  const fields: FileField[] = [];
  for (const column of columns)
    fields.push({ name: column.name, width: column.width, values: yield* exactValuesOf([column]) });
  return fields;
}

const POSITION_NAMES = ['x y z', 'xyz', 'points', 'point', 'positions', 'position', 'pos', 'coords', 'coord'];
const VERTEX_NAMES = ['vertices', 'verts', 'v', 'nodes', 'pts', 'pc', 'pcd', 'point_cloud', 'pointcloud', 'means'];
const NORMAL_NAMES = ['normal_x normal_y normal_z', 'nx ny nz', 'normals', 'normal', 'vertex_normals', 'vn'];
const COLOR_NAMES = ['red green blue', 'r g b', 'rgb', 'rgba', 'colors', 'color', 'colours', 'vertex_colors'];

/** The columns of the first group of names that makes a triple, or more if it is a single column. */
function tripleNamed(columns: readonly BinaryColumn[], groups: readonly string[]): BinaryColumn[] | undefined {
  for (const names of groups.map((group) => group.split(' '))) {
    const fits = ({ width }: BinaryColumn): boolean => (names.length === 1 ? width >= 3 : width === 1);
    const found = names.flatMap((name) => columns.find((each) => each.name.toLowerCase() === name && fits(each)) ?? []);
    if (found.length === names.length && found.every(({ rows }) => rows === found[0].rows)) return found;
  }
  return undefined;
}

export const positionColumnsOf = (columns: readonly BinaryColumn[]): BinaryColumn[] | undefined =>
  tripleNamed(columns, [...POSITION_NAMES, ...VERTEX_NAMES]);

export const isNormalOrColor = ({ name }: BinaryColumn): boolean =>
  [...NORMAL_NAMES, ...COLOR_NAMES].includes(name.toLowerCase());

/** PCL packs a color into the bits of one number, as 0xAARRGGBB. It ignores the alpha, and writers fill it with anything. */
export const isPackedColor = ({ name, width, type }: Pick<BinaryColumn, 'name' | 'width' | 'type'>): boolean =>
  /^rgba?$/i.test(name) && width === 1 && TYPE_BYTES[type] === 4;

function* unpackedColors(column: BinaryColumn): Steps<FileColors> {
  const packed = yield* interleaved(Uint32Array, [column.type === FLOAT32 ? { ...column, type: UINT32 } : column]);
  const values = sharedArray(Float32Array, packed.length * 3);
  yield* inRuns(packed.length, (from, to) => {
    for (let i = from; i < to; i++) {
      values[3 * i] = (packed[i] >> 16) & 255;
      values[3 * i + 1] = (packed[i] >> 8) & 255;
      values[3 * i + 2] = packed[i] & 255;
    }
  });
  return { values, range: 255 };
}

/** Points with the normals and colors that the names of `others` tell of, and the rest as fields. */
export function* draftOfColumns(
  position: readonly BinaryColumn[],
  others: readonly BinaryColumn[],
  notes: string[],
): Steps<FileDraft> {
  const triples = (columns: readonly BinaryColumn[]): Steps<Float32Array> =>
    interleaved(Float32Array, columns.length === 1 ? [sliceOfColumn(columns[0], 0, 3)] : columns);
  const [normal, color] = [NORMAL_NAMES, COLOR_NAMES].map((names) => tripleNamed(others, names));
  const packed = color ? undefined : others.find(isPackedColor);
  const rest = others.filter((column) => ![...(normal ?? []), ...(color ?? []), packed].includes(column));
  return {
    positions: yield* exactValuesOf(position),
    normals: normal && { values: yield* triples(normal) },
    bodyColors: color
      ? { values: yield* triples(color), range: color[0].type === UINT8 ? 255 : undefined }
      : packed && (yield* unpackedColors(packed)),
    fields: yield* dataFieldsFrom(yield* fileFieldsOf(rest), notes),
  };
}
