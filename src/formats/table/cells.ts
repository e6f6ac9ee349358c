import { HASH, LINE_FEED, MINUS, NINE, PLUS, QUOTE, SLASH, SPACE, TAB, ZERO } from '../text/ascii.ts';
import { isDigit, isLineEnd } from '../text/characters.ts';
import { decodeName } from '../text/encoding.ts';
import { MAX_EXACT_POWER, Scanner, timesPowerOfTen } from '../text/scanner.ts';

/** How a table is written. */
export interface Dialect {
  /** A space stands for any run of spaces and tabs. */
  readonly delimiter: string;
  readonly decimalMark: '.' | ',';
}

/** Cells past these are dropped. */
const MOST_COLUMNS = 4096;
/** A quote that is not closed within this many bytes is a character like any other. */
const LONGEST_CELL = 4096;

const NUMBER = /^[-+]?(\d+([.,]\d*)?|[.,]\d+)(e[-+]?\d+)?$/i;
const GROUPED_NUMBER = /^[-+]?[1-9]\d{0,2}((,\d{3})+(\.\d*)?|(\.\d{3})+(,\d*)?|([ '’]\d{3})+([.,]\d*)?)$/;
const NO_VALUE = /^(-*|[-+]?(nan.*|inf(inity)?|1\.?#.*)|n\/?a|null|none|#(n\/a|[a-z/0]+[!?]))$/i;

/** A cell with plain ASCII digits and signs, `e` for Fortran's `d`, and no comment or stray delimiter after it. */
function normalized(cell: string): string {
  if (NUMBER.test(cell)) return cell;
  return cell
    .replace(/[^ -~]+/g, (text) => text.normalize('NFKC').replace(/[−–]/, '-'))
    .replace(/(?<=\d)d(?=[-+]\d+$)/i, 'e')
    .replace(/(?<=\d)([,;]| ?#(?!in[df]|[qs]nan).*)$/i, '');
}

export const isNumber = (cell: string): boolean =>
  NUMBER.test(cell) || NUMBER.test(normalized(cell)) || mayBeGrouped(cell);
/** Whether a cell may have thousands separators, as `1,500` may and `0,500` may not. */
export const mayBeGrouped = (cell: string): boolean => GROUPED_NUMBER.test(normalized(cell));
/** Whether a cell is empty, or one of the ways to write that there is no value. */
export const isMissing = (cell: string): boolean => NO_VALUE.test(cell);

/** Whether a cell is a label such as `#12`, which may also start a row that was made a comment. */
export const isHashLabel = (cell: string): boolean => /^#\d+$/.test(cell);

/** Reads a table a row at a time. Cells are quoted as in RFC 4180, and plain numbers make no strings. */
export class CellScanner extends Scanner {
  /** The cells of the last row. One that is no plain number is NaN, and `numberAt` may yet make sense of it. */
  readonly values = new Float64Array(MOST_COLUMNS);
  cellCount = 0;
  rowStart = 0;
  protected readonly starts = new Uint32Array(MOST_COLUMNS);
  private readonly delimiter: number;
  private readonly decimalMark: number;

  constructor(bytes: Uint8Array, { delimiter, decimalMark }: Dialect, at = 0) {
    super(bytes, at);
    this.delimiter = delimiter.charCodeAt(0);
    this.decimalMark = decimalMark.charCodeAt(0);
  }

  /** Reads the next row, and moves to the line after it. For speed, the digit loop of `Scanner.numbers` is repeated here. */
  readRow(): void {
    const { bytes, values, starts, delimiter, decimalMark } = this;
    let { at } = this;
    let count = 0;
    this.rowStart = at;
    while (count < MOST_COLUMNS) {
      let byte = bytes[at];
      if (!(byte > SPACE)) {
        while (byte === SPACE || (byte === TAB && delimiter !== TAB)) byte = bytes[++at];
        if (delimiter === SPACE && isLineEnd(byte)) break;
      }
      const start = at;
      const isQuoted = byte === QUOTE;
      if (isQuoted) byte = bytes[++at];
      const isNegative = byte === MINUS;
      if (isNegative || byte === PLUS) byte = bytes[++at];
      const firstDigit = at;
      let digits = 0;
      let power = 0;
      for (; byte >= ZERO && byte <= NINE; byte = bytes[++at]) digits = digits * 10 + (byte - ZERO);
      let digitCount = at - firstDigit;
      if (byte === decimalMark) {
        const mark = at;
        for (byte = bytes[++at]; byte >= ZERO && byte <= NINE; byte = bytes[++at]) digits = digits * 10 + (byte - ZERO);
        power = mark + 1 - at;
        digitCount -= power;
      }
      let isWhole = !isQuoted && (byte === delimiter || byte === LINE_FEED);
      if (!isWhole) {
        this.at = at;
        power += this.exponent();
        isWhole = (!isQuoted || bytes[this.at++] === QUOTE) && this.endsCell(bytes[this.at]);
        at = isWhole ? this.at : this.endOfCell(start);
        byte = bytes[at];
      }
      const isPlain = isWhole && digitCount > 0 && digitCount <= MAX_EXACT_POWER;
      const size = isPlain ? timesPowerOfTen(digits, power) : NaN;
      values[count] = isNegative ? -size : size;
      starts[count++] = start;
      if (byte !== delimiter && isLineEnd(byte)) break;
      at++;
    }
    this.cellCount = count;
    this.at = at;
    if (bytes[at] === LINE_FEED) this.at++;
    else this.nextLine();
  }

  /** A cell of the last row, without its quotes and the spaces around it. */
  textAt(column: number): string {
    if (column >= this.cellCount) return '';
    const start = this.starts[column];
    const text = decodeName(this.bytes.subarray(start, Math.min(this.endOfCell(start), start + LONGEST_CELL)));
    return text
      .trim()
      .replace(/^"(.*)"$/, '$1')
      .trim();
  }

  texts(): string[] {
    return Array.from({ length: this.cellCount }, (_, column) => this.textAt(column));
  }

  /** A cell of the last row as a number, or NaN. */
  numberAt(column: number): number {
    if (column >= this.cellCount) return NaN;
    const value = this.values[column];
    return Number.isNaN(value) ? this.unusualNumberAt(column) : value;
  }

  /** Whether a cell of the last row starts as a number does, which is quicker to tell than whether it is one. */
  startsNumberAt(column: number): boolean {
    const byte = this.bytes[this.starts[column]];
    return !Number.isNaN(this.values[column]) || ((isDigit(byte) || byte === MINUS) && isNumber(this.textAt(column)));
  }

  /** Whether the last row starts with `#` or `//`. A spreadsheet's error value, such as `#N/A`, is no comment. */
  isComment(): boolean {
    const { bytes } = this;
    const start = this.starts[0];
    return bytes[start] === HASH ? !isMissing(this.textAt(0)) : bytes[start] === SLASH && bytes[start + 1] === SLASH;
  }

  private unusualNumberAt(column: number): number {
    const cell = normalized(this.textAt(column));
    const isPlain = NUMBER.test(cell) && cell.includes(String.fromCharCode(this.decimalMark));
    if (!isPlain && mayBeGrouped(cell)) {
      throw this.error(`${cell} seems to have a thousands separator: save it without one`, this.rowStart);
    }
    return NUMBER.test(cell) ? Number(cell.replace(',', '.')) : NaN;
  }

  private endsCell(byte: number): boolean {
    return byte === this.delimiter || isLineEnd(byte) || (byte === TAB && this.delimiter === SPACE);
  }

  private endOfCell(start: number): number {
    let at = this.bytes[start] === QUOTE ? this.closingQuote(start) : start;
    while (!this.endsCell(this.bytes[at])) at++;
    return at;
  }

  /** The offset of the quote that ends the cell at `start`, or `start` if there is none. */
  private closingQuote(start: number): number {
    const { bytes } = this;
    const end = Math.min(bytes.length, start + LONGEST_CELL);
    for (let at = start + 1; at < end; at++) {
      if (bytes[at] !== QUOTE || bytes[++at] === QUOTE) continue;
      return bytes[at] === SPACE || this.endsCell(bytes[at]) ? at - 1 : start;
    }
    return start;
  }
}
