import { type Rgb, WHITE } from '../image/color.ts';
import { formatColor, parseColor } from '../image/css-color.ts';
import { MAX_IMAGE_SIDE } from '../image/image.ts';
import { clamp } from '../math/scalar.ts';
import { scale, vectorAt } from '../math/vector.ts';
import type { Light, View } from '../scene/view.ts';
import type { MovedLight } from './inspection.ts';
import { by, cycle, type Direction, numbers, parseNumbers, roundTo, type ValueKind } from './kinds.ts';
import type { Size } from './options.ts';

const HUES = ['bisque', 'red', 'orange', 'gold', 'lime', 'cyan', 'deepskyblue', 'blue', 'magenta', 'pink'];
/** Each has one channel at full, because a light's strength is a setting of its own. */
export const LIGHT_COLORS = ['white', ...HUES];
const PAINTS = ['black', 'gray', 'silver', ...LIGHT_COLORS, 'brown', 'seagreen', 'steelblue', 'navy'];

/** Rounded to the bytes that a hex code can say. */
function parseExactColor(text: string): Rgb | null {
  const color = parseColor(text);
  return (color && parseColor(formatColor(color))) ?? null;
}

let nameOfHex: Map<string, string> | undefined;

/** A name where the panel has one, else a hex code. */
export function colorName(color: Rgb): string {
  nameOfHex ??= new Map(PAINTS.map((name) => [formatColor(parseColor(name) ?? WHITE), name]));
  return nameOfHex.get(formatColor(color)) ?? formatColor(color);
}

export const nextColor = (names: readonly string[], name: string, direction: Direction): Rgb | undefined =>
  parseColor(cycle(names, name, direction));

/** A color that may be left unset. `unset` is the word for that. */
export function color(unset: string): ValueKind<Rgb | undefined> {
  const format = (value: Rgb | undefined) => (value ? colorName(value) : unset);
  return {
    placeholder: 'COLOR',
    names: [unset, ...PAINTS],
    expected: "an opaque CSS color, such as gold or '#ff8000'",
    parse: (text) => (text === unset ? undefined : parseExactColor(text)),
    format,
    dials: [{ show: format, turn: (value, direction) => nextColor([unset, ...PAINTS], format(value), direction) }],
  };
}

/** A light's color as one that CSS can name, and the factor by which it is brighter than that. */
export function splitLightColor(light: Rgb): [tint: Rgb, strength: number] {
  const strength = Math.max(...light);
  return strength > 0 ? [parseExactColor(formatColor(scale(light, 1 / strength))) ?? WHITE, strength] : [WHITE, 0];
}

function formatLightColor(light: Rgb): string {
  if (parseExactColor(formatColor(light))?.every((channel, i) => channel === light[i])) return colorName(light);
  const [tint, strength] = splitLightColor(light);
  return `${colorName(tint)}:${strength}`;
}

/** The nearest color that a light's text can say exactly. */
export function roundLightColor(light: Rgb): Rgb {
  if (!formatLightColor(light).includes(':')) return light;
  const [tint, strength] = splitLightColor(light);
  return scale(tint, roundTo(strength, 3));
}

type LightText = NonNullable<View['keyLight']>;

export function light(kind: Light['kind']): ValueKind<LightText> {
  return {
    placeholder: 'X,Y,Z[:COLOR]',
    expected: `${kind === 'point' ? 'a position' : 'a direction'} and perhaps a color, such as -1,2,3 or -1,2,3:gold`,
    parse(text) {
      const [place, name, factor, ...rest] = text.split(':');
      const coordinates = parseNumbers(place, 3);
      if (!coordinates || rest.length > 0 || (kind === 'directional' && !coordinates.some(Boolean))) return null;
      const vector = vectorAt(coordinates);
      if (name === undefined) return { vector };
      const tint = parseExactColor(name);
      const [strength] = parseNumbers(factor ?? '1', 1) ?? [-1];
      if (!tint || strength < 0) return null;
      return { vector, color: strength === 1 ? tint : roundLightColor(scale(tint, strength)) };
    },
    format: ({ vector, color }) => vector.join(',') + (color ? `:${formatLightColor(color)}` : ''),
    dials: [],
  };
}

const PLACED = light('directional');

export const MOVED_LIGHT: ValueKind<MovedLight> = {
  placeholder: `N=${PLACED.placeholder}`,
  expected: "a light's number from 1, its place and perhaps a color, such as 2=-1,2,3:gold",
  parse(text) {
    const [, number, place = ''] = /^([1-9]\d{0,5})=(.*)$/.exec(text) ?? [];
    const placed = PLACED.parse(place);
    return placed && { ...placed, index: Number(number) - 1 };
  },
  format: (moved) => `${moved.index + 1}=${PLACED.format(moved)}`,
  dials: [],
};

export const SIZE: ValueKind<Size> = {
  ...numbers<Size>(['width', 'height'], (value, direction) => clamp(by(2)(value, direction), 1, MAX_IMAGE_SIDE), 'x'),
  placeholder: 'WxH',
  expected: `a width and a height from 1 to ${MAX_IMAGE_SIDE}, such as 80x24`,
  parse(text) {
    const [, width, height] = (/^(\d+)[x×](\d+)$/i.exec(text.trim()) ?? []).map(Number);
    return [width, height].every((side) => side >= 1 && side <= MAX_IMAGE_SIDE) ? [width, height] : null;
  },
  format: (size) => size.join('x'),
};

/** People count clips from 1, and the view from 0. */
export const CLIP: ValueKind<number> = {
  placeholder: 'N',
  expected: 'a whole number from 1',
  parse: (text) => (/^[1-9]\d{0,8}$/.test(text) ? Number(text) - 1 : null),
  format: (clip) => String(clip + 1),
  dials: [
    {
      show: (clip, { scene }) => (scene.clips[clip] ? `${clip + 1} ${scene.clips[clip].name}`.trim() : 'none'),
      turn: (clip, direction, { scene }) => cycle([...scene.clips.keys()], clip, direction),
    },
  ],
};
