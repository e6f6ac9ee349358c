// From point records to a mesh. They come a block at a time, so that a file takes no more memory than its points.

import { type ArrayType, sharedArray } from '../../../base/shared-memory.ts';
import { finish, inRuns, type Steps } from '../../../base/steps.ts';
import { sequence } from '../../../geometry/arrays.ts';
import type { FieldValues } from '../../../geometry/attributes.ts';
import type { Mesh } from '../../../geometry/mesh.ts';
import type { Vec3 } from '../../../math/vector.ts';
import { dataViewOver, fitsFloat32, numberAt } from '../../binary-numbers.ts';
import { linearizeColors } from '../../colors.ts';
import { dataFieldsFrom, type FileField } from '../../file-fields.ts';
import { COLOR_OFFSETS, type Dimension, lasDimensionsOf } from './dimensions.ts';
import type { LasHeader } from './header.ts';
import { type LasPlacement, lasPlacementOf } from './placement.ts';

export interface LasCloud {
  readonly mesh: Pick<Mesh, 'origin' | 'positions' | 'points' | 'bodyColors' | 'fields'>;
  readonly units?: string;
  readonly notes: string[];
}

/** A block stays in the processor's cache while each of its dimensions is read. */
export const BLOCK_BYTES = 1 << 17;

/** Yields the share done. `recordsAt` is asked for each stretch of records once, in order. */
export function* cloudOfRecords(
  header: LasHeader,
  recordsAt: (first: number, count: number) => Uint8Array,
): Generator<number, LasCloud> {
  const { count, recordBytes, pointFormat } = header;
  const notes: string[] = [];
  const positions = sharedArray(Float32Array, count * 3);
  const colorOffset = COLOR_OFFSETS[pointFormat];
  const colors = sharedArray(Float32Array, colorOffset ? count * 3 : 0);
  const columns = lasDimensionsOf(header).map((dimension) => new DimensionColumn(dimension, header));
  const blockRows = Math.ceil(BLOCK_BYTES / recordBytes);
  let [frame, colorBits]: [Frame | undefined, number] = [undefined, 0];
  for (let first = 0; first < count; first += blockRows) {
    const end = Math.min(count, first + blockRows);
    const view = dataViewOver(recordsAt(first, end - first));
    frame ??= frameOf(header, view, notes);
    for (let axis = 0; axis < 3; axis++) readAxis(view, recordBytes, frame, axis, positions, first, end);
    if (colorOffset) colorBits |= readColors(view, recordBytes, colorOffset, colors, first, end);
    for (const column of columns) column.read(view, first, end);
    yield first / count;
  }
  // The specification asks for 16 bits, but many files hold bytes. Without colors, the fields are zero.
  if (colorBits > 0) for (const _ of linearize(colors, colorBits > 255 ? 65_535 : 255)) yield 1;
  const recorded = columns.flatMap(({ dimension: { name }, values }) => (values ? { name, width: 1, values } : []));
  const mesh = {
    origin: frame?.origin ?? ([0, 0, 0] as const),
    positions,
    points: sequence(count, sharedArray(Uint32Array, count)),
    bodyColors: colorBits > 0 ? { values: colors } : undefined,
    fields: finish(dataFieldsFrom(recorded, notes)),
  };
  return { mesh, units: frame?.units, notes };
}

interface Frame extends LasPlacement {
  readonly origin: Vec3;
}

/** Positions are measured from the middle of the header's bounds if the first point bears those out, and else from it. */
function frameOf(header: LasHeader, view: DataView, notes: string[]): Frame {
  const { scale, offset, min, max } = header;
  const each = (value: (axis: number) => number): Vec3 => [value(0), value(1), value(2)];
  const middle = each((axis) => {
    const first = view.getInt32(4 * axis, true);
    const [low, high] = [min, max].map((bound) => (bound[axis] - offset[axis]) / scale[axis]);
    return low - 1 <= first && first <= high + 1 && high - low < 2 ** 31 ? Math.round((low + high) / 2) : first;
  });
  const placement = lasPlacementOf(
    header,
    each((axis) => middle[axis] * scale[axis] + offset[axis]),
    notes,
  );
  return { ...placement, origin: each((axis) => middle[axis] * placement.scale[axis] + placement.offset[axis]) };
}

function readAxis(
  view: DataView,
  step: number,
  frame: Frame,
  axis: number,
  out: Float32Array,
  first: number,
  end: number,
): void {
  const [scale, shift] = [frame.scale[axis], frame.offset[axis] - frame.origin[axis]];
  for (let i = 3 * first + axis, at = 4 * axis; i < 3 * end; i += 3, at += step) {
    out[i] = view.getInt32(at, true) * scale + shift;
  }
}

/** Returns all the bits that any channel has set. */
function readColors(view: DataView, step: number, at: number, out: Float32Array, first: number, end: number): number {
  let bits = 0;
  for (let i = 3 * first; i < 3 * end; i += 3, at += step) {
    const red = view.getUint16(at, true);
    const green = view.getUint16(at + 2, true);
    const blue = view.getUint16(at + 4, true);
    // Memory that is never written takes no room.
    if ((red | green | blue) === 0) continue;
    bits |= red | green | blue;
    out[i] = red;
    out[i + 1] = green;
    out[i + 2] = blue;
  }
  return bits;
}

function* linearize(colors: Float32Array, range: number): Steps {
  if (colors.length <= range) return yield* linearizeColors({ values: colors, range });
  const linear = new Float32Array(range + 1).map((_, level) => level);
  yield* linearizeColors({ values: linear, range });
  yield* inRuns(colors.length, (from, to) => {
    for (let i = from; i < to; i++) colors[i] = linear[colors[i] | 0];
  });
}

/** The values of one dimension. Most are left at 0, as they were not recorded, and those take no memory. */
class DimensionColumn {
  readonly dimension: Dimension;
  values?: FileField['values'] = undefined;
  private readonly header: LasHeader;

  constructor(dimension: Dimension, header: LasHeader) {
    this.dimension = dimension;
    this.header = header;
  }

  read(view: DataView, first: number, end: number): void {
    const { dimension, header } = this;
    readDimension(view, header.recordBytes, dimension, end - first);
    if (!this.values && !dimension.isExtra && isAllZero(end - first)) return;
    this.values ??= arrayFor(dimension, header.count);
    this.values.set(block.subarray(0, end - first), first);
  }
}

/** For each type's code, the array that holds it in less room than float32. */
const SMALL_ARRAYS: (ArrayType<FieldValues> | undefined)[] = [Int8Array, Uint8Array, undefined, Uint16Array];

function arrayFor({ type, scale, offset, noData }: Dimension, count: number): FileField['values'] {
  if (!fitsFloat32(type) || offset !== 0) return new Float64Array(count);
  const isAsStored = scale === 1 && Number.isNaN(noData);
  return sharedArray<FieldValues>((isAsStored && SMALL_ARRAYS[type]) || Float32Array, count);
}

/** One dimension of the present block. No record is under 16 bytes. */
const block = new Float64Array(BLOCK_BYTES / 16);

function readDimension(view: DataView, step: number, dimension: Dimension, rows: number): void {
  const { type, shift, bits, scale, offset, noData } = dimension;
  const mask = (1 << bits) - 1;
  let { at } = dimension;
  if (bits > 0) for (let row = 0; row < rows; row++, at += step) block[row] = (view.getUint8(at) >> shift) & mask;
  else {
    for (let row = 0; row < rows; row++, at += step) {
      const value = numberAt(view, at, type, true);
      block[row] = value === noData ? NaN : value * scale + offset;
    }
  }
}

function isAllZero(rows: number): boolean {
  for (let row = 0; row < rows; row++) if (block[row] !== 0) return false;
  return true;
}
