import { sceneContents } from '../analysis/measure.ts';
import type { Vec3 } from '../math/vector.ts';
import { turnAboutUp } from '../scene/orientation.ts';
import type { Scene } from '../scene/scene.ts';
import type { View } from '../scene/view.ts';
import type { Choices } from '../settings/options.ts';
import type { TerminalState } from '../terminal/frame-loop.ts';
import { optionsOf } from '../viewer/in-effect.ts';
import { type Cell, change, initialState, type ViewerState } from '../viewer/state.ts';
import { playedValue } from './dials.ts';
import { QUICK_TRIANGLES, simplifiedScene } from './kit/simplified.ts';
import { BASE_VIEW, inUnitBall, stageFor, UNIT_BALL } from './kit/stage.ts';
import { slicedScene, slicingOf } from './kit/wires.ts';
import {
  type Dial,
  type DialValues,
  type Lesson,
  PERIOD,
  type Situation,
  type Step,
  type StepContent,
} from './lesson.ts';

/** What `--set` says of one step. */
export interface Preset {
  readonly held: DialValues;
  readonly camera: Partial<Pick<View, 'rotate' | 'zoom'>>;
  /** Whether an exercise opens solved. */
  readonly reveals: boolean;
}

/** What stays the same for a whole run. */
export interface Course {
  readonly lessons: readonly Lesson[];
  /** The user's options. Their background colors only a slide's page: the pictures keep their own. */
  readonly given: Choices;
  /** The model that was given on the command line, and the words that gave it. */
  readonly model?: Scene;
  readonly modelWords?: readonly string[];
  readonly presets?: ReadonlyMap<Step, Preset>;
  readonly isForSlides?: boolean;
}

export interface LessonState {
  readonly course: Course;
  readonly lessonIndex: number;
  readonly stepIndex: number;
  readonly overlay?: 'menu' | 'command';
  /** The help lies over the menu or the step. */
  readonly showsHelp?: boolean;
  /** A viewer of the unit ball. It keeps the screen, the clock and the camera. */
  readonly viewer: ViewerState;
  readonly isPlaying: boolean;
  /** Seconds that the step has played. */
  readonly time: number;
  /** When the step came on screen, by the viewer's clock. */
  readonly openedAt: number;
  /** The `time` at which the camera began to move by itself. Undefined while the learner holds it. */
  readonly cameraSince?: number;
  /** The dials that have been touched, which play no more. */
  readonly held: DialValues;
  /** The name of the dial that typing sets. */
  readonly picked?: string;
  /** What is being typed, and whether Enter has just refused it. */
  readonly entry?: { readonly text: string; readonly isRefused?: boolean };
  /** The handle that the pointer moves, by the name of its first dial, with where and when the pointer last was. */
  readonly grip?: Cell & { readonly name: string; readonly pane: number; readonly at: number };
  /** Whether the last drag began away from every handle, and so turns the view. */
  readonly isTurning?: boolean;
  /** Whether the exercise has been checked since a dial last changed. */
  readonly isChecked: boolean;
  /** The last command that `c` gave, in phrases. */
  readonly command?: readonly string[];
  readonly hasQuit: boolean;
}

export const stepOf = ({ course, lessonIndex, stepIndex }: LessonState): Step =>
  course.lessons[lessonIndex].steps[stepIndex];

/** A step as it opens. */
export function openStep(
  course: Course,
  lessonIndex: number,
  stepIndex: number,
  screen: TerminalState,
  now = 0,
): LessonState {
  const step = course.lessons[lessonIndex].steps[stepIndex];
  const { held = {}, camera, reveals } = course.presets?.get(step) ?? {};
  const viewer: ViewerState = {
    ...initialState(screen, [], { ...BASE_VIEW, ...step.view, ...course.given, ...camera, spin: 0 }),
    file: { status: 'shown', scene: UNIT_BALL, contents: sceneContents(UNIT_BALL), notes: [] },
    now,
  };
  const motion = { isPlaying: true, time: 0, openedAt: now, held, cameraSince: camera?.rotate ? undefined : 0 };
  const dials = dialsOf(step, course);
  const picked = answerIn(dials) ?? Object.keys(dials)[0];
  const state = {
    course,
    lessonIndex,
    stepIndex,
    viewer: change(viewer, {}),
    ...motion,
    picked,
    isChecked: false,
    hasQuit: false,
  };
  return reveals ? solved(state) : state;
}

/** The user's model or the step's own, whole. */
export const wholeModelOf = ({ model }: Step, course: Course): Scene =>
  model ? inUnitBall(course.model ?? model) : UNIT_BALL;

export const dialsOf = (step: Step, course: Course): Readonly<Record<string, Dial>> =>
  typeof step.dials === 'function' ? step.dials(wholeModelOf(step, course)) : (step.dials ?? {});

export const dialsIn = (state: LessonState): Readonly<Record<string, Dial>> => dialsOf(stepOf(state), state.course);

/** The name of the dial that an exercise asks for, if it asks for one. */
export const answerIn = (dials: Readonly<Record<string, Dial>>): string | undefined =>
  Object.keys(dials).find((name) => dials[name].isAnswer);

export const isAnswerPicked = (state: LessonState): boolean => dialsIn(state)[state.picked ?? '']?.isAnswer ?? false;

/** By the size of the screen: up to how many triangles edges stay apart, and else how many slices of each kind do. */
const WIREFRAMES = [
  { columns: 200, rows: 60, triangles: 400, slices: 6 },
  { columns: 120, rows: 36, triangles: 130, slices: 4 },
  { columns: 0, rows: 0, triangles: 50, slices: 2 },
];

const wireframeFor = ({ course, viewer: { screen } }: LessonState) =>
  WIREFRAMES.filter(({ columns, rows }) => course.isForSlides || (screen.columns >= columns && screen.rows >= rows))[0];

/** The model as the step draws it. */
export function modelOf(state: LessonState): Scene {
  const { simplifies, isWireframe, model } = stepOf(state);
  const whole = wholeModelOf(stepOf(state), state.course);
  if (!(simplifies || isWireframe) || !model || !state.course.model) return whole;
  const [quick, { triangles, slices }] = [simplifiedScene(whole, QUICK_TRIANGLES), wireframeFor(state)];
  return isWireframe && sceneContents(quick).triangles > triangles ? slicedScene(quick, slices) : quick;
}

const SWAY_DEGREES = 35;

/** The view's `rotate`, with what the camera has done by itself. */
export function rotateOf(state: LessonState): Vec3 {
  const { camera } = stepOf(state);
  const view = optionsOf(state.viewer);
  if (state.cameraSince === undefined || !camera || camera === 'fixed') return view.rotate;
  const turns = (state.time - state.cameraSince) / PERIOD;
  return turnAboutUp(view, camera === 'spin' ? 360 * turns : SWAY_DEGREES * Math.sin(2 * Math.PI * turns));
}

export const valuesOf = (state: LessonState): DialValues =>
  Object.fromEntries(
    Object.entries(dialsIn(state)).map(([name, dial]) => [name, state.held[name] ?? playedValue(dial, state.time)]),
  );

export function situationOf(state: LessonState): Situation {
  const options = optionsOf(state.viewer);
  const view: View = { ...options, background: stageFor(options.colors), rotate: rotateOf(state) };
  return { dials: valuesOf(state), view, model: modelOf(state) };
}

/** What the step shows now. */
export function contentOf(state: LessonState): StepContent {
  const situation = situationOf(state);
  const content = stepOf(state).show(situation);
  if (slicingOf(situation.model) && wireframeFor(state) === WIREFRAMES.at(-1))
    return { ...content, panes: content.panes.filter(({ isSpare }) => !isSpare) };
  if (!state.isChecked || !content.check?.isRight) return content;
  const { panes = content.panes, formula = [] } = content.revealed ?? {};
  return { ...content, panes, formula: [...content.formula, ...formula] };
}

/**
 * Sets some dials, and picks the first of them unless an answer is awaited.
 * More changes may follow, so for a moment frames are cheap ones.
 */
export const holding = (state: LessonState, values: DialValues): LessonState => ({
  ...state,
  viewer: change(state.viewer, {}),
  held: { ...state.held, ...values },
  picked: isAnswerPicked(state) ? state.picked : Object.keys(values)[0],
  isChecked: false,
});

/** An exercise with a right answer: the learner's own, if it is one. */
export function solved(state: LessonState): LessonState {
  const { check } = contentOf(state);
  return check ? { ...(check.isRight ? state : holding(state, check.solution)), isChecked: true } : state;
}

export const hasMovingCamera = ({ camera }: Step): boolean => camera === 'spin' || camera === 'sway';

/** Whether a step has anything that moves by itself. */
export const canPlay = (state: LessonState): boolean =>
  hasMovingCamera(stepOf(state)) || Object.values(dialsIn(state)).some(({ plays }) => plays);

/** Whether the picture changes with time alone. */
export function isLessonPlaying(state: LessonState): boolean {
  if (state.overlay || state.showsHelp || !state.isPlaying) return false;
  if (hasMovingCamera(stepOf(state)) && state.cameraSince !== undefined) return true;
  return Object.entries(dialsIn(state)).some(([name, { plays }]) => plays && !(name in state.held));
}
