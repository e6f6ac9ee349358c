import { clamp } from '../math/scalar.ts';
import type { Capabilities } from '../present/capabilities.ts';
import type { Scene } from '../scene/scene.ts';

export type Direction = 1 | -1;

/** What decides which values are on offer. */
export interface Context {
  readonly scene: Scene;
  readonly capabilities: Capabilities;
}

/** One row of the panel: a value, or a part of it, and what the arrows do to it. */
interface Dial<T> {
  /** Such as the `x` of a rotation. */
  readonly part?: string;
  show(value: T, context: Context): string;
  turn(value: T, direction: Direction, context: Context): T;
  /** The text of the whole value, if `typed` is typed into this row. Without this, it is `typed` itself. */
  complete?(typed: string, value: T, context: Context): string;
}

/** A type of value. `format` writes exactly what `parse` or a dial gives, so a printed command draws the same. */
export interface ValueKind<T> {
  /** Stands for the value in `--help`. A switch takes no value, and has none. */
  readonly placeholder?: string;
  /** Completes "--name takes ...". */
  readonly expected: string;
  /** Its words, or some common ones, for completions and suggestions. */
  readonly names?: readonly string[];
  /** Null for text that is no such value. */
  parse(text: string): T | null;
  format(value: T): string;
  readonly dials: readonly Dial<T>[];
}

export const roundTo = (value: number, decimals: number): number => Number(value.toFixed(decimals)) + 0;

/** The item after or before `item`, around the ends. From outside the list it is the first or the last. */
export function cycle<T>(items: readonly T[], item: T, direction: Direction): T {
  const index = items.indexOf(item);
  if (index < 0) return items[direction > 0 ? 0 : items.length - 1];
  return items[(index + direction + items.length) % items.length];
}

const DECIMAL = /^\s*[+-]?(\d+\.?\d*|\.\d+)(e[+-]?\d+)?\s*$/i;

/** Exactly `count` finite numbers between commas. */
export function parseNumbers(text: string, count: number): number[] | null {
  const numbers = text.split(',').map((word) => (DECIMAL.test(word) ? Number(word) : Number.NaN));
  return numbers.length === count && numbers.every(Number.isFinite) ? numbers : null;
}

export const SWITCH: ValueKind<boolean> = {
  expected: 'no value',
  parse: (text) => text === 'on',
  format: (value) => (value ? 'on' : 'off'),
  dials: [{ show: (value) => SWITCH.format(value), turn: (value) => !value }],
};

export const COUNT: ValueKind<number> = {
  placeholder: 'N',
  expected: 'a whole number from 1 to 999999',
  parse: (text) => (/^[1-9]\d{0,5}$/.test(text) ? Number(text) : null),
  format: String,
  dials: [],
};

/** `offered` narrows the names that the arrows go through. */
export function oneOf<T extends string>(
  placeholder: string,
  names: readonly T[],
  offered: (context: Context) => readonly T[] = () => names,
): ValueKind<T> {
  return {
    placeholder,
    names,
    expected: `${names.slice(0, -1).join(', ')} or ${names.at(-1)}`,
    parse: (text) => names.find((name) => name === text.toLowerCase()) ?? null,
    format: String,
    dials: [
      {
        show: String,
        turn: (value, direction, context) => cycle(offered(context), value, direction),
        complete(typed, _, context) {
          const starting = offered(context).filter((name) => name.startsWith(typed.toLowerCase()));
          return starting.sort((a, b) => a.length - b.length)[0] ?? '';
        },
      },
    ],
  };
}

type Stepper = (value: number, direction: Direction) => number;

/** To the next multiple of `step`. */
export const by =
  (step: number): Stepper =>
  (value, direction) => {
    const steps = roundTo(value / step, 3);
    return roundTo((direction > 0 ? Math.floor(steps) + 1 : Math.ceil(steps) - 1) * step, 6);
  };

/** By a fixed ratio, and through every power of ten. It takes any count of steps. */
export const byRatio =
  (stepsPerDecade: number) =>
  (value: number, count: number): number => {
    const steps = Math.round(Math.log10(value) * stepsPerDecade) + count;
    return Number((10 ** (steps / stepsPerDecade)).toPrecision(3));
  };

export function number(placeholder: string, low: number, high: number, step: Stepper): ValueKind<number> {
  return {
    placeholder,
    expected: `a number from ${low} to ${high}`,
    parse(text) {
      const [value] = parseNumbers(text, 1) ?? [Number.NaN];
      return value >= low && value <= high ? value : null;
    },
    format: String,
    dials: [{ show: String, turn: (value, direction) => clamp(step(value, direction), low, high) }],
  };
}

/** For a row with one of several numbers. All of them may be typed into it too. */
export const withPart = (values: readonly number[], index: number, typed: string, separator = ','): string =>
  typed.includes(separator) ? typed : values.map((value, i) => (i === index ? typed : value)).join(separator);

/** A number for each of `parts`, between commas. */
export function numbers<T extends readonly number[]>(
  parts: readonly string[],
  step: Stepper,
  separator = ',',
): ValueKind<T> {
  const placeholder = parts.join(',').toUpperCase();
  const asTuple = (values: readonly number[] | null) => values as T;
  return {
    placeholder,
    expected: `${parts.length} numbers between commas, ${placeholder}`,
    parse: (text) => asTuple(parseNumbers(text, parts.length)),
    format: (values) => values.join(','),
    dials: parts.map((part, i) => ({
      part,
      show: (values) => String(roundTo(values[i], 2)),
      turn: (values, direction) => asTuple(values.with(i, step(values[i], direction))),
      complete: (typed, values) => withPart(values, i, typed, separator),
    })),
  };
}

/** A value that may be left unset. The panel then shows the word `unset`, and the arrows begin at `start`. */
export function optional<T>(kind: ValueKind<T>, unset: string, start: T): ValueKind<T | undefined> {
  return {
    ...kind,
    format: (value) => (value === undefined ? unset : kind.format(value)),
    dials: kind.dials.map((dial) => ({
      part: dial.part,
      show: (value, context) => (value === undefined ? unset : dial.show(value, context)),
      turn: (value, direction, context) => dial.turn(value ?? start, direction, context),
      complete: (typed, value, context) => dial.complete?.(typed, value ?? start, context) ?? typed,
    })),
  };
}
