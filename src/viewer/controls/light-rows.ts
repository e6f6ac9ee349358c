import { type Rgb, WHITE } from '../../image/color.ts';
import { clamp } from '../../math/scalar.ts';
import { length, normalize, scale } from '../../math/vector.ts';
import type { Light } from '../../scene/view.ts';
import { by, byRatio, number, roundTo, type ValueKind } from '../../settings/kinds.ts';
import { color, colorName, LIGHT_COLORS, nextColor, splitLightColor } from '../../settings/picture-kinds.ts';
import type { ViewerState } from '../state.ts';
import { anglesOf, changeLight, HIGHEST_LIGHT, moveLight, pickedLight, pickLight, setLights } from './lighting.ts';
import type { Row, Typing } from './rows.ts';

const typingWith = <T>(
  { expected, names, parse }: ValueKind<T>,
  set: (state: ViewerState, value: T) => ViewerState,
): Typing => ({
  expected,
  names,
  enter(state, text) {
    const value = parse(text);
    return value === null ? undefined : set(state, value);
  },
});

const between = (low: number, high: number): ValueKind<number> => number('', low, high, by(1));

const lightOf = (state: ViewerState): Light => pickedLight(state).light;
const tintName = (state: ViewerState): string => colorName(splitLightColor(lightOf(state).color)[0]);
const withTint = (state: ViewerState, tint: Rgb = WHITE): ViewerState =>
  changeLight(state, { color: scale(tint, splitLightColor(lightOf(state).color)[1]) });
const withStrength = (state: ViewerState, strength: number): ViewerState =>
  changeLight(state, { color: scale(splitLightColor(lightOf(state).color)[0], strength) });

function withDistance(state: ViewerState, distance: number): ViewerState {
  const { kind, vector } = lightOf(state);
  if (kind !== 'point') return { ...state, notice: 'only a point light has a distance' };
  return changeLight(state, { vector: scale(normalize(vector), distance) });
}

const STRENGTHS = [0.01, 10] as const;
const DISTANCES = [0.01, 1000] as const;
const NEW_LIGHT: Light = { kind: 'directional', vector: [1, 0, 1], color: scale(WHITE, 0.5) };
const POINT_DISTANCE = 2;

/** `--light`, `--point-light`, `--key-light` and `--move-light`, as one light at a time. */
export const LIGHT_ROWS: Omit<Row, 'group' | 'fields'>[] = [
  {
    label: 'lights',
    help: 'add a light, or remove the picked one',
    show: (state) => String(pickedLight(state).lights.length),
    turn(state, direction) {
      const { lights, index } = pickedLight(state);
      if (direction > 0) return setLights(state, [...lights, NEW_LIGHT], lights.length);
      return lights.length > 1 ? setLights(state, lights.toSpliced(index, 1), Math.max(0, index - 1)) : state;
    },
  },
  {
    label: 'picked light',
    help: 'the light that the rows below change, and w a s d move',
    show: (state) => String(pickedLight(state).index + 1),
    turn: pickLight,
  },
  {
    label: '  color',
    title: 'light color',
    help: "the picked light's color",
    show: tintName,
    turn: (state, direction) => withTint(state, nextColor(LIGHT_COLORS, tintName(state), direction)),
    typing: typingWith({ ...color('white'), names: LIGHT_COLORS }, withTint),
  },
  {
    label: '  strength',
    title: 'light strength, brightness',
    help: 'at 1, a white light makes a white face that meets it squarely white',
    show: (state) => String(roundTo(splitLightColor(lightOf(state).color)[1], 2)),
    turn: (state, direction) =>
      withStrength(state, clamp(by(0.1)(splitLightColor(lightOf(state).color)[1], direction), ...STRENGTHS)),
    typing: typingWith(between(...STRENGTHS), withStrength),
  },
  {
    label: '  around',
    title: 'light angle, around',
    help: 'degrees to the right of the viewer; past 90 it is behind the model',
    show: (state) => String(anglesOf(lightOf(state).vector)[0]),
    turn: (state, direction) => moveLight(state, direction * 5, 0),
    typing: typingWith(between(-360, 360), (state, around) =>
      moveLight(state, around - anglesOf(lightOf(state).vector)[0], 0),
    ),
  },
  {
    label: '  above',
    title: 'light angle, up or down',
    help: 'degrees above the viewer',
    show: (state) => String(anglesOf(lightOf(state).vector)[1]),
    turn: (state, direction) => moveLight(state, 0, direction * 5),
    typing: typingWith(between(-HIGHEST_LIGHT, HIGHEST_LIGHT), (state, above) =>
      moveLight(state, 0, above - anglesOf(lightOf(state).vector)[1]),
    ),
  },
  {
    label: '  kind',
    title: 'light kind',
    help: 'a directional light is far away; a point light stands near the model',
    show: (state) => lightOf(state).kind,
    turn(state) {
      const { kind, vector } = lightOf(state);
      const direction = length(vector) > 0 ? normalize(vector) : NEW_LIGHT.vector;
      if (kind === 'point') return changeLight(state, { kind: 'directional', vector: direction });
      return changeLight(state, { kind: 'point', vector: scale(direction, POINT_DISTANCE) });
    },
  },
  {
    label: '  distance',
    title: 'light distance',
    help: "a point light's distance from the center, in model radii",
    show: (state) => (lightOf(state).kind === 'point' ? String(roundTo(length(lightOf(state).vector), 2)) : 'far'),
    turn: (state, direction) =>
      withDistance(state, clamp(byRatio(10)(length(lightOf(state).vector), direction), ...DISTANCES)),
    typing: typingWith(between(...DISTANCES), withDistance),
  },
];
