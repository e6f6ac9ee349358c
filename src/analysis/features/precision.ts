// How far a file's corners may lie from where their designer put them. Text files round far more coarsely than float32.
import { cached } from '../../base/cached.ts';
import type { Mesh } from '../../geometry/mesh.ts';
import { boundsOfPoints, diagonalOf } from '../../math/bounds.ts';
import { FLOAT32_STEP } from '../topology/survey.ts';

const SAMPLES = 300;
/** Coordinates that are rounder than this share of the mesh's size were chosen so, and not rounded. */
const COARSEST = 5e-4;
const FEWEST_DECIMALS = 2;
/** What `%g` prints, as OpenSCAD and C++ streams do. */
const SIGNIFICANT_DIGITS = 6;

/** In the mesh's own units. */
export const precisionOf = cached(({ positions, origin }: Mesh): number => {
  const bounds = boundsOfPoints(positions);
  const reach = Math.max(...[...bounds.min, ...bounds.max].map(Math.abs));
  const coarsest = COARSEST * diagonalOf(bounds);
  // At survey coordinates float32 is so coarse that allowing for it would make curves flat. Corners then count as meant.
  const stored = FLOAT32_STEP * (FLOAT32_STEP * reach > coarsest ? diagonalOf(bounds) / 2 : reach);
  const count = Math.min(SAMPLES, positions.length);
  const samples = Array.from({ length: count }, (_, i) => {
    const at = Math.floor((i * positions.length) / count / 3) * 3 + (i % 3);
    return positions[at] + origin[at % 3];
  });
  const firstDigit = (value: number): number => 10 ** Math.floor(Math.log10(Math.abs(value) || 1));
  const lastDigit = (value: number): number => firstDigit(value) * 10 ** (1 - SIGNIFICANT_DIGITS);
  const areMultiples = (stepOf: (value: number) => number): boolean =>
    samples.every((value) => Math.abs(value - Math.round(value / stepOf(value)) * stepOf(value)) <= stored);

  // Most files were moved or turned after they were rounded, which hides the digits.
  const least = 8 * stored;
  for (let step = Math.min(firstDigit(coarsest), 10 ** -FEWEST_DECIMALS); step > least && step <= coarsest; step /= 10)
    if (areMultiples(() => step)) return step;
  const printed = Math.max(...samples.map((value) => (value === 0 ? 0 : lastDigit(value))));
  return printed <= coarsest && areMultiples(lastDigit) ? Math.max(least, printed) : least;
});
