// The colors of a cloud that has none of its own.
import type { Rgb } from '../../image/color.ts';
import { mix } from '../../math/scalar.ts';
import { vectorAt } from '../../math/vector.ts';

/** Fewer points are markers, and not a cloud. */
export const SMALLEST_CLOUD = 32;

/** From low to high. None is so dark or so light that a background could swallow it. */
const STOPS: readonly Rgb[] = [
  [0.1, 0.16, 0.75],
  [0.03, 0.48, 0.68],
  [0.14, 0.66, 0.2],
  [0.85, 0.66, 0.05],
  [0.9, 0.2, 0.07],
];
export const HEIGHT_STEPS = 128;

let colors: readonly Rgb[] | undefined;

export function heightColors(): readonly Rgb[] {
  colors ??= Array.from({ length: HEIGHT_STEPS }, (_, step) => {
    const place = (step / HEIGHT_STEPS) * (STOPS.length - 1);
    const [below, above] = STOPS.slice(Math.floor(place));
    return vectorAt(below.map((value, k) => mix(value, above[k], place % 1)));
  });
  return colors;
}
