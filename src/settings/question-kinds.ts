import { vectorAt } from '../math/vector.ts';
import type { Measurement, Questions } from './inspection.ts';
import { by, byRatio, number, optional, parseNumbers, type ValueKind } from './kinds.ts';

const LENGTH = number('T', 0, 1e70, byRatio(10));

export const DIFF_TOLERANCE = optional({ ...LENGTH, expected: 'a length of 0 or more', dials: [] }, 'default', 0);
export const MIN_WALL = optional({ ...LENGTH, expected: 'a length of 0 or more' }, 'off', 1);
export const MAX_OVERHANG = optional(number('DEG', 0, 90, by(5)), 'off', 45);

export const BED: ValueKind<Questions['bed']> = {
  placeholder: 'WxDxH',
  expected: 'a width, depth and height above 0, such as 250x210x220',
  parse(text) {
    const sides = parseNumbers(text.replace(/[x×]/gi, ','), 3);
    return sides?.every((side) => side > 0) ? vectorAt(sides) : null;
  },
  format: (sides) => sides?.join('x') ?? 'off',
  dials: [],
};

export const MEASUREMENT: ValueKind<Measurement> = {
  placeholder: 'X,Y,Z[:X,Y,Z]',
  expected: 'a position or two, such as 15,8,4 or 15,8,4:45,8,4',
  parse(text) {
    const positions = text.split(':').map((each) => parseNumbers(each, 3));
    return positions.length <= 2 && positions.every((each) => each !== null)
      ? positions.map((each) => vectorAt(each))
      : null;
  },
  format: (positions) => positions.map((each) => each.join(',')).join(':'),
  dials: [],
};
