import { sharperDisplay } from '../../present/capabilities.ts';
import { hasRealPixels } from '../../present/displays.ts';
import { AXES } from '../../settings/inspection-kinds.ts';
import type { Direction } from '../../settings/kinds.ts';
import { nextSource, openFileList } from '../files/follow.ts';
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
  /** What the search calls each key's action, and other words by which it finds it. */
  readonly titles?: Readonly<Record<string, readonly [title: string, synonyms?: string]>>;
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

export const rowNotice = (state: ViewerState, row: Row): ViewerState => ({
  ...state,
  notice: `${row.title ?? row.label}: ${row.show(state, optionsOf(state))}`,
});

/** To the best display that the terminal has confirmed, and back. */
function toggleSharper(state: ViewerState): ViewerState {
  const { display, colors } = optionsOf(state);
  const sharper = sharperDisplay(state.screen.capabilities, display, colors);
  if (sharper) return { ...change(state, { display: sharper }), notice: `to start so: --display ${sharper}` };
  if (hasRealPixels(display)) return change(state, { display: undefined });
  return { ...state, notice: 'this terminal offers no real pixels; b tries other characters' };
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

/** The capital steps back, which a switch does not need. */
function settingBinding(row: Row, [key, help]: NonNullable<Row['key']>): Binding {
  const keys = row.isSwitch ? [key] : [key, key.toUpperCase()];
  const step =
    (i: number): Action =>
    (state) =>
      rowNotice(row.turn(state, i ? -1 : 1), row);
  return { label: keys.join(' '), help, actions: Object.fromEntries(keys.map((each, i) => [each, step(i)])) };
}

const FIRST_KEYS: readonly Binding[] = [
  {
    label: 'x y z X Y Z',
    help: 'turn about screen axes',
    ...holdable(
      Object.fromEntries(
        AXES.flatMap((axis) => [
          [axis, turning(axis, 1)],
          [axis.toUpperCase(), turning(axis, -1)],
        ]),
      ),
    ),
    titles: {
      x: ['turn about x: tip forward', 'rotate tilt pitch'],
      X: ['turn about x: tip back', 'rotate tilt pitch'],
      y: ['turn about y: to the right', 'rotate yaw'],
      Y: ['turn about y: to the left', 'rotate yaw'],
      z: ['turn about z: counterclockwise', 'rotate roll'],
      Z: ['turn about z: clockwise', 'rotate roll'],
    },
  },
  {
    label: 'w a s d',
    help: 'move the light',
    ...holdable(byCompass('a s w d', movingLight)),
    titles: {
      w: ['move the light up, to above', 'top lamp sun'],
      s: ['move the light down, to below', 'bottom under underneath lamp sun'],
      a: ['move the light left', 'lamp sun'],
      d: ['move the light right', 'lamp sun'],
    },
  },
  {
    label: 'arrows, drag',
    help: 'orbit (h j k l)',
    ...holdable({ ...byCompass('LEFT DOWN UP RIGHT', orbiting), ...byCompass('h j k l', orbiting) }),
    titles: { LEFT: ['orbit left'], RIGHT: ['orbit right'], UP: ['orbit up'], DOWN: ['orbit down'] },
  },
  {
    label: '+ -, wheel',
    help: 'zoom',
    ...holdable({ '+': zooming(1), '=': zooming(1), '-': zooming(-1) }),
    titles: { '+': ['zoom in', 'closer bigger larger magnify'], '-': ['zoom out', 'farther smaller'] },
  },
  {
    label: 'space',
    help: 'spin or play, and stop',
    actions: { ' ': togglePlaying },
    titles: { ' ': ['spin or play, and stop', 'pause animation'] },
  },
  { label: 'r', help: 'reset the view', actions: { r: reset }, titles: { r: ['reset the view', 'undo home default'] } },
  {
    label: 'F, n p',
    help: 'files: list, next, back',
    actions: { F: openFileList, n: (state) => nextSource(state, 1), p: (state) => nextSource(state, -1) },
    titles: {
      F: ['list of files', 'open find search browse folder load frames'],
      n: ['next file or frame'],
      p: ['previous file or frame'],
    },
  },
  { label: '/', help: 'find anything else', actions: { '/': (state) => toggleOverlay(state, 'search') } },
  {
    label: 'q, Esc',
    help: 'quit',
    actions: { q: quit, CTRL_C: quit, ESCAPE: backOut },
    titles: { q: ['quit', 'exit close leave'] },
  },
];

const MORE_KEYS: readonly Binding[] = [
  {
    label: 'H J K L',
    help: 'pan (or Shift-arrows)',
    ...holdable({
      ...byCompass('SHIFT_LEFT SHIFT_DOWN SHIFT_UP SHIFT_RIGHT', panning),
      ...byCompass('H J K L', panning),
    }),
    titles: {
      H: ['pan left', 'move shift'],
      L: ['pan right', 'move shift'],
      K: ['pan up', 'move shift'],
      J: ['pan down', 'move shift'],
    },
  },
  {
    label: '*',
    help: 'set center (double click)',
    actions: { '*': onceLoaded('*', (state, { centerOn }) => centerOn(state)) },
    titles: { '*': ['center on what is in the middle', 'pivot focus'] },
  },
  {
    label: 'e E',
    help: 'pick the next light',
    actions: {
      e: (state) => withLightNotice(pickLight(state, 1)),
      E: (state) => withLightNotice(pickLight(state, -1)),
    },
    titles: { e: ['pick the next light'], E: ['pick the previous light'] },
  },
  {
    label: '!',
    help: 'sharpest display, or back',
    actions: { '!': toggleSharper },
    titles: { '!': ['sharpest display, or back', 'sharper pixels resolution quality blurry blocky'] },
  },
  {
    label: 'c #',
    help: 'render command, matrix',
    actions: {
      c: (state) => toggleOverlay({ ...pause(state), axesUntil: 0 }, 'command'),
      '#': (state) => toggleOverlay(state, 'matrix'),
    },
    titles: {
      c: ['command that draws this view', 'save export screenshot picture image png gif render copy'],
      '#': ['rotation matrix and light vector'],
    },
  },
  {
    label: '?',
    help: 'these keys',
    actions: { '?': (state) => ({ ...toggleOverlay(state, 'help'), helpRow: 0 }) },
    titles: { '?': ['help: every key', 'keys shortcuts'] },
  },
];

/** Every key, under the headings of the help overlay. */
export const KEYS: Readonly<Record<string, readonly Binding[]>> = {
  'Start here': FIRST_KEYS,
  Settings: [
    {
      label: 'Tab',
      help: 'all settings, in a panel',
      actions: { TAB: (state) => toggleOverlay(state, 'panel') },
      titles: { TAB: ['all settings, in a panel', 'options preferences menu'] },
    },
    ...ROWS.flatMap((row) => (row.key ? [settingBinding(row, row.key)] : [])),
  ],
  Inspect: [...INSPECT_KEYS, ...CHECK_KEYS],
  More: MORE_KEYS,
};

/** Each pair names the key that steps back, then the one that steps forward. */
export const bothWays = (
  pairs: string[],
  step: (state: ViewerState, direction: Direction) => ViewerState,
): [string, Action][] =>
  pairs.flatMap((pair) => pair.split(' ').map((key, i): [string, Action] => [key, (state) => step(state, i ? 1 : -1)]));
