import { cycle, type Direction } from '../settings/kinds.ts';
import type { LoopEvent } from '../terminal/frame-loop.ts';
import { change } from '../viewer/state.ts';
import { update as updateViewer } from '../viewer/update.ts';
import { keysOf, turnedValue } from './dials.ts';
import { lessonAt } from './menu.ts';
import { clickPicture, dragHandle, grab } from './pointer.ts';
import { stepCommand } from './presets.ts';
import {
  contentOf,
  dialsIn,
  holding,
  isLessonPlaying,
  type LessonState,
  openStep,
  rotateOf,
  solved,
  stepOf,
  valuesOf,
} from './state.ts';
import { beginTyping, pickNext, typeKey } from './typing.ts';

type Action = (state: LessonState) => LessonState;

const bind = (keys: readonly string[], action: Action): [string, Action][] => keys.map((key) => [key, action]);

const open = ({ course, viewer, command }: LessonState, lessonIndex: number, stepIndex: number): LessonState => ({
  ...openStep(course, lessonIndex, stepIndex, viewer.screen, viewer.now),
  command,
});

const show =
  (overlay: LessonState['overlay']): Action =>
  (state) => ({ ...state, overlay });

/** Past either end of a lesson comes the menu, which after the last step offers the next lesson. */
function advance(state: LessonState, direction: Direction): LessonState {
  const { course, lessonIndex, stepIndex } = state;
  if (course.lessons[lessonIndex].steps[stepIndex + direction]) return open(state, lessonIndex, stepIndex + direction);
  return direction > 0 ? select(state, 1) : show('menu')(state);
}

function select(state: LessonState, direction: Direction): LessonState {
  const lessonIndex = cycle([...state.course.lessons.keys()], state.lessonIndex, direction);
  return show('menu')(open(state, lessonIndex, 0));
}

/** Checks an exercise that is not yet solved, and else goes on. */
function enter(state: LessonState): LessonState {
  const { check } = contentOf(state);
  return check && !(state.isChecked && check.isRight) ? { ...state, isChecked: true } : advance(state, 1);
}

/** Stops all that moves. If nothing does, it lets go of all that can. */
function togglePlaying(state: LessonState): LessonState {
  if (isLessonPlaying(state)) return { ...state, isPlaying: false };
  const held = Object.fromEntries(Object.entries(state.held).filter(([name]) => !dialsIn(state)[name].plays));
  return { ...state, isPlaying: true, held, cameraSince: state.cameraSince ?? state.time };
}

const turnDial = (state: LessonState, name: string | undefined, direction: Direction): LessonState =>
  name ? holding(state, { [name]: turnedValue(dialsIn(state)[name], valuesOf(state)[name], direction) }) : state;

const quit: Action = (state) => ({ ...state, hasQuit: true });

const MENU_ACTIONS = new Map([
  ...bind(['ESCAPE'], quit),
  ...bind(['DOWN', 'j'], (state) => select(state, 1)),
  ...bind(['UP', 'k'], (state) => select(state, -1)),
  ...bind(['ENTER', ' ', 'RIGHT', 'n', 'm', 'PAGE_DOWN'], (state) => ({
    ...state,
    overlay: undefined,
    openedAt: state.viewer.now,
  })),
]);

// A presenter's clicker sends Page Down and Page Up.
const STEP_ACTIONS = new Map([
  ...bind(['m', 'ESCAPE'], show('menu')),
  ...bind(['ENTER', 'KP_ENTER'], enter),
  ...bind(['!'], solved),
  ...bind(['n', 'PAGE_DOWN'], (state) => advance(state, 1)),
  ...bind(['p', 'BACKSPACE', 'PAGE_UP'], (state) => advance(state, -1)),
  ...bind(['r'], (state) => open(state, state.lessonIndex, state.stepIndex)),
  ...bind(['c'], (state) => ({ ...state, overlay: 'command', command: stepCommand(state) })),
  ...bind([' '], togglePlaying),
  ...bind(['TAB'], (state) => pickNext(state, 1)),
  ...bind(['SHIFT_TAB'], (state) => pickNext(state, -1)),
  ...bind([']'], (state) => turnDial(state, state.picked, 1)),
  ...bind(['['], (state) => turnDial(state, state.picked, -1)),
]);

const TURN_KEYS = ['LEFT', 'DOWN', 'UP', 'RIGHT', ...'hjklxyzXYZ'];
/** Each with the viewer's key for it. Minus and = zoom only where there is no value to type. */
const ZOOM_KEYS = new Map(['++', '_-', '=+', '--'].map(([key, own]) => [key, own]));

const pass = (state: LessonState, event: LoopEvent): LessonState => ({
  ...state,
  viewer: updateViewer(state.viewer, event),
});

/** The hand takes the camera from wherever it has moved to. */
function turnByHand(state: LessonState, event: LoopEvent): LessonState {
  if (stepOf(state).camera === 'fixed') return state;
  return pass({ ...state, viewer: change(state.viewer, { rotate: rotateOf(state) }), cameraSince: undefined }, event);
}

function pressInStep(state: LessonState, key: string): LessonState {
  const { trigger } = stepOf(state);
  for (const [name, dial] of Object.entries(dialsIn(state))) {
    const side = keysOf(dial).indexOf(key);
    if (side >= 0) return turnDial(state, name, side ? 1 : -1);
  }
  if (key === trigger?.key)
    return holding(togglePlaying({ ...state, isPlaying: false }), trigger.sets(valuesOf(state)));
  if (TURN_KEYS.includes(key)) return turnByHand(state, { type: 'key', name: key });
  const name = ZOOM_KEYS.get(key);
  return (
    beginTyping(state, key) ?? (name ? pass(state, { type: 'key', name }) : (STEP_ACTIONS.get(key)?.(state) ?? state))
  );
}

function press(state: LessonState, key: string): LessonState {
  const { overlay, entry, showsHelp } = state;
  if (key === 'CTRL_C') return quit(state);
  if (entry) return typeKey(state, key, entry.text);
  if (key === 'q') return quit(state);
  if (showsHelp || key === '?') return { ...state, showsHelp: !showsHelp };
  if (overlay === 'menu') return MENU_ACTIONS.get(key)?.(state) ?? state;
  if (overlay === 'command') return show(undefined)(state);
  return pressInStep(state, key);
}

/** A step opens on the moment that makes its point, and stays there for this long. */
const OPENING_SECONDS = 1.5;

const secondsPlayed = (state: LessonState, now: number): number =>
  isLessonPlaying(state) ? Math.max(0, now - Math.max(state.viewer.now, state.openedAt + OPENING_SECONDS)) : 0;

export function updateLesson(state: LessonState, event: LoopEvent): LessonState {
  const isInMenu = state.overlay === 'menu' && !state.showsHelp;
  const isCovered = state.overlay || state.showsHelp || state.entry;
  switch (event.type) {
    case 'tick':
      return { ...pass(state, event), time: state.time + secondsPlayed(state, event.now) };
    case 'key':
      return press(state, event.name);
    case 'screen':
      return pass(state, event);
    case 'click': {
      if (!isInMenu) return isCovered ? state : clickPicture(state, event);
      const index = lessonAt(state, event);
      return index === undefined ? state : open(state, index, 0);
    }
    case 'drag': {
      if (isCovered) return state;
      const held = event.isSecondary ? state : grab(state, event);
      return (!event.isSecondary && dragHandle(held, event)) || turnByHand(held, { ...event, isSecondary: false });
    }
    case 'wheel':
      return isInMenu ? select(state, event.steps > 0 ? -1 : 1) : pass(state, event);
  }
}
