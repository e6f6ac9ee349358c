import type { Frame } from '../frame.ts';
import { fragments } from '../shading/fragments.ts';

/** Up to here light is left as it is, so that a model's own colors come through. */
const KNEE = 0.62;
/** On a light background the curve stops short of white, or a white model would melt into it. */
const CEILING_ON_LIGHT = 0.8;

/**
 * Bends bright light smoothly toward white, where the screen would cut it off, so white models keep their shading.
 * It comes before the samples are averaged, or one glaring sample would outweigh the rest of its pixel.
 */
export function applyToneCurve({ backdrop }: Frame): void {
  const { count, color } = fragments;
  const headroom = (backdrop === 'light' ? CEILING_ON_LIGHT : 1) - KNEE;
  for (let i = 0; i < count; i++) {
    color.red[i] = compressed(color.red[i], headroom);
    color.green[i] = compressed(color.green[i], headroom);
    color.blue[i] = compressed(color.blue[i], headroom);
  }
}

function compressed(light: number, headroom: number): number {
  // The excess over the knee, or 0, with no branch.
  const excess = (light - KNEE + Math.abs(light - KNEE)) / 2;
  return light - (excess * excess) / (excess + headroom);
}
