import { InputError } from '../../base/errors.ts';
import { type Dialect, isMissing, isNumber } from './cells.ts';
import { type ColumnType, type Opening, openingOf, type TableLine } from './dialect.ts';
import { headerOf, namesOf, type TableHeader } from './header.ts';
import { columnsNamed, type NamedColumns, noCoordinatesAmong, unitOfHeading } from './headings.ts';
import { MOST_HEADERLESS_COLUMNS } from './unnamed.ts';
import { unwrapped } from './unwrap.ts';

/** Where the rows of a table start, and what their columns hold. */
export interface TableLayout extends NamedColumns {
  readonly dialect: Dialect;
  readonly start: number;
  /** The cells of the header's line, as the rows are split. Without them, `position` is an assumption. */
  readonly header?: readonly string[];
  /** Of x, y and z. */
  readonly units: readonly (string | undefined)[];
  /** For each cell of a usual row, whether it holds text. */
  readonly isText: readonly boolean[];
  /** The columns of numbers right after z that have no name. */
  readonly unnamed: readonly number[];
  /** The other columns that have a name and hold no text. */
  readonly fields: readonly { readonly name: string; readonly column: number }[];
  /** The number of points, if a line above them gives it, as in Leica's PTS. */
  readonly promised?: number;
  readonly notes: readonly string[];
}

/** Enough for an intensity, a color, an alpha and a normal. */
const MOST_UNNAMED = 8;
const ELEMENT = /^[A-Z][a-z]?$/;
/** What pandas, R, MATLAB and spreadsheets call columns that were given no names. */
const PLACEHOLDER = /^((v|x|var|col|column|field)[ _]?\d+|\d+)$/i;
const BRACKETED_NUMBER = /^[[({<]+ *[-+]?[\d.][-+\d.e]*,?$/i;
const INDEX_NAME = /^(unnamed: 0)?$/i;

/** Whether the start of a text has a header with coordinates or, after a title, mostly rows of numbers. */
export function looksLikeTable(head: string): boolean {
  // A fixed-width export may leave a NUL after a label, but binary data has them everywhere.
  if (head.split('\0').length > 2 + head.length / 100) return false;
  if (/^\s*([{<]|\[\s*[[{])/.test(head)) return false;
  const text = unwrapped(Buffer.from(head, 'latin1'));
  const lines = openingOf(text).lines.filter(({ isComment }) => !isComment);
  const first = lines.findIndex(({ isRow }) => isRow);
  if (first < 0) return lines.length > 0 && lines[0].end < 200 && namesOf(text, lines[0], ',').length > 0;
  const count = lines.filter(({ isRow }) => isRow).length;
  // Under a mere title, one row is too little to go by.
  const mayStandAlone = first === 0 || namesOf(text, lines[first - 1], ',').length > 0;
  return count >= Math.max(mayStandAlone ? 1 : 2, 0.5 * (lines.length - first));
}

export function tableLayoutOf(text: Uint8Array): TableLayout {
  const opening = openingOf(text);
  const { lines } = opening;
  const first = lines.findIndex(({ isRow }) => isRow);
  if (first < 0) {
    // A header may say what is lacking.
    const names = lines.length > 1 ? namesOf(text, lines[0], ',') : [];
    if (names.length > 0) columnsNamed(names);
    throw new InputError('no geometry: no line has the three numbers of a point');
  }
  const header = headerOf(text, opening);
  return header ? namedLayout(opening, header) : unnamedLayout(opening, isMolecule(lines) ? 2 : first);
}

/** Molecular XYZ has a count, a line of anything, and then the atoms. */
function isMolecule(lines: readonly TableLine[]): boolean {
  const isAtom = (line?: TableLine): boolean => line?.isRow === true && ELEMENT.test(line.cells[0]);
  return promisedBy(lines.slice(0, 1)) !== undefined && !isAtom(lines[1]) && isAtom(lines[2]);
}

function namedLayout({ dialect, lines, kinds }: Opening, { line: at, names }: TableHeader): TableLayout {
  const columns = columnsNamed(names);
  const next = lines[at + 1];
  const hasUnitsRow = next && isUnitsRow(next, kinds.length, columns.position);
  const isText = kinds.map((kind) => kind === 'text');
  // A header such as `x y z` may stand over rows that go on with a color or a normal.
  const hasOnlyPosition = !columns.color && !columns.normal && names.length === Math.max(...columns.position) + 1;
  const taken = new Set([...columns.position, ...(columns.color ?? []), ...(columns.normal ?? [])]);
  // R calls its index `X`.
  const isField = (name: string, column: number): boolean =>
    !taken.has(column) && !isText[column] && !INDEX_NAME.test(name) && name !== 'X';
  return {
    ...columns,
    fields: names.flatMap((name, column) => (isField(name, column) ? { name, column } : [])),
    dialect,
    start: lines[hasUnitsRow ? at + 1 : at].end,
    header: lines[at].cells,
    units: columns.position.map(
      (column) => unitOfHeading(names[column]) ?? unitOfHeading((hasUnitsRow && next.cells[column]) || ''),
    ),
    isText: [...isText, ...(dialect.delimiter === ' ' ? [] : names.slice(kinds.length).map(() => true))],
    unnamed: hasOnlyPosition ? numbersFrom(kinds, names.length).slice(0, MOST_UNNAMED) : [],
    promised: promisedBy(lines.slice(0, at)),
    notes: [],
  };
}

function isUnitsRow({ cells }: TableLine, width: number, position: readonly number[]): boolean {
  const mayBeUnit = (cell = '-'): boolean => /^-+$/.test(cell) || !isMissing(cell);
  return (
    cells.length >= Math.max(3, width - 1) && !cells.some(isNumber) && position.every((at) => mayBeUnit(cells[at]))
  );
}

function unnamedLayout({ dialect, lines, kinds }: Opening, first: number): TableLayout {
  const titles = lines.slice(0, isMolecule(lines) ? 1 : first).filter(({ isComment }) => !isComment);
  const isNumbered = dialect.delimiter !== ' ' && numbersColumns(lines[first].cells, lines[first + 1]);
  const above = isNumbered ? lines[first] : titles.at(-1);
  const indexColumns = above ? indexColumnsOf(above.cells, kinds, dialect) : 0;
  const start = kinds.findIndex((_, column) => column >= indexColumns && numbersFrom(kinds, column).length >= 3);
  const columns = start >= 0 && numbersFrom(kinds, start);
  // Only tabs leave columns empty to line others up.
  if (!columns || (columns[2] - columns[0] > 2 && dialect.delimiter !== '\t')) {
    throw new InputError('no three columns of numbers stand side by side: add a header with x, y and z');
  }
  // In `(1, 2, 3, 4)`, the cell `(1` would pass for a label, and 2 for x.
  if (lines.some(({ cells, isRow }) => isRow && BRACKETED_NUMBER.test(cells[start - 1] ?? ''))) {
    throw new InputError('the rows stand in brackets: save the numbers without them');
  }
  if (columns.length > MOST_HEADERLESS_COLUMNS) {
    throw new InputError(
      `rows of ${columns.length} numbers may not be points: if they are, add a header with x, y and z`,
    );
  }
  // A header of `0,1,2` could also be a point. One of `,0,1,2` could not.
  const mayBePoint = isNumbered && lines[first].cells[0] !== '';
  // A line of numbers is no title. It is read as a row, and so is counted if it does not fit.
  const isNumeric = (cells: readonly string[]): boolean =>
    cells.filter((cell) => isNumber(cell) || (cell !== '' && isMissing(cell))).length > Math.max(1, cells.length / 2);
  const numericTitle = titles.find(({ cells }) => isNumeric(cells));
  return {
    dialect,
    start: isNumbered ? lines[first].end : (numericTitle ?? lines[first]).start,
    position: columns.slice(0, 3),
    units: [],
    fields: [],
    isText: kinds.map((kind) => kind === 'text'),
    unnamed: columns.slice(3, 3 + MOST_UNNAMED),
    promised: promisedBy(titles),
    notes: mayBePoint ? ['took the first row, which counts from 0, for the numbers of the columns'] : [],
  };
}

/** Whether a row is the header that pandas gives an array: 0, 1, 2 and so on. */
function numbersColumns(cells: readonly string[], next: TableLine | undefined): boolean {
  const hasIndex = cells[0] === '';
  const counts = cells.slice(hasIndex ? 1 : 0).every((cell, column) => cell === String(column));
  return counts && next !== undefined && (hasIndex || next.cells.slice(0, 3).every((cell) => cell.includes('.')));
}

/** How many columns the line above the rows marks as an index. Throws if it is a header that names something else. */
function indexColumnsOf(cells: readonly string[], kinds: readonly ColumnType[], { delimiter }: Dialect): number {
  const names = cells.filter((cell) => !INDEX_NAME.test(cell));
  const width = kinds.filter((kind) => kind !== 'empty').length;
  if (names.length < 3 || names.length < width - 1 || names.length > kinds.length) return 0;
  if (names.every((name) => PLACEHOLDER.test(name))) return width - names.length;
  // Among spaces, a title may have as many words as there are columns. With three columns, it makes no difference.
  const isTitle =
    names.some(isNumber) || names.every(isMissing) || (delimiter === ' ' && (width === 3 || names.length < width));
  if (!isTitle) throw noCoordinatesAmong(names);
  return 0;
}

/** The columns of numbers that stand side by side from `first` on. Empty ones do not count. */
function numbersFrom(kinds: readonly ColumnType[], first: number): number[] {
  const end = kinds.indexOf('text', first);
  return [...kinds.keys()].slice(first, end < 0 ? undefined : end).filter((column) => kinds[column] !== 'empty');
}

function promisedBy(titles: readonly TableLine[]): number | undefined {
  const count = titles.find(({ cells }) => cells.length === 1 && /^\d+$/.test(cells[0]));
  return count && Number(count.cells[0]);
}
