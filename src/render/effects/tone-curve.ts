import { fragments } from '../shading/fragments.ts';

/** Up to here light is left as it is, so that a model's own colors come through. */
const KNEE = 0.55;

/**
 * Bends bright light smoothly toward white, where the screen would cut it off, so white models keep their shading.
 * It comes before the samples are averaged, or one glaring sample would outweigh the rest of its pixel.
 */
export function applyToneCurve(): void {
  const { count, color } = fragments;
  for (let at = 0; at < count * 3; at++) {
    // The excess over the knee, or 0, with no branch.
    const excess = (color[at] - KNEE + Math.abs(color[at] - KNEE)) / 2;
    color[at] -= (excess * excess) / (excess + (1 - KNEE));
  }
}
