import { mix, smoothstep } from '../math/scalar.ts';

/** How a list of numbers changes through a clip. Before the first key and after the last, it holds still. */
export interface Track {
  /** Seconds, ascending. */
  readonly times: ArrayLike<number>;
  /** The list at each time, one after another. With `cubic` each key has three: slope in, value and slope out. */
  readonly values: ArrayLike<number>;
  /** `smooth` eases out of each key and into the next. `spherical` turns quaternions evenly, the short way round. */
  readonly interpolation: 'step' | 'linear' | 'smooth' | 'spherical' | 'cubic';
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

function slerp(from: readonly number[], to: readonly number[], amount: number): number[] {
  const [fromLength, toLength] = [Math.hypot(...from) || 1, Math.hypot(...to) || 1];
  const cosine = from.reduce((sum, value, i) => sum + value * to[i], 0) / (fromLength * toLength);
  const angle = Math.acos(Math.min(Math.abs(cosine), 1));
  const weight = (share: number): number => (angle < 1e-6 ? share : Math.sin(share * angle) / Math.sin(angle));
  const fromWeight = weight(1 - amount) / fromLength;
  const toWeight = ((cosine < 0 ? -1 : 1) * weight(amount)) / toLength;
  return from.map((value, i) => fromWeight * value + toWeight * to[i]);
}

export function valueAt({ value, tracks }: Animated, { clip, time }: Moment): readonly number[] {
  const track = tracks?.[clip];
  if (!track) return value;
  const { times, values, interpolation } = track;
  const list = (index: number): number[] => value.map((_, i) => values[index * value.length + i]);
  const listOfKey = (key: number): number[] => list(interpolation === 'cubic' ? 3 * key + 1 : key);
  const key = keyBefore(times, time);
  const from = listOfKey(key);
  if (interpolation === 'step' || time <= times[key] || key === times.length - 1) return from;

  const to = listOfKey(key + 1);
  const span = times[key + 1] - times[key];
  const t = (time - times[key]) / span;
  if (interpolation === 'spherical') return slerp(from, to, t);
  const amount = interpolation === 'linear' ? t : smoothstep(0, 1, t);
  const mixed = from.map((start, i) => mix(start, to[i], amount));
  if (interpolation !== 'cubic') return mixed;
  // A Hermite spline (glTF 2.0, appendix C) is the smooth blend plus what the slopes at its ends add.
  const [leaving, arriving] = [list(3 * key + 2), list(3 * key + 3)];
  return mixed.map((level, i) => level + span * t * (1 - t) * ((1 - t) * leaving[i] - t * arriving[i]));
}

const STEPS_IN_A_CLIP = 24;

/** Evenly spaced moments that stand for a whole clip. */
export const momentsOfClip = (clip: number, duration: number): Moment[] =>
  Array.from({ length: STEPS_IN_A_CLIP + 1 }, (_, i) => ({ clip, time: i * (duration / STEPS_IN_A_CLIP) }));
