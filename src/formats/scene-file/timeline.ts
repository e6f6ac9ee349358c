import { nearName } from '../../base/near-name.ts';
import type { Animated } from '../../scene/keyframes.ts';
import type { Field } from './field.ts';

const KEYS = ['keyframes', 'interpolation'] as const;
const INTERPOLATIONS = ['linear', 'smooth', 'step'] as const;
export const LONGEST_SECONDS = 1_000_000;

/** Reads the values that may have keyframes. All of them belong to a scene's one clip. */
export class Timeline {
  /** The time of the last keyframe so far. */
  end = 0;

  read(field: Field, readValue: (field: Field) => readonly number[]): Animated {
    // A shear is a mapping too, and so is a vector that is mistakenly written by its axes.
    const given = field.isMapping ? Object.keys(field.value as object) : [];
    if (given.some((key) => /^[\d.]+$/.test(key))) field.fail('times go under "keyframes": {keyframes: {0: …, 2: …}}');
    if (!given.some((key) => key === 'frames' || nearName(key, KEYS))) return { value: readValue(field) };

    const { keyframes, interpolation } = field.fields('keyframes', KEYS);
    const keys = (keyframes?.entries('a mapping from times to values, such as {0: …, 2: …}') ?? [])
      .map(([time, key]) => ({ key, time: timeOf(time, key), value: readValue(key) }))
      .sort((a, b) => a.time - b.time);
    if (keys.length === 0) (keyframes ?? field).fail('needs at least one keyframe, such as keyframes: {0: …, 2: …}');
    keys.find(({ time }, i) => time === keys[i - 1]?.time)?.key.fail('two keyframes have this time');

    const times = keys.map(({ time }) => time);
    this.end = Math.max(this.end, times[times.length - 1]);
    const values = keys.flatMap(({ value }) => value);
    const track = { times, values, interpolation: interpolation?.choice(INTERPOLATIONS) ?? 'linear' };
    return { value: keys[0].value, tracks: [track] };
  }
}

function timeOf(text: string, key: Field): number {
  const seconds = text.trim() === '' ? Number.NaN : Number(text);
  return seconds >= 0 && seconds <= LONGEST_SECONDS
    ? seconds
    : key.fail('a keyframe starts with its time in seconds, from 0');
}
