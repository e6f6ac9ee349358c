import { clamp, mix } from '../math/scalar.ts';
import { type Direction, roundTo } from '../settings/kinds.ts';
import { type Dial, PERIOD } from './lesson.ts';

const wrap = (value: number, length: number): number => value - Math.floor(value / length) * length;

export const keysOf = ({ keys }: Dial): readonly [down: string, up: string] =>
  typeof keys === 'string' ? [keys.toUpperCase(), keys] : keys;

/** A choice among `count` things, by number from 0. */
export const choice = (keys: string, label: string, count: number, start = 0): Dial => ({
  keys,
  label,
  range: [0, count - 1],
  step: 1,
  start,
  isWhole: true,
  wraps: true,
});

/** One whole turn, in degrees. */
export const fullTurn = (keys: string, label: string, start: number): Dial => ({
  keys,
  label,
  range: [0, 345],
  step: 15,
  start,
  plays: 'loop',
  wraps: true,
});

/** Where a dial that nobody has touched stands after some seconds. */
export function playedValue({ range: [least, most], step, start, plays, isWhole }: Dial, time: number): number {
  if (!plays || time === 0) return start;
  if (plays === 'loop') {
    const length = most - least + step;
    const value = wrap(start - least + (length * time) / PERIOD, length);
    return least + (isWhole ? Math.floor(value / step) * step : value);
  }
  const startAngle = Math.acos(1 - (2 * (start - least)) / (most - least));
  const value = mix(least, most, (1 - Math.cos(startAngle + (2 * Math.PI * time) / PERIOD)) / 2);
  return isWhole ? least + Math.round((value - least) / step) * step : value;
}

/** The next mark on the dial, so that keys reach round values from wherever it has played to. */
export function turnedValue({ range: [least, most], step, wraps }: Dial, value: number, direction: Direction): number {
  const marks = roundTo((value - least) / step, 6);
  const next = (direction > 0 ? Math.floor(marks) + 1 : Math.ceil(marks) - 1) * step;
  return roundTo(least + (wraps ? wrap(next, most - least + step) : clamp(next, 0, most - least)), 6);
}
