import type { Direction } from '../../settings/kinds.ts';
import { type Choices, choiceProblem, DEFAULT_OPTIONS, type Options } from '../../settings/options.ts';
import type { Control, Setting, SettingGroup } from '../../settings/setting.ts';
import { GROUPS, SETTINGS } from '../../settings/table.ts';
import { optionsOf, stopSpin } from '../in-effect.ts';
import { isRobot } from '../pose.ts';
import { change, contextOf, currentScene, pause, toggleOverlay, type ViewerState } from '../state.ts';
import { LIGHT_ROWS } from './light-rows.ts';
import { LIGHT_FIELDS } from './lighting.ts';

/** How a row takes a typed value. */
export interface Typing {
  readonly expected: string;
  /** The values that the arrows go through, if they have names. */
  readonly names?: readonly string[];
  /** Undefined for text that is no such value. */
  enter(state: ViewerState, text: string): ViewerState | undefined;
}

/** A line of the settings panel. Keys that change a setting go through its row too. */
export interface Row {
  readonly group: SettingGroup;
  readonly label: string;
  /** For the search, if the label means little by itself. */
  readonly title?: string;
  readonly help: string;
  readonly isSwitch?: boolean;
  readonly typing?: Typing;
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

function changeSetting(state: ViewerState, { field }: Setting, changes: Choices): ViewerState {
  const changed = change(state, changes);
  return AFTER_CHANGE[field]?.(changed) ?? changed;
}

/** A setting takes what the command line takes for it. */
const typingOf = (setting: Setting, control?: Control): Typing => ({
  expected: setting.expected,
  names: setting.names,
  enter(state, typed) {
    const context = contextOf(state);
    const changes = setting.parse(control?.complete(typed, optionsOf(state), context) || typed, state.choices);
    if (!changes) return undefined;
    const notice = choiceProblem(context.scene, changes);
    return notice ? { ...state, notice } : changeSetting(state, setting, changes);
  },
});

function rowsOf(group: SettingGroup, setting: Setting): Row[] {
  const { name, field, help, key, controls, placeholder } = setting;
  const shared = { group, help, key, fields: [field], isSwitch: !placeholder };
  if (controls.length > 0)
    return controls.map((control) => ({
      ...shared,
      label: control.label,
      typing: placeholder ? typingOf(setting, control) : undefined,
      show: (state, options) => control.show(options, contextOf(state)),
      turn: (state, direction) =>
        changeSetting(state, setting, control.turn(optionsOf(state), direction, contextOf(state))),
    }));
  if (setting.isForStart || OWN_ROWS.some(({ fields }) => fields.includes(field))) return [];
  // A value that cannot be stepped is typed.
  const show: Row['show'] = (_, options) => setting.words(options, DEFAULT_OPTIONS).at(-1) ?? 'unset';
  const turn: Row['turn'] = (state) => ({ ...state, typed: '' });
  return [
    { ...shared, label: name.replaceAll('-', ' '), typing: { ...typingOf(setting), names: undefined }, show, turn },
  ];
}

/** `--paint`, `--hide` and `--only` need the names of the parts, and so have a list of their own. */
const PART_LIST_ROW: Row = {
  group: 'Inspection',
  label: 'part list',
  help: 'opens the list in which parts are colored, hidden or shown alone',
  fields: ['paint', 'hide', 'only'],
  show: (_, { paint, hide, only }) => (paint || hide || only ? 'changed' : 'open'),
  turn: (state) => toggleOverlay(state, 'parts'),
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

const OWN_ROWS: readonly Row[] = [
  ...LIGHT_ROWS.map((row): Row => ({ ...row, group: 'Light', fields: LIGHT_FIELDS })),
  PART_LIST_ROW,
  JOINT_LIST_ROW,
];

export const ROWS: readonly Row[] = GROUPS.flatMap((group) => {
  const own = OWN_ROWS.filter((row) => row.group === group);
  const settings = SETTINGS[group].flatMap((setting) => rowsOf(group, setting));
  return group === 'Light' ? [...own, ...settings] : [...settings, ...own];
});

/** Back to what the command line gave. */
export const resetFields = (state: ViewerState, fields: readonly (keyof Options)[]): ViewerState =>
  change(state, Object.fromEntries(fields.map((field) => [field, state.given[field]])));
