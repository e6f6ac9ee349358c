import { clamp, mix, roundStep } from '../math/scalar.ts';
import { type Direction, roundTo } from '../settings/kinds.ts';
import { calculate } from './kit/calculator.ts';
import { degrees, digits, rounded } from './kit/formula.ts';
import { type Dial, PERIOD } from './lesson.ts';

export const wrapAround = (value: number, length: number): number => value - Math.floor(value / length) * length;

export const keysOf = ({ keys = [] as never }: Dial): readonly string[] =>
  typeof keys === 'string' ? [keys.toUpperCase(), keys] : keys;

/** A choice among named things. Its value is the index of one. */
export const choice = (keys: Dial['keys'], names: readonly string[], start = names[0]): Dial => ({
  ...counter(keys, [0, names.length - 1], names.indexOf(start)),
  names,
  wraps: true,
});

export const counter = (keys: Dial['keys'], range: Dial['range'], start: number): Dial => ({
  keys,
  range,
  step: 1,
  start,
  isWhole: true,
});

export const angleDial = (keys: Dial['keys'], range: Dial['range'], start: number, step = 5): Dial => ({
  keys,
  range,
  step,
  start,
  isAngle: true,
});

export const fullTurn = (keys: Dial['keys'], start: number): Dial => ({
  ...angleDial(keys, [0, 345], start, 15),
  wraps: true,
});

export const swinging = (dial: Dial): Dial => ({ ...dial, plays: 'swing' });
export const looping = (dial: Dial): Dial => ({ ...dial, plays: 'loop' });

export const ACROSS = ['LEFT', 'RIGHT'] as const;
export const UPWARD = ['DOWN', 'UP'] as const;

/** The seconds of one period, for a step that shows things in motion. */
export const clock = (start: number): Dial => looping({ keys: 't', range: [0, PERIOD - 0.1], step: 0.1, start });

/** Where a dial that nobody has touched stands after some seconds. An angle is always a whole number of degrees. */
export function playedValue(dial: Dial, time: number): number {
  const { range, step, start, plays, isWhole, isAngle } = dial;
  const [least, most] = range;
  if (!plays || time === 0) return start;
  const grain = isWhole ? step : isAngle ? 1 : 0.01;
  if (plays === 'loop') {
    const length = most - least + step;
    const grains = Math.floor(roundTo((start - least + (length * time) / PERIOD) / grain, 6));
    return rounded(least + wrapAround(grains, Math.round(length / grain)) * grain);
  }
  const startAngle = Math.acos(1 - (2 * (start - least)) / (most - least));
  return nearest(dial, mix(least, most, (1 - Math.cos(startAngle + (2 * Math.PI * time) / PERIOD)) / 2), grain);
}

function nearest(dial: Dial, value: number, grain: number): number {
  const [least] = dial.range;
  return rounded(clamp(least + Math.round((value - least) / grain) * grain, ...limitsOf(dial)));
}

/** A value that the pointer has found, without more digits than a hand can mean. */
export const draggedValue = (dial: Dial, value: number): number =>
  nearest(dial, value, dial.isWhole ? dial.step : clamp(roundStep(dial.step / 5), 0.01, 1));

/** The next mark on the dial, so that keys reach round values from wherever it has played to. */
export function turnedValue({ range: [least, most], step, wraps }: Dial, value: number, direction: Direction): number {
  if (Number.isNaN(value)) return clamp(0, least, most);
  const marks = roundTo((value - least) / step, 6);
  const next = (direction > 0 ? Math.floor(marks) + 1 : Math.ceil(marks) - 1) * step;
  return rounded(least + (wraps ? wrapAround(next, most - least + step) : clamp(next, 0, most - least)));
}

/** A turn may be typed in either direction, and a loop runs on past its last mark. */
function limitsOf({ range: [least, most], step, wraps, isAngle, isWhole, plays }: Dial): Dial['range'] {
  if (wraps && isAngle) return [-360, 360];
  return [least, plays === 'loop' && !isWhole ? rounded(most + step) : most];
}

/** What may be typed, in words. */
export function expectedOf(dial: Dial): string {
  if (dial.names) return dial.names.join(', ').replace(/, (?!.*, )/, ' or ');
  const span = limitsOf(dial).join(' to ');
  if (!dial.isWhole) return `a number from ${span}`;
  return dial.step === 1 ? `a whole number from ${span}` : `${span} in steps of ${dial.step}`;
}

/** The value of a name, a number or a sum such as 2/3. Undefined if the dial cannot take it. */
export function typedValue(dial: Dial, text: string): number | undefined {
  const value = dial.names ? dial.names.indexOf(text.trim().toLowerCase()) : rounded(calculate(text));
  const [least, most] = limitsOf(dial);
  const isBetweenSteps = dial.isWhole && (value - least) % dial.step !== 0;
  return value >= least && value <= most && !isBetweenSteps ? value : undefined;
}

export function dialText({ names, isAngle, isWhole }: Dial, value: number): string {
  if (Number.isNaN(value)) return '?';
  return names?.[value] ?? (isAngle ? degrees(value) : digits(value, isWhole ? 0 : 2))[0];
}
