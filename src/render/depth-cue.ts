import { clamp, mix, smoothstep } from '../math/scalar.ts';

/** What is left of the brightness at the far side of the model. */
const FLOOR = 0.1;

/**
 * Brightness at a z in view space. It fades linearly through the model's bounding sphere, which no turn changes.
 * Unless `isPlain` it has a tone curve, which spends more of the contrast on the near half, where the eye looks.
 */
export function depthCueAt(z: number, isPlain: boolean): number {
  const nearness = isPlain ? clamp((z + 1) / 2, 0, 1) : smoothstep(-0.8, 0.85, z);
  return mix(FLOOR, 1, isPlain ? nearness : nearness * nearness);
}
