import { clamp } from '../math/scalar.ts';

/** What is left of the brightness at the far side of the model. */
const FLOOR = 0.12;

/**
 * Brightness at a z in view space. It fades linearly through the model's bounding sphere, which no turn changes.
 * Unless `isPlain`, it is linear to the eye instead, which tells the depths of the near half apart much better.
 */
export function depthCue(z: number, isPlain: boolean): number {
  const nearness = clamp((z + 1) / 2, 0, 1);
  return FLOOR + (1 - FLOOR) * (isPlain ? nearness : nearness * nearness * (3 - 2 * nearness) * nearness);
}
