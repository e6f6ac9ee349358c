import { mix, smoothstep } from '../math/scalar.ts';

/** How a list of numbers changes through a clip. Before the first key and after the last, it holds still. */
export interface Track {
  /** Seconds, ascending. */
  readonly times: ArrayLike<number>;
  /** The list at each time, one after another. */
  readonly values: ArrayLike<number>;
  /** `smooth` eases out of each key and into the next. */
  readonly interpolation: 'step' | 'linear' | 'smooth';
}

/** A list of numbers that clips may change. */
export interface Animated {
  /** The list wherever no track applies. */
  readonly value: readonly number[];
  /** By the index of the clip. */
  readonly tracks?: readonly (Track | undefined)[];
}

/** An instant of a scene's animation. */
export interface Moment {
  /** An index into the scene's clips. With any other number, the scene is in its default pose. */
  readonly clip: number;
  /** Seconds from the clip's start. */
  readonly time: number;
}

export const DEFAULT_POSE: Moment = { clip: -1, time: 0 };

/** The last key at or before `time`, or else the first. */
function keyBefore(times: ArrayLike<number>, time: number): number {
  let low = 0;
  let high = times.length - 1;
  while (low < high) {
    const middle = (low + high + 1) >> 1;
    if (times[middle] <= time) low = middle;
    else high = middle - 1;
  }
  return low;
}

export function valueAt({ value, tracks }: Animated, { clip, time }: Moment): readonly number[] {
  const track = tracks?.[clip];
  if (!track) return value;
  const { times, values, interpolation } = track;
  const key = keyBefore(times, time);
  const from = key * value.length;
  if (interpolation === 'step' || time <= times[key] || key === times.length - 1) {
    return value.map((_, i) => values[from + i]);
  }
  const elapsed = (time - times[key]) / (times[key + 1] - times[key]);
  const amount = interpolation === 'smooth' ? smoothstep(0, 1, elapsed) : elapsed;
  return value.map((_, i) => mix(values[from + i], values[from + value.length + i], amount));
}
