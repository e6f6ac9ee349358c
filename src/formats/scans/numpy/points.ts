// An array says nothing of what its columns mean, so that is told as for a table without a header.
import { InputError } from '../../../base/errors.ts';
import type { Steps } from '../../../base/steps.ts';
import { doubtAboutX, MOST_HEADERLESS_COLUMNS, triplesAmong } from '../../table/unnamed.ts';
import { type BinaryColumn, exactValuesOf, interleaved, sliceOfColumn } from '../columns.ts';

export const isWideAsPoints = ({ width }: BinaryColumn): boolean => width >= 3 && width <= MOST_HEADERLESS_COLUMNS;

/** An array of 3 x N as N x 3, and any other as it is. */
export function withPointsInRows(array: BinaryColumn): BinaryColumn {
  const { rows, width, rowStep, itemStep } = array;
  if (rows !== 3 || width <= MOST_HEADERLESS_COLUMNS) return array;
  return { ...array, rows: width, width: rows, rowStep: itemStep, itemStep: rowStep };
}

/** The position, and then the other columns, each under a name that says what it is. */
export function* splitPoints(array: BinaryColumn, isNamed: boolean): Steps<BinaryColumn[]> {
  const { rows, width } = array;
  const doubt = (cause: string): InputError => new InputError(`an array of ${rows} x ${width} ${cause}`);
  if (width < 3) throw doubt('holds no points, which need x, y and z in each row');
  if (!isWideAsPoints(array))
    throw doubt('may be a picture or a grid of heights: if it is points, save just x, y and z, as N x 3');
  if (width === 3) return [array];

  const position = sliceOfColumn(array, 0, 3);
  const positions = yield* interleaved(Float64Array, [position]);
  const others = { values: yield* exactValuesOf([sliceOfColumn(array, 3, width - 3)]), width: width - 3 };
  const { normal, color } = triplesAmong(others, positions);
  const tripleCount = [normal, color].filter((start) => start !== undefined).length;
  if (!isNamed && normal !== 0) {
    if (rows === 3 && tripleCount === 0) throw doubt('may have a point in each row or in each column');
    if (rows === 4 && width === 4 && [...positions.subarray(9), others.values[3]].join() === '0,0,0,1')
      throw doubt('that ends in 0 0 0 1 is a transform, not points');
    const cause = doubtAboutX(positions, others, others.width === 3 * tripleCount);
    if (cause) throw doubt(`has a first column that ${cause}: if it is x, save it with savez(FILE, points=array)`);
  }
  const columns = [position];
  for (let at = 0; at < others.width; ) {
    const triple = at === normal ? 'normals' : at === color ? 'colors' : undefined;
    columns.push({ ...sliceOfColumn(array, 3 + at, triple ? 3 : 1), name: triple ?? `column_${3 + at}` });
    at += triple ? 3 : 1;
  }
  return columns;
}
