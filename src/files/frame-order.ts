// The order of a sequence's files, whose names may hold steps or times.
import { getOrCreate } from '../base/cached.ts';
import { compareKeys, naturalKey } from './list.ts';

/** A version of three parts or more, which are all counts; or else a number. */
const NUMBER = /\d+(?:\.\d+){2,}|(\d+)(?:\.(\d+))?(?:e([+-]\d+))?/gi;

/** The same for the numbers that have one meaning in all the paths. */
const placeOf = (path: string, at: number): string => path.slice(0, at).replace(NUMBER, '0');

/** In `t0.25` and `t0.5` the digits after the point are a fraction. In `run2.9` and `run2.10` they are a count. */
const areCounts = (fractions: readonly string[]): boolean =>
  fractions.some((digits) => /^[1-9]\d*0$/.test(digits)) && new Set(fractions.map(({ length }) => length)).size > 1;

function placesOfCounts(paths: readonly string[]): Set<string> {
  const fractions = new Map<string, string[]>();
  for (const path of paths) {
    for (const { 2: fraction, 3: exponent, index } of path.matchAll(NUMBER))
      if (fraction && !exponent) getOrCreate(fractions, placeOf(path, index), () => []).push(fraction);
  }
  return new Set([...fractions].flatMap(([place, digits]) => (areCounts(digits) ? place : [])));
}

/** Each number that is no count gets the same count of decimals. */
const withFixedPoint = (path: string, counted: ReadonlySet<string>): string =>
  path.replace(NUMBER, (text, whole, fraction = '', exponent, at) => {
    if (exponent) return Number(text).toFixed(20);
    return !whole || counted.has(placeOf(path, at)) ? text : `${whole}.${fraction.padEnd(20, '0')}`;
  });

/** By the numbers in their names, whatever order a shell gave them in. Each file comes once. */
export function inFrameOrder(given: readonly string[]): string[] {
  // A parallel VTK file is the frame, and the serial ones around it are its pieces.
  const isParallel = given.some((path) => /\.pvt[upsri]$/i.test(path));
  const paths = given.filter((path) => !(isParallel && /\.vt[upsri]$/i.test(path)));
  const counted = placesOfCounts(paths);
  return [...new Set(paths)]
    .map((path) => ({ path, key: naturalKey(withFixedPoint(path, counted)) }))
    .sort(compareKeys)
    .map(({ path }) => path);
}
