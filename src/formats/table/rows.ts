import { Growable } from '../../geometry/growable.ts';
import { LOWER_CASE_BIT, QUOTE } from '../text/ascii.ts';
import { CellScanner, isHashLabel, isMissing, isNumber } from './cells.ts';
import { isKnownName } from './headings.ts';
import type { TableLayout } from './layout.ts';

const TOTALS = ['total', 'totals', 'subtotal', 'grand total', 'sum', 'summe', 'gesamt', 'count'];
const SUMMARY_LABELS = [...TOTALS, 'mean', 'average', 'avg', 'median', 'std', 'min', 'minimum', 'max', 'maximum'];

/** Three letters as one number, whatever their case. */
const keyAt = (bytes: Uint8Array, at: number): number =>
  (bytes[at] << 16) | (bytes[at + 1] << 8) | bytes[at + 2] | (LOWER_CASE_BIT * 0x10101);
/** A label is made into a string, which is slow, only if its first three letters are among these. */
const SUMMARY_KEYS = new Set(SUMMARY_LABELS.map((label) => keyAt(Buffer.from(label), 0)));

/** Gathers the points of a table, and counts the lines that give none. */
export class RowReader extends CellScanner {
  readonly positions = new Growable(Float64Array, this.bytes.length / 8);
  /** For each point, the cells of `otherColumns`. */
  readonly others: Growable<Float32Array>;
  /** For each of the layout's fields, a value for each point. */
  readonly fields: Growable<Float64Array>[];
  /** The places of those that have a thousands separator, and so cannot be trusted. */
  readonly groupedFields = new Set<number>();
  /** Rows that lack a coordinate. */
  incompleteRows = 0;
  summaryRows = 0;
  /** Comments that may be rows whose label starts with `#`. */
  commentedRows = 0;
  /** Lines that are no rows of this table, and the offset and the fault of the first. */
  strayLines = 0;
  firstStray?: { readonly at: number; readonly fault: string } = undefined;
  /** The sum of the counts that head the blocks of a PTS file. */
  promised: number | undefined;
  wasCutOff = false;
  private readonly layout: TableLayout;
  private readonly otherColumns: Int32Array;
  private readonly isSpaced: boolean;
  private readonly hasLabel: boolean;
  private readonly width: number;
  /** The first of the numbers that x, y and z stand among, and the column after them. */
  private readonly numbersStart: number;
  private readonly numbersEnd: number;

  constructor(text: Uint8Array, layout: TableLayout, otherColumns: readonly number[]) {
    super(text, layout.dialect, layout.start);
    const { isText, position } = layout;
    this.layout = layout;
    this.otherColumns = Int32Array.from(otherColumns);
    this.others = new Growable(Float32Array, otherColumns.length > 0 ? text.length / 8 : 0);
    this.fields = layout.fields.map(() => new Growable(Float64Array, text.length / (4 * (3 + layout.fields.length))));
    this.promised = layout.promised;
    this.isSpaced = layout.dialect.delimiter === ' ';
    this.hasLabel = isText.slice(0, Math.min(...position)).includes(true);
    this.width = isText.length;
    this.numbersStart = isText.lastIndexOf(true, Math.min(...position)) + 1;
    this.numbersEnd = [...isText, true].indexOf(true, Math.min(this.width, Math.max(...position) + 1));
  }

  readRows(end: number): undefined {
    const { values, width, positions, others, otherColumns } = this;
    const [xColumn, yColumn, zColumn] = this.layout.position;
    // Among spaces, a remark of several words may fill the place of a missing number.
    const hasFixedColumns = !this.isSpaced || this.numbersEnd === width;
    const isWideEnough = Math.max(xColumn, yColumn, zColumn) < width;
    const hasFields = this.fields.length > 0;
    while (this.at < end) {
      this.readRow();
      if (this.cellCount === 0) continue;
      const fits = this.cellCount === width && hasFixedColumns;
      const isPlain =
        fits && isWideEnough && !Number.isNaN(values[0] + values[xColumn] + values[yColumn] + values[zColumn]);
      const shift = isPlain ? 0 : this.readCoordinates(fits);
      if (shift === undefined) continue;
      const points = positions.reserve(3);
      const at = positions.length;
      points[at] = values[xColumn + shift];
      points[at + 1] = values[yColumn + shift];
      points[at + 2] = values[zColumn + shift];
      positions.length = at + 3;
      if (hasFields) this.readFields(shift);
      if (otherColumns.length === 0) continue;
      const cells = others.reserve(otherColumns.length);
      for (let i = 0; i < otherColumns.length; i++) cells[others.length++] = this.numberAt(otherColumns[i] + shift);
    }
  }

  /** Among spaces, a label of more words than usual leaves in doubt where the numbers beyond it are. */
  private readFields(shift: number): void {
    const { fields, layout } = this;
    const isInPlace = !this.isSpaced || (shift === 0 && this.cellCount === this.width);
    for (let i = 0; i < fields.length; i++) {
      const { column } = layout.fields[i];
      const isKnown = isInPlace || (column >= this.numbersStart && column < this.numbersEnd);
      try {
        fields[i].push(isKnown && !this.groupedFields.has(i) ? this.numberAt(column + shift) : NaN);
      } catch {
        this.groupedFields.add(i);
      }
    }
  }

  /** Puts x, y and z into `values` however they are written, and returns their shift, unless the row gives no point. */
  private readCoordinates(fits: boolean): number | undefined {
    const { values } = this;
    if (Number.isNaN(values[0]) && (this.isCommentedOut() || this.isSummary())) return undefined;
    const shift = fits ? 0 : this.shiftOfUnusualRow();
    if (shift === undefined) return undefined;
    const { position } = this.layout;
    let sum = 0;
    for (let axis = 0; axis < 3; axis++) {
      const column = position[axis] + shift;
      values[column] = this.numberAt(column);
      sum += values[column];
    }
    return Number.isNaN(sum) ? this.leaveOut(shift) : shift;
  }

  /** How far to the right of their usual places the numbers of this row stand. One that does not fit is left out. */
  private shiftOfUnusualRow(): number | undefined {
    const { cellCount, width, numbersEnd } = this;
    if (
      cellCount < numbersEnd &&
      this.at > this.bytes.length &&
      this.positions.length > 0 &&
      this.texts().some(isNumber)
    ) {
      this.wasCutOff = true;
      return undefined;
    }
    if (this.isSpaced) return this.shiftAmongSpaces() ?? this.leaveOut();
    // Last cells may be absent, but one too many may be a delimiter within a label or a number.
    if (cellCount < width) {
      const lacksLabel = this.layout.isText[0] && this.startsNumberAt(0);
      return cellCount > Math.max(...this.layout.position) && !lacksLabel ? 0 : this.leaveOut();
    }
    const isRemarkSplit = numbersEnd < width && !this.hasLabel && !this.startsNumberAt(numbersEnd);
    return isRemarkSplit || !this.texts().slice(width).some(Boolean) ? 0 : this.leaveOut();
  }

  /** Among spaces, a label or a remark takes any number of cells, and a missing number leaves no trace. */
  private shiftAmongSpaces(): number | undefined {
    const { cellCount, values, numbersEnd, layout } = this;
    let start = 0;
    let end = 0;
    for (; end < cellCount; end++) {
      if (this.startsNumberAt(end) || (end < numbersEnd && isMissing(this.textAt(end)))) continue;
      if (end - start >= 3) break;
      start = end + 1;
    }
    const shift = end - numbersEnd;
    if (shift === 0) return 0;
    // Clouds with and without colors may have been joined.
    if (!this.hasLabel) return end === 3 && shift <= -3 && Math.max(...layout.position) === 2 ? 0 : undefined;
    const x = Math.min(...layout.position) + shift;
    const usualStart = layout.isText.lastIndexOf(true, x - shift) + 1 + shift;
    // A label may end in a whole number, as `BM 1` does. That must not stand in for a missing coordinate.
    if (usualStart < start && Number.isInteger(values[x]) && !Number.isInteger(values[x + 1])) return undefined;
    const labelNumbers = values.subarray(start, Math.max(start, usualStart));
    return start > 0 && start <= x && labelNumbers.every(Number.isInteger) ? shift : undefined;
  }

  private isCommentedOut(): boolean {
    if (!this.isComment()) return false;
    const { position, isText } = this.layout;
    if (this.cellCount < this.numbersEnd || !position.every((column) => isNumber(this.textAt(column)))) return true;
    if (isText[0] && isHashLabel(this.textAt(0))) return false;
    this.commentedRows++;
    return true;
  }

  private isSummary(): boolean {
    const { bytes, starts } = this;
    // The first rows may well be points that are called `min` and `max`.
    if (this.positions.length < 6 || !SUMMARY_KEYS.has(keyAt(bytes, starts[0] + Number(bytes[starts[0]] === QUOTE))))
      return false;
    if (!SUMMARY_LABELS.includes(this.textAt(0).toLowerCase().replace(/:$/, ''))) return false;
    // Among spaces, `Total` may be the first word of `Total station`.
    if (this.isSpaced && !isNumber(this.textAt(1))) return false;
    this.summaryRows++;
    return true;
  }

  /** Counts a line that gives no point. It has a `shift` if its cells are in their columns. */
  private leaveOut(shift?: number): undefined {
    const { position, header } = this.layout;
    const cells = this.texts();
    if (!cells.some(Boolean) || cells.join() === header?.join()) return;
    if (cells.length === 1 && /^\d+$/.test(cells[0]) && (this.promised !== undefined || this.positions.length === 0)) {
      this.promised = (this.promised ?? 0) + Number(cells[0]);
      return;
    }
    if (!cells.some(isNumber) && cells.filter(isKnownName).length >= 3) {
      throw this.error('a second table starts here, with other columns: give it a file of its own', this.rowStart);
    }
    const coordinates = shift === undefined ? [] : position.map((column) => cells[column + shift] ?? '');
    const junk = coordinates.find((cell) => !isNumber(cell) && !isMissing(cell));
    if (shift !== undefined && junk === undefined) this.incompleteRows++;
    else {
      this.strayLines++;
      const fault = junk
        ? `"${junk.slice(0, 30)}" is not a number`
        : `expected ${this.width} cells, but found ${cells.length}`;
      this.firstStray ??= { at: this.rowStart, fault };
    }
  }
}
