import { cycle, type Direction } from '../settings/kinds.ts';
import type { LoopEvent } from '../terminal/frame-loop.ts';
import { change } from '../viewer/state.ts';
import { update as updateViewer } from '../viewer/update.ts';
import { keysOf, turnedValue } from './dials.ts';
import { isLessonPlaying, type LessonState, openStep, rotateOf, situationOf, stepOf } from './state.ts';

type Action = (state: LessonState) => LessonState;

const bind = (keys: readonly string[], action: Action): [string, Action][] => keys.map((key) => [key, action]);

const open = ({ course, viewer }: LessonState, lessonIndex: number, stepIndex: number): LessonState =>
  openStep(course, lessonIndex, stepIndex, viewer.screen, viewer.now);

/** Past either end of a lesson comes the menu, which after the last step offers the next lesson. */
function advance(state: LessonState, direction: Direction): LessonState {
  const { course, lessonIndex, stepIndex } = state;
  if (course.lessons[lessonIndex].steps[stepIndex + direction]) return open(state, lessonIndex, stepIndex + direction);
  return direction > 0 ? select(state, 1) : { ...state, showsMenu: true };
}

function select(state: LessonState, direction: Direction): LessonState {
  const lessonIndex = cycle([...state.course.lessons.keys()], state.lessonIndex, direction);
  return { ...open(state, lessonIndex, 0), showsMenu: true };
}

/** Stops all that moves. If nothing does, it lets go of all that can. */
function togglePlaying(state: LessonState): LessonState {
  if (isLessonPlaying(state)) return { ...state, isPlaying: false };
  const { dials = {} } = stepOf(state);
  const held = Object.fromEntries(Object.entries(state.held).filter(([name]) => !dials[name].plays));
  return { ...state, isPlaying: true, held, cameraSince: state.cameraSince ?? state.time };
}

const QUIT = bind(['q', 'ESCAPE', 'CTRL_C'], (state) => ({ ...state, hasQuit: true }));

const MENU_ACTIONS = new Map([
  ...QUIT,
  ...bind(['DOWN', 'j'], (state) => select(state, 1)),
  ...bind(['UP', 'k'], (state) => select(state, -1)),
  ...bind(['ENTER', ' ', 'RIGHT', 'n', 'm', 'PAGE_DOWN'], (state) => ({ ...state, showsMenu: false })),
]);

// A presenter's clicker sends Page Down and Page Up.
const STEP_ACTIONS = new Map([
  ...QUIT,
  ...bind(['n', 'ENTER', 'PAGE_DOWN'], (state) => advance(state, 1)),
  ...bind(['p', 'BACKSPACE', 'PAGE_UP'], (state) => advance(state, -1)),
  ...bind(['m'], (state) => ({ ...state, showsMenu: true })),
  ...bind(['r'], (state) => open(state, state.lessonIndex, state.stepIndex)),
  ...bind([' '], togglePlaying),
]);

const TURN_KEYS = ['LEFT', 'DOWN', 'UP', 'RIGHT', ...'hjklxyzXYZ'];
const LIGHT_KEYS = [...'wasd'];
const ZOOM_KEYS = [...'+=-'];

const pass = (state: LessonState, event: LoopEvent): LessonState => ({
  ...state,
  viewer: updateViewer(state.viewer, event),
});

/** The hand takes the camera from wherever it has moved to. */
function turnByHand(state: LessonState, event: LoopEvent): LessonState {
  if (stepOf(state).camera === 'fixed') return state;
  return pass({ ...state, viewer: change(state.viewer, { rotate: rotateOf(state) }), cameraSince: undefined }, event);
}

function press(state: LessonState, key: string): LessonState {
  if (state.showsMenu) return MENU_ACTIONS.get(key)?.(state) ?? state;
  const { dials = {}, trigger, movesLight } = stepOf(state);
  for (const [name, dial] of Object.entries(dials)) {
    const side = keysOf(dial).indexOf(key);
    if (side < 0) continue;
    const value = turnedValue(dial, situationOf(state).dials[name], side ? 1 : -1);
    return { ...state, held: { ...state.held, [name]: value } };
  }
  if (key === trigger?.key) return { ...state, triggeredAt: state.time, isPlaying: true };
  const event = { type: 'key', name: key } as const;
  if (TURN_KEYS.includes(key)) return turnByHand(state, event);
  if (ZOOM_KEYS.includes(key) || (movesLight && LIGHT_KEYS.includes(key))) return pass(state, event);
  return STEP_ACTIONS.get(key)?.(state) ?? state;
}

export function updateLesson(state: LessonState, event: LoopEvent): LessonState {
  switch (event.type) {
    case 'tick':
      return { ...pass(state, event), time: state.time + (isLessonPlaying(state) ? event.now - state.viewer.now : 0) };
    case 'key':
      return press(state, event.name);
    case 'screen':
      return pass(state, event);
    case 'click':
      return state;
    case 'drag':
      return state.showsMenu ? state : turnByHand(state, event);
    case 'wheel':
      return state.showsMenu ? select(state, event.steps > 0 ? -1 : 1) : pass(state, event);
  }
}
