import { InputError } from '../../base/errors.ts';
import { CellScanner, isNumber } from './cells.ts';
import { DELIMITERS, type Opening, type TableLine } from './dialect.ts';
import { isKnownName, namesCoordinates } from './headings.ts';

export interface TableHeader {
  /** Its index among the opening lines. */
  readonly line: number;
  /** Each at the index of its column. */
  readonly names: readonly string[];
}

/** Details above a header may look like rows, as `Date,2024,1,15` does. */
const MOST_DETAIL_ROWS = 10;

/** The line that names the coordinates, if one does. Throws if its names cannot be matched with the columns. */
export function headerOf(text: Uint8Array, opening: Opening): TableHeader | undefined {
  const { lines, dialect, kinds } = opening;
  for (const line of headerCandidates(lines)) {
    const { isRow, isComment } = lines[line];
    const found = namesOf(text, lines[line], dialect.delimiter);
    const isFull = found.filter(isKnownName).length >= 3;
    if (found.length === 0 || (isRow && !isFull)) continue;
    const names = alignedNames(found, opening);
    // A comment or a title may speak of x, y and z without being a header.
    const isSentence = found.length > kinds.length && !isFull && (isComment || dialect.delimiter === ' ');
    if (isSentence || (isComment && !names)) continue;
    if (names) return { line, names };
    throw new InputError(
      `the header has ${found.length} names, but the rows have ${kinds.length} cells: give each column one name`,
    );
  }
  return undefined;
}

/** The lines that may be the header: the first row and those above it, nearest first, and then a few below it. */
function headerCandidates(lines: readonly TableLine[]): number[] {
  const first = lines.findIndex(({ isRow }) => isRow);
  const places = [...lines.keys()].slice(0, first + 1).reverse();
  for (let line = first + 1; line < Math.min(lines.length, first + MOST_DETAIL_ROWS); line++) {
    if (isNumber(lines[line - 1].cells[0])) break;
    if (!lines[line].isRow) places.push(line);
  }
  return places;
}

/** The names in a line, if they are those of coordinates. A header may have another delimiter than its rows. */
export function namesOf(text: Uint8Array, { start, end }: TableLine, rowDelimiter: string): string[] {
  const line = Buffer.from(text.subarray(start, end))
    .toString()
    .replace(/^ *(#+|\/\/|%) *((columns|fields|format) *[:=])?/i, '');
  for (const delimiter of [rowDelimiter, ...DELIMITERS]) {
    // Among spaces, a unit in brackets belongs to the name before it.
    const names = Buffer.from(delimiter === ' ' ? line.replace(/ +(?=[([])/g, '') : line);
    const scanner = new CellScanner(names, { delimiter, decimalMark: '.' });
    scanner.readRow();
    if (namesCoordinates(scanner.texts())) return scanner.texts();
  }
  return [];
}

/** The names, each at the index of its column, unless that is in doubt. */
function alignedNames(names: string[], opening: Opening): string[] | undefined {
  const { dialect, kinds } = opening;
  const isSpaced = dialect.delimiter === ' ';
  const lacking = kinds.findLastIndex((kind) => kind !== 'empty') + 1 - names.length;
  if (lacking < 0 && isSpaced) {
    const known = names.filter(isKnownName);
    return known.length === kinds.length ? known : withoutSpareWords(names, -lacking);
  }
  if (lacking <= 0) return names;

  // Runs of tabs line columns up.
  const words = names.filter(Boolean);
  if (dialect.delimiter === '\t' && words.length === kinds.filter((kind) => kind !== 'empty').length) {
    return kinds.map((kind) => (kind === 'empty' ? '' : (words.shift() ?? '')));
  }

  // The spare cells are the words of a label or a remark, R's row names, or values that were given no names.
  const x = Math.max(names.findIndex(isKnownName), 0);
  const shifted = [...Array(lacking).fill(''), ...names];
  const hasLabel = kinds.slice(0, Math.max(x, 1)).includes('text');
  const hasRemark = kinds[names.length - 1] === 'text' && !isKnownName(names[names.length - 1]);
  if (hasLabel && !hasRemark) return isSpaced || lacking === 1 ? shifted : undefined;
  if (kinds[x] === 'fraction') return names;
  if (lacking === 1 && hasRowNames(opening, x)) return shifted;
  const endsInText = kinds[names.length] === 'text' || (hasRemark && !hasLabel);
  return endsInText || (isSpaced && lacking > 1 && x === 0) ? names : undefined;
}

/** Whether the rows start with the numbers that R or pandas gives them, under a header that does not name those. */
function hasRowNames({ lines, kinds }: Opening, x: number): boolean {
  const firstCells = lines.filter(({ isRow }) => isRow).map(({ cells }) => Number(cells[0]));
  const countsRows =
    firstCells.length > 1 && firstCells[0] <= 1 && firstCells.every((value, row) => value === row + firstCells[0]);
  return countsRows || (kinds[0] === 'whole' && kinds[x + 1] === 'fraction' && kinds[x + 3] === 'fraction');
}

/** Among spaces, a name such as `Point ID` is two words. The spare words are dropped if it is clear which they are. */
function withoutSpareWords(names: string[], spare: number): string[] | undefined {
  // `k` for a known name and `?` for any other, so `Point ID x y z` is `??kkk`.
  const pattern = names.map((name) => (isKnownName(name) ? 'k' : '?')).join('');
  const runs = [...pattern.matchAll(/\?+/g)];
  const long = runs.filter(([run]) => run.length > spare);
  if (long.length === 1) return names.toSpliced(long[0].index, spare);
  if (pattern.startsWith('kkk')) return names.slice(0, pattern.includes('?') ? pattern.indexOf('?') : undefined);
  // A remark, or words before the names, may have no cells at all.
  const outer = runs.filter(
    ({ 0: run, index }) => run.length === spare && (index === 0 || index + spare === names.length),
  );
  return long.length === 0 && outer.length > 0 ? names.toSpliced(outer[outer.length - 1].index, spare) : undefined;
}
