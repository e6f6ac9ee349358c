import { by, numbers, oneOf, type ValueKind } from './kinds.ts';

export const COLORMAP_NAMES = ['viridis', 'cividis', 'plasma', 'turbo', 'blue-red', 'gray'] as const;
export const COLORMAP = oneOf('NAME', COLORMAP_NAMES);

/** The ends of a scale for values from `low` to `high`. The pale middle of a diverging map stands for 0. */
export function rangeOnMap(
  low: number,
  high: number,
  colormap?: (typeof COLORMAP_NAMES)[number],
): [low: number, high: number] {
  const reach = Math.max(-low, high);
  return colormap === 'blue-red' && low < 0 && high > 0 ? [-reach, reach] : [low, high];
}

/** The fields that are computed from the faces, in the default pose. */
export const SHAPE_FIELDS = ['thickness', 'overhang'];
export const COMPUTED_FIELDS = [...SHAPE_FIELDS, 'x', 'y', 'z'];

/** The coordinate along the up axis, in the colors of a cloud. */
export const HEIGHT_FIELD = 'height';
/** Turns off the coloring that a model would get by itself. */
export const NO_FIELD = 'none';

export const FIELD: ValueKind<string | undefined> = {
  placeholder: 'FIELD',
  expected: 'the name of a field',
  parse: (text) => text.trim() || null,
  format: (name) => name ?? NO_FIELD,
  dials: [],
};

const ENDS = numbers<readonly [low: number, high: number]>(['lo', 'hi'], by(1));

export const RANGE: typeof ENDS = {
  ...ENDS,
  expected: 'two different numbers, LO,HI',
  parse(text) {
    const ends = ENDS.parse(text);
    return ends && ends[0] !== ends[1] ? ends : null;
  },
  dials: [],
};
