import { luminance, type Rgb } from '../../image/color.ts';
import { clamp, mix } from '../../math/scalar.ts';
import { scale } from '../../math/vector.ts';
import type { Frame } from '../frame.ts';

/** The luminances at which a thin line can be read. */
const LEGIBLE: Record<Frame['backdrop'], [least: number, most: number]> = {
  dark: [0.18, 1],
  light: [0, 0.06],
  unknown: [0.15, 0.42],
};

/** The same hue, lightened or darkened as far as it takes to show on the backdrop. */
export function legible(color: Rgb, { backdrop }: Frame): Rgb {
  const own = luminance(...color);
  const wanted = clamp(own, ...LEGIBLE[backdrop]);
  if (wanted <= own) return wanted === own ? color : scale(color, wanted / own);
  const whiteness = (wanted - own) / (1 - own);
  return [mix(color[0], 1, whiteness), mix(color[1], 1, whiteness), mix(color[2], 1, whiteness)];
}
