import { InputError } from '../../base/errors.ts';
import { counted } from '../../base/words.ts';
import { dataViewOver, FLOAT32, numberAt, TYPE_BYTES } from '../binary-numbers.ts';
import { type Content, wholeOf } from '../content.ts';
import type { ReadContext } from '../reader.ts';
import { NOT_A_LIST, type PlyHeader } from './header.ts';
import type { Column, Table } from './table.ts';

const ROWS_BETWEEN_PAUSES = 8192;
/** So many of the widest rows stay in the fastest cache while each of their columns is read. */
const CACHED_ROWS = 64;

const cutOff = ({ name, promisedRows }: Table): InputError =>
  new InputError(
    `cut off: the file ends within the ${counted(promisedRows, `${name} record`)} that its header promises`,
  );

/** Fills the tables, which are all of the header's elements in order. Only lists need the whole file in memory. */
export async function readBinaryBody(
  file: Content,
  header: PlyHeader,
  tables: Table[],
  context: ReadContext,
): Promise<void> {
  const isLittleEndian = header.encoding === 'binary_little_endian';
  let at = header.end;
  for (const table of tables) {
    const { columns, rows } = table;
    const hasLists = columns.some(({ lengthType }) => lengthType !== NOT_A_LIST);
    const leastBytes = columns.reduce(
      (sum, { type, lengthType }) => sum + TYPE_BYTES[lengthType === NOT_A_LIST ? type : lengthType],
      0,
    );
    if (at + table.promisedRows * leastBytes > file.length) throw cutOff(table);
    for (let first = 0; first < rows; first += ROWS_BETWEEN_PAUSES) {
      const end = Math.min(rows, first + ROWS_BETWEEN_PAUSES);
      if (hasLists) at = readRows(dataViewOver(await wholeOf(file)), at, isLittleEndian, table, first, end);
      else {
        const view = dataViewOver(file.subarray(at, at + (end - first) * leastBytes));
        for (let row = first; row < end; row += CACHED_ROWS) {
          let offset = (row - first) * leastBytes;
          for (const column of columns) {
            readColumn(view, offset, leastBytes, isLittleEndian, column, row, Math.min(row + CACHED_ROWS, end));
            offset += TYPE_BYTES[column.type];
          }
        }
        at += (end - first) * leastBytes;
      }
      await context.progress(at / file.length);
    }
  }
}

/** Rows of one size are read a column at a time, which costs nothing for the columns that are skipped. */
function readColumn(
  view: DataView,
  at: number,
  rowBytes: number,
  isLittleEndian: boolean,
  column: Column,
  first: number,
  end: number,
): void {
  const { values, stride, offset, type } = column;
  if (!values) return;
  if (type === FLOAT32 && isLittleEndian && values instanceof Float32Array) {
    // Most of a large file is of this kind.
    for (let to = first * stride + offset; to < end * stride; to += stride, at += rowBytes) {
      values[to] = view.getFloat32(at, true);
    }
    return;
  }
  for (let row = first; row < end; row++, at += rowBytes) {
    values[row * stride + offset] = numberAt(view, at, type, isLittleEndian);
  }
}

/** Returns the offset after the rows. */
function readRows(
  view: DataView,
  at: number,
  isLittleEndian: boolean,
  table: Table,
  first: number,
  end: number,
): number {
  const { columns } = table;
  const size = view.byteLength;
  for (let row = first; row < end; row++) {
    for (let c = 0; c < columns.length; c++) {
      const { type, lengthType, values, stride, offset, items } = columns[c];
      const leadingType = lengthType === NOT_A_LIST ? type : lengthType;
      if (at + TYPE_BYTES[leadingType] > size) throw cutOff(table);
      const value = numberAt(view, at, leadingType, isLittleEndian);
      at += TYPE_BYTES[leadingType];
      if (values) values[row * stride + offset] = value;
      if (lengthType === NOT_A_LIST) continue;

      const length = value | 0;
      const itemBytes = TYPE_BYTES[type];
      if (length !== value || length < 0 || at + length * itemBytes > size) throw cutOff(table);
      if (items) {
        const out = items.reserve(length);
        const start = items.length;
        for (let i = 0; i < length; i++) out[start + i] = numberAt(view, at + i * itemBytes, type, isLittleEndian);
        items.length = start + length;
      }
      at += length * itemBytes;
    }
  }
  return at;
}
