// The order of a sequence's files, whose names may hold steps or times.
import { compareKeys, naturalKey } from './list.ts';

const DECIMAL = /(?<!\d\.?)(\d+)\.(\d+)(?!\.?\d)/g;
const NUMBER = /(\d+)(?:\.(\d+))?(?:e([+-]\d+))?/gi;

/** In `t0.25` and `t0.5` the digits after the point are a fraction. In `run2.9` and `run2.10` they are a count. */
function hasCountAfterPoint(paths: readonly string[]): boolean {
  const fractions = paths.map((path) => [...path.matchAll(DECIMAL)].at(-1)?.[2] ?? '').filter(Boolean);
  return (
    fractions.some((digits) => /^[1-9]\d*0$/.test(digits)) && new Set(fractions.map(({ length }) => length)).size > 1
  );
}

/** Each number gets the same count of decimals. */
const withFixedPoint = (path: string): string =>
  path.replace(NUMBER, (text, whole, fraction = '', exponent) =>
    exponent ? Number(text).toFixed(20) : `${whole}.${fraction.padEnd(20, '0')}`,
  );

/** By the numbers in their names, whatever order a shell gave them in. Each file comes once. */
export function inFrameOrder(given: readonly string[]): string[] {
  // A parallel VTK file is the frame, and the serial ones around it are its pieces.
  const isParallel = given.some((path) => /\.pvt[upsri]$/i.test(path));
  const paths = given.filter((path) => !(isParallel && /\.vt[upsri]$/i.test(path)));
  const isCounted = hasCountAfterPoint(paths);
  return [...new Set(paths)]
    .map((path) => ({ path, key: naturalKey(isCounted ? path : withFixedPoint(path)) }))
    .sort(compareKeys)
    .map(({ path }) => path);
}
