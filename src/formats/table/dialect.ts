import { latin1 } from '../text/encoding.ts';
import { CellScanner, type Dialect, isHashLabel, isMissing, isNumber, mayBeGrouped } from './cells.ts';

/** In the order in which they win a tie. A comma comes late, as it may be a decimal mark. */
export const DELIMITERS = ['\t', ';', '|', ',', ' '];
const MOST_TITLE_LINES = 100;
const SAMPLED_ROWS = 30;
const SAMPLED_BYTES = 1 << 18;

export interface TableLine {
  readonly cells: readonly string[];
  /** Offsets in the text. */
  readonly start: number;
  readonly end: number;
  readonly isComment: boolean;
  /** Whether it holds three numbers, or gaps in the place of some. */
  readonly isRow: boolean;
}

/** What a column mostly holds in the first rows. */
export type ColumnType = 'whole' | 'fraction' | 'text' | 'empty';

/** The first lines of a text that are not empty, split in the way that suits them best. */
export interface Opening {
  readonly dialect: Dialect;
  readonly lines: readonly TableLine[];
  /** For each cell of a usual row. */
  readonly kinds: readonly ColumnType[];
}

export function openingOf(text: Uint8Array): Opening {
  const spaced = firstLines(text, ' ');
  const opening = latin1(text.subarray(spaced[0]?.start ?? 0, (spaced.at(-1)?.end ?? 0) + 1).subarray(-SAMPLED_BYTES));
  const delimiters = DELIMITERS.filter((delimiter) => delimiter === ' ' || opening.includes(delimiter));
  const splits = delimiters.map((delimiter) => (delimiter === ' ' ? spaced : firstLines(text, delimiter)));
  const scores = splits.map((lines, i) => countEvenRows(lines, delimiters[i]));
  const best = scores.indexOf(Math.max(...scores));
  const [delimiter, lines] = [delimiters[best], splits[best]];
  const decimalMark = delimiter === ',' ? '.' : decimalMarkOf(lines);
  return { dialect: { delimiter, decimalMark }, lines, kinds: kindsOf(lines.filter(({ isRow }) => isRow)) };
}

function kindsOf(allRows: readonly TableLine[]): ColumnType[] {
  // The other rows tell whether `#1` is a label, or a number behind a comment's mark.
  const sureRows = allRows.filter(({ cells }) => !isHashLabel(cells[0]));
  const rows = sureRows.length > 0 ? sureRows : allRows;
  const width = commonest(rows.map(({ cells }) => cells.length));
  const usual = rows.filter(({ cells }) => cells.length === width);
  return Array.from({ length: width }, (_, column) => {
    const cells = usual.map((row) => row.cells[column]).filter(Boolean);
    const numbers = cells.filter(isNumber);
    const texts = cells.filter((cell) => !isNumber(cell) && !isMissing(cell));
    if (cells.length === 0) return 'empty';
    return texts.length > numbers.length ? 'text' : numbers.some((cell) => /[.,]/.test(cell)) ? 'fraction' : 'whole';
  });
}

/** The most common value. In a tie the later one wins, as it is less likely to come from a title. */
function commonest(values: readonly number[]): number {
  const counts = values.map((value) => values.filter((other) => other === value).length);
  return values[counts.lastIndexOf(Math.max(...counts))];
}

function firstLines(text: Uint8Array, delimiter: string): TableLine[] {
  const scanner = new CellScanner(text, { delimiter, decimalMark: '.' });
  const lines: TableLine[] = [];
  let [rows, others, bytes] = [0, 0, 0];
  while (scanner.at < text.length && rows < SAMPLED_ROWS && others <= MOST_TITLE_LINES && bytes < SAMPLED_BYTES) {
    scanner.readRow();
    if (scanner.cellCount === 0) continue;
    const isComment = scanner.isComment() && !(isHashLabel(scanner.textAt(0)) && holdsPoint(scanner.texts()));
    // Only the last comments above the rows can be a header.
    if (isComment && (rows > 0 || lines.at(-MOST_TITLE_LINES)?.isComment)) {
      if (rows > 0) continue;
      lines.splice(-MOST_TITLE_LINES, 1);
    }
    const cells = scanner.texts();
    if (!cells.some(Boolean)) continue;
    const isRow = !isComment && holdsPoint(cells);
    lines.push({ cells, start: scanner.rowStart, end: scanner.at, isComment, isRow });
    if (isRow) rows++;
    else if (!isComment) others++;
    if (!isComment) bytes += scanner.at - scanner.rowStart;
  }
  return lines;
}

function holdsPoint(cells: readonly string[]): boolean {
  const numbers = cells.filter(isNumber).length;
  if (numbers >= 3) return true;
  const gaps = cells.filter(isMissing).length;
  return numbers === 2 ? gaps > 0 : cells.filter((cell) => /^[-+]?nan/i.test(cell)).length >= 3;
}

/** The right delimiter gives many rows, and most of them of one length. */
function countEvenRows(lines: readonly TableLine[], delimiter: string): number {
  const hidesPoint = (cell: string): boolean => delimiter === '\t' && /^([-+.,\de]+ +){2}[-+.,\de]+$/.test(cell);
  const rows = lines.filter(({ cells, isRow }) => isRow && !cells.some(hidesPoint));
  const widths = rows.map(({ cells }) => cells.length);
  const width = commonest(widths);
  return rows.length + widths.filter((other) => other === width).length;
}

/** A number such as `1,500` or `1.500` counts only if no other says which mark is meant. */
function decimalMarkOf(lines: readonly TableLine[]): Dialect['decimalMark'] {
  const numbers = lines.flatMap(({ cells, isRow }) => (isRow ? cells.filter(isNumber) : []));
  for (const cells of [numbers.filter((cell) => !mayBeGrouped(cell)), numbers]) {
    const [commas, points] = [/,\d+(e.*)?$/i, /\.\d+(e.*)?$/i].map((mark) => cells.filter((cell) => mark.test(cell)));
    if (commas.length !== points.length) return commas.length > points.length ? ',' : '.';
  }
  return '.';
}
