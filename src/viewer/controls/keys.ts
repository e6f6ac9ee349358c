import { AXES } from '../../settings/inspection-kinds.ts';
import type { Direction } from '../../settings/kinds.ts';
import { nextSource } from '../files/follow.ts';
import { optionsOf } from '../in-effect.ts';
import { change, isAnimating, isPicking, pause, toggleOverlay, unmeasured, type ViewerState } from '../state.ts';
import { CHECK_KEYS } from './check-keys.ts';
import type { Motion } from './hold.ts';
import { INSPECT_KEYS, onceLoaded } from './inspect-keys.ts';
import { describeLight, pickLight } from './lighting.ts';
import { movingLight, orbiting, panning, turning, zooming } from './motions.ts';
import { ROWS, type Row, resetFields } from './rows.ts';

export type Action = (state: ViewerState) => ViewerState;

/** A line of the help overlay, and the keys that it tells of. */
export interface Binding {
  readonly label: string;
  readonly help: string;
  readonly actions: Readonly<Record<string, Action>>;
  readonly motions?: Readonly<Record<string, Motion>>;
}

/** For keys named in the order left, down, up, right. */
function byCompass<T>(names: string, make: (right: number, up: number) => T): Record<string, T> {
  const [left, down, up, right] = names.split(' ');
  return { [left]: make(-1, 0), [down]: make(0, -1), [up]: make(0, 1), [right]: make(1, 0) };
}

export const compass = (
  names: string,
  move: (state: ViewerState, right: number, up: number) => ViewerState,
): Binding['actions'] => byCompass(names, (right, up) => (state: ViewerState) => move(state, right, up));

/** For keys that can be held. */
const holdable = (motions: Record<string, Motion>): Pick<Binding, 'actions' | 'motions'> => ({
  motions,
  actions: Object.fromEntries(
    Object.entries(motions).map(([key, motion]) => [key, (state: ViewerState) => motion.move(state, 1)]),
  ),
});

const withLightNotice = (state: ViewerState): ViewerState => ({ ...state, notice: describeLight(state) });

function stepRow(state: ViewerState, row: Row, direction: Direction): ViewerState {
  const changed = row.turn(state, direction);
  return { ...changed, notice: `${row.label}: ${row.show(changed, optionsOf(changed))}` };
}

function togglePlaying(state: ViewerState): ViewerState {
  if (state.isPlaying) return pause(state);
  const playing = { ...state, isPlaying: true };
  // After `--spin 0` there may be nothing to play but the default spin.
  return isAnimating(playing) ? playing : change(playing, { spin: state.choices.spin || undefined });
}

/** Goes back to the view of the command line. The settings of the display and of inspection stay. */
function reset(state: ViewerState): ViewerState {
  const rows = ROWS.filter(({ group }) => !['Inspection', 'Questions', 'Display', 'Viewer'].includes(group));
  return {
    ...resetFields(
      state,
      rows.flatMap(({ fields }) => fields),
    ),
    pickedLight: undefined,
    siteIndex: undefined,
  };
}

const quit = (state: ViewerState): ViewerState => ({ ...state, hasQuit: true });

/** Each press takes one thing off the screen, and the last one quits. */
function backOut(state: ViewerState): ViewerState {
  if (state.overlay) return toggleOverlay(state, undefined);
  if (state.measuring?.cursor) return { ...state, measuring: undefined };
  return state.choices.measure || isPicking(state) ? unmeasured(state) : quit(state);
}

const settingBinding = (row: Row, [key, help]: NonNullable<Row['key']>): Binding => ({
  label: `${key} ${key.toUpperCase()}`,
  help,
  actions: { [key]: (state) => stepRow(state, row, 1), [key.toUpperCase()]: (state) => stepRow(state, row, -1) },
});

/** Every key, under the headings of the help overlay. */
export const KEYS: Readonly<Record<string, readonly Binding[]>> = {
  Move: [
    {
      label: 'arrows, drag',
      help: 'orbit (h j k l)',
      ...holdable({ ...byCompass('LEFT DOWN UP RIGHT', orbiting), ...byCompass('h j k l', orbiting) }),
    },
    {
      label: 'x y z X Y Z',
      help: 'turn about that axis',
      ...holdable(
        Object.fromEntries(
          AXES.flatMap((axis) => [
            [axis, turning(axis, 1)],
            [axis.toUpperCase(), turning(axis, -1)],
          ]),
        ),
      ),
    },
    {
      label: 'Shift-arrows',
      help: 'pan (H J K L, right drag)',
      ...holdable({
        ...byCompass('SHIFT_LEFT SHIFT_DOWN SHIFT_UP SHIFT_RIGHT', panning),
        ...byCompass('H J K L', panning),
      }),
    },
    {
      label: '+ -, wheel',
      help: 'zoom',
      ...holdable({ '+': zooming(1), '=': zooming(1), '-': zooming(-1) }),
    },
    {
      label: '*',
      help: 'set center (double click)',
      actions: { '*': onceLoaded('*', (state, { centerOn }) => centerOn(state)) },
    },
    { label: 'space', help: 'spin or play, and stop', actions: { ' ': togglePlaying } },
    { label: 'r', help: 'reset the view', actions: { r: reset } },
    {
      label: 'w a s d',
      help: 'move the light',
      ...holdable(byCompass('a s w d', movingLight)),
    },
    {
      label: 'e E',
      help: 'pick the next light',
      actions: {
        e: (state) => withLightNotice(pickLight(state, 1)),
        E: (state) => withLightNotice(pickLight(state, -1)),
      },
    },
  ],
  Settings: [
    { label: 'Tab', help: 'all settings, in a panel', actions: { TAB: (state) => toggleOverlay(state, 'panel') } },
    ...ROWS.flatMap((row) => (row.key ? [settingBinding(row, row.key)] : [])),
  ],
  Inspect: [...INSPECT_KEYS, ...CHECK_KEYS],
  General: [
    {
      label: 'n p',
      help: 'next, previous file/frame',
      actions: { n: (state) => nextSource(state, 1), p: (state) => nextSource(state, -1) },
    },
    {
      label: 'c',
      help: 'command for this view',
      actions: { c: (state) => toggleOverlay({ ...pause(state), axesUntil: 0 }, 'command') },
    },
    { label: '#', help: 'matrix, light vector', actions: { '#': (state) => toggleOverlay(state, 'matrix') } },
    { label: '?', help: 'these keys', actions: { '?': (state) => ({ ...toggleOverlay(state, 'help'), helpRow: 0 }) } },
    {
      label: 'q, Esc',
      help: 'quit',
      actions: {
        q: quit,
        CTRL_C: quit,
        ESCAPE: backOut,
      },
    },
  ],
};

/** Each pair names the key that steps back, then the one that steps forward. */
export const bothWays = (
  pairs: string[],
  step: (state: ViewerState, direction: Direction) => ViewerState,
): [string, Action][] =>
  pairs.flatMap((pair) => pair.split(' ').map((key, i): [string, Action] => [key, (state) => step(state, i ? 1 : -1)]));
