import { InputError } from '../../base/errors.ts';
import { counted } from '../../base/words.ts';
import { Growable } from '../../geometry/growable.ts';
import type { ReadContext } from '../reader.ts';
import { CUT_OFF_NOTE, SPARE_LINES_NOTE } from '../single-mesh.ts';
import { MINUS, NINE, SLASH } from '../text/ascii.ts';
import { latin1 } from '../text/encoding.ts';
import { withoutCutNumber } from '../text/last-lines.ts';
import { Scanner } from '../text/scanner.ts';
import { NOT_A_LIST, type PlyHeader } from './header.ts';
import type { Table } from './table.ts';

/** The header's own comments, the braces of the format's description, and those of programming languages. */
const COMMENT = /^(comment|obj_info|[{%]|\/[/*])/i;

/** A record is a line, though a long list may go on over several. */
class RecordReader extends Scanner {
  hasSpareValues = false;
  private readonly record = new Growable(Float64Array, 256);

  override findRecord(): boolean {
    for (; super.findRecord(); this.nextLine()) {
      const byte = this.bytes[this.at];
      if (byte >= MINUS && byte <= NINE && byte !== SLASH) return true;
      if (!COMMENT.test(latin1(this.bytes.subarray(this.at, this.at + 8)))) return true;
    }
    return false;
  }

  /** Reads rows from `row` on, as long as they start before `end`, and returns the next row. */
  readRows(table: Table, row: number, end: number): number {
    while (row < table.rows && this.at < end && this.findRecord() && this.readRow(table, row)) row++;
    return row;
  }

  /** False if the text ends within the row. */
  private readRow({ columns }: Table, row: number): boolean {
    const { record } = this;
    // Some files leave the same values out of every row.
    const usualLength = row > 0 ? record.length : Infinity;
    record.length = 0;
    this.appendLine(record);
    if (record.length * 2 < columns.length && this.at <= this.bytes.length) {
      throw this.error(`expected ${counted(columns.length, 'value')}, but found ${record.length}`, this.at - 1);
    }
    let next = 0;
    for (let c = 0; c < columns.length; c++) {
      const { lengthType, values, stride, offset, items } = columns[c];
      if (next >= record.length && this.at > this.bytes.length && record.length < usualLength) return false;
      const value = next < record.length ? record.values[next] : lengthType === NOT_A_LIST ? NaN : 0;
      next++;
      if (values) values[row * stride + offset] = value;
      if (lengthType === NOT_A_LIST) continue;

      const length = value | 0;
      if (length !== value || length < 0) throw this.error('expected the length of a list', this.at - 1);
      while (length > 0 && next + length > record.length) {
        if (!this.findRecord()) return false;
        this.appendLine(record);
      }
      if (items) {
        const out = items.reserve(length);
        // What is no number must not pass for vertex 0.
        for (let i = 0; i < length; i++)
          out[items.length + i] = Number.isNaN(record.values[next + i]) ? -1 : record.values[next + i];
        items.length += length;
      }
      next += length;
    }
    if (next < record.length && !Number.isNaN(record.values[next])) this.hasSpareValues = true;
    return true;
  }
}

/** Fills the tables, which are all of the header's elements in order. */
export async function readTextBody(
  bytes: Uint8Array,
  header: PlyHeader,
  tables: Table[],
  context: ReadContext,
  notes: string[],
): Promise<void> {
  const reader = new RecordReader(withoutCutNumber(bytes), header.end);
  for (const table of tables) {
    let row = 0;
    await reader.inSlices(context, (end) => {
      row = reader.readRows(table, row, end);
      return row === table.rows;
    });
    table.rows = row;
    if (row === table.promisedRows || table.columns.length === 0) continue;
    // Rows of another length are those of the next element: it is the count that is wrong.
    if (reader.hasSpareValues) {
      throw new InputError(
        `the header promises ${counted(table.promisedRows, `${table.name} record`)}, but the file has fewer`,
      );
    }
    notes.push(CUT_OFF_NOTE);
  }
  if (reader.findRecord()) notes.push(SPARE_LINES_NOTE);
}

/** The error, at the line of a row. The text is walked again, so that reading it need not keep count. */
export function errorAtRow(
  bytes: Uint8Array,
  header: PlyHeader,
  tables: Table[],
  table: Table,
  row: number,
  message: string,
): InputError {
  const scanner = new RecordReader(bytes, header.end);
  const rowsBefore = tables.slice(0, tables.indexOf(table)).reduce((sum, { rows }) => sum + rows, row);
  for (let i = 0; scanner.findRecord() && i < rowsBefore; i++) scanner.nextLine();
  return scanner.error(message);
}
