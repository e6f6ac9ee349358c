import { WHITE } from '../../image/color.ts';
import { clamp } from '../../math/scalar.ts';
import { length, normalize, scale } from '../../math/vector.ts';
import type { Light } from '../../scene/view.ts';
import { by, byRatio, type Direction, roundTo } from '../../settings/kinds.ts';
import type { Options } from '../../settings/options.ts';
import { colorName, LIGHT_COLORS, nextColor, splitLightColor } from '../../settings/picture-kinds.ts';
import type { Setting, SettingGroup } from '../../settings/setting.ts';
import { GROUPS, SETTINGS } from '../../settings/table.ts';
import { optionsOf, stopSpin } from '../in-effect.ts';
import { isRobot } from '../pose.ts';
import { change, contextOf, currentScene, pause, toggleOverlay, type ViewerState } from '../state.ts';
import { anglesOf, changeLight, LIGHT_FIELDS, moveLight, pickedLight, pickLight, setLights } from './lighting.ts';

/** A line of the settings panel. Keys that change a setting go through its row too. */
export interface Row {
  readonly group: SettingGroup;
  readonly label: string;
  readonly help: string;
  readonly key?: Setting['key'];
  /** What a reset takes back. */
  readonly fields: readonly (keyof Options)[];
  /** `options` is `optionsOf(state)`, found once for all rows. */
  show(state: ViewerState, options: Options): string;
  turn(state: ViewerState, direction: Direction): ViewerState;
}

/** What else must happen for a change to be seen. */
const AFTER_CHANGE: Partial<Record<keyof Options, (state: ViewerState) => ViewerState>> = {
  view: (state) => change(stopSpin(state), { rotate: [0, 0, 0] }),
  turn: stopSpin,
  rotate: stopSpin,
  clip: (state) => (contextOf(state).scene.clips.length > 0 ? change(state, { time: 0 }) : state),
  time: pause,
  spin: (state) => (state.choices.spin === 0 ? state : { ...state, isPlaying: true }),
};

const rowsOf = (group: SettingGroup, { field, help, key, controls }: Setting): Row[] =>
  controls.map(({ label, show, turn }) => ({
    group,
    label,
    help,
    key,
    fields: [field],
    show: (state, options) => show(options, contextOf(state)),
    turn(state, direction) {
      const changed = change(state, turn(optionsOf(state), direction, contextOf(state)));
      return AFTER_CHANGE[field]?.(changed) ?? changed;
    },
  }));

const lightOf = (state: ViewerState): Light => pickedLight(state).light;
const tintName = (state: ViewerState): string => colorName(splitLightColor(lightOf(state).color)[0]);
const NEW_LIGHT: Light = { kind: 'directional', vector: [1, 0, 1], color: scale(WHITE, 0.5) };
const POINT_DISTANCE = 2;

/** `--light`, `--point-light`, `--key-light` and `--move-light`, as one light at a time. */
const LIGHT_ROWS: Omit<Row, 'group' | 'fields'>[] = [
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
    help: "the picked light's color",
    show: tintName,
    turn(state, direction) {
      const tint = nextColor(LIGHT_COLORS, tintName(state), direction) ?? WHITE;
      return changeLight(state, { color: scale(tint, splitLightColor(lightOf(state).color)[1]) });
    },
  },
  {
    label: '  strength',
    help: 'at 1, a white light makes a white face that meets it squarely white',
    show: (state) => String(roundTo(splitLightColor(lightOf(state).color)[1], 2)),
    turn(state, direction) {
      const [tint, strength] = splitLightColor(lightOf(state).color);
      return changeLight(state, { color: scale(tint, clamp(by(0.1)(strength, direction), 0.01, 10)) });
    },
  },
  {
    label: '  around',
    help: 'degrees to the right of the viewer; past 90 it is behind the model',
    show: (state) => String(anglesOf(lightOf(state).vector)[0]),
    turn: (state, direction) => moveLight(state, direction * 5, 0),
  },
  {
    label: '  above',
    help: 'degrees above the viewer',
    show: (state) => String(anglesOf(lightOf(state).vector)[1]),
    turn: (state, direction) => moveLight(state, 0, direction * 5),
  },
  {
    label: '  kind',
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
    help: "a point light's distance from the center, in model radii",
    show: (state) => (lightOf(state).kind === 'point' ? String(roundTo(length(lightOf(state).vector), 2)) : 'far'),
    turn(state, direction) {
      const { kind, vector } = lightOf(state);
      const distance = clamp(byRatio(10)(length(vector), direction), 0.01, 1000);
      return kind === 'point' ? changeLight(state, { vector: scale(normalize(vector), distance) }) : state;
    },
  },
];

/** `--paint`, `--hide` and `--only` need the names of the parts, and so have a list of their own. */
const PART_LIST_ROW: Row = {
  group: 'Inspection',
  label: 'part list',
  help: 'opens the list in which parts are colored, hidden or shown alone',
  fields: ['paint', 'hide', 'only'],
  show: (_, { paint, hide, only }) => (paint || hide || only ? 'changed' : 'open'),
  turn: (state) => ({ ...state, overlay: 'parts' }),
};

export const toggleJointList = (state: ViewerState): ViewerState =>
  state.overlay === 'joints' || isRobot(currentScene(state))
    ? toggleOverlay(stopSpin(state), 'joints')
    : { ...state, notice: 'this model has no joints that move' };

const JOINT_LIST_ROW: Row = {
  group: 'Inspection',
  label: 'joint list',
  help: "opens the list in which a robot's joints are moved",
  fields: ['joint'],
  show: (state) => (!isRobot(currentScene(state)) ? 'none' : state.choices.joint ? 'changed' : 'open'),
  turn: toggleJointList,
};

export const ROWS: readonly Row[] = GROUPS.flatMap((group) => [
  ...(group === 'Light' ? LIGHT_ROWS.map((row): Row => ({ ...row, group, fields: LIGHT_FIELDS })) : []),
  ...SETTINGS[group].flatMap((setting) => rowsOf(group, setting)),
  ...(group === 'Inspection' ? [PART_LIST_ROW, JOINT_LIST_ROW] : []),
]);

/** Back to what the command line gave. */
export const resetFields = (state: ViewerState, fields: readonly (keyof Options)[]): ViewerState =>
  change(state, Object.fromEntries(fields.map((field) => [field, state.given[field]])));
