import {
  interpolateCividis,
  interpolateGreys,
  interpolatePlasma,
  interpolateRdBu,
  interpolateTurbo,
  interpolateViridis,
} from 'd3-scale-chromatic';
import { cached } from '../base/cached.ts';
import { BLACK, type Rgb } from './color.ts';
import { parseColor } from './css-color.ts';

type Interpolator = (share: number) => string;

const INTERPOLATORS = {
  viridis: interpolateViridis,
  cividis: interpolateCividis,
  plasma: interpolatePlasma,
  turbo: interpolateTurbo,
  'blue-red': (share) => interpolateRdBu(1 - share),
  // Black and white would melt into a background.
  gray: (share) => interpolateGreys(0.85 - 0.7 * share),
} satisfies Record<string, Interpolator>;

const TABLE_LENGTH = 256;

const tableOf = cached((interpolate: Interpolator): readonly Rgb[] =>
  Array.from({ length: TABLE_LENGTH }, (_, i) => parseColor(interpolate((i + 0.5) / TABLE_LENGTH)) ?? BLACK),
);

/** A color map's colors, from low to high. */
export const colormapColors = (name: keyof typeof INTERPOLATORS): readonly Rgb[] => tableOf(INTERPOLATORS[name]);
