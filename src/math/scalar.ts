export const clamp = (value: number, low: number, high: number): number =>
  value < low ? low : value > high ? high : value;

// Min and max of integers without a branch. `Math.min` and `Math.max` branch, which is slow if unpredictable.
export const lesser = (one: number, other: number): number => (other + ((one - other) & ((one - other) >> 31))) | 0;
export const greater = (one: number, other: number): number => (one - ((one - other) & ((one - other) >> 31))) | 0;

export const mix = (from: number, to: number, amount: number): number => from + (to - from) * amount;

/** Rises from 0 at `low` to 1 at `high`, level at both ends. */
export function smoothstep(low: number, high: number, value: number): number {
  const t = clamp((value - low) / (high - low), 0, 1);
  return t * t * (3 - 2 * t);
}

export const toRadians = (degrees: number): number => (degrees * Math.PI) / 180;

export const toDegrees = (radians: number): number => (radians * 180) / Math.PI;

/** The largest of 1, 2 and 5 times a power of ten that is at most `limit`. */
export function roundStep(limit: number): number {
  const [digits, exponent] = limit.toExponential(9).split('e').map(Number);
  return Number(`${digits >= 5 ? 5 : digits >= 2 ? 2 : 1}e${exponent}`);
}

/** The golden ratio's fraction. Its multiples spread evenly, and never line up with the rows of a grid. */
const GOLDEN_STEP = (Math.sqrt(5) - 1) / 2;

/** The index of sample `i` of a long list, when one is taken from somewhere in each `stride` items. */
export const sampleIndex = (i: number, stride: number): number =>
  Math.floor(stride * i + (stride - 1) * ((i * GOLDEN_STEP) % 1));
