import { sceneContents } from '../analysis/measure.ts';
import type { Vec3 } from '../math/vector.ts';
import { turnAboutUp } from '../scene/orientation.ts';
import type { Scene } from '../scene/scene.ts';
import type { View } from '../scene/view.ts';
import type { Choices } from '../settings/options.ts';
import type { TerminalState } from '../terminal/frame-loop.ts';
import { optionsOf } from '../viewer/in-effect.ts';
import { initialState, type ViewerState } from '../viewer/state.ts';
import { playedValue } from './dials.ts';
import { BASE_VIEW, inUnitBall, stageFor, UNIT_BALL } from './kit/stage.ts';
import { type Lesson, PERIOD, type Situation, type Step } from './lesson.ts';

/** What stays the same for a whole run. */
export interface Course {
  readonly lessons: readonly Lesson[];
  /** The user's options. Their background colors only a slide's page: the pictures keep their own. */
  readonly given: Choices;
  /** The model that was given on the command line. */
  readonly model?: Scene;
}

export interface LessonState {
  readonly course: Course;
  readonly lessonIndex: number;
  readonly stepIndex: number;
  readonly showsMenu: boolean;
  /** A viewer of the unit ball. It keeps the screen, the clock, the camera and the light. */
  readonly viewer: ViewerState;
  readonly isPlaying: boolean;
  readonly time: number;
  readonly triggeredAt: number;
  /** The dials that have been touched, which play no more. */
  readonly held: Readonly<Record<string, number>>;
  /** The `time` at which the camera began to move by itself. Undefined while the learner holds it. */
  readonly cameraSince?: number;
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
  const { view, startTime = 0 } = course.lessons[lessonIndex].steps[stepIndex];
  const viewer: ViewerState = {
    ...initialState(screen, [], { ...BASE_VIEW, ...view, ...course.given, spin: 0 }),
    file: { status: 'shown', scene: UNIT_BALL, contents: sceneContents(UNIT_BALL), notes: [] },
    now,
  };
  const motion = { isPlaying: true, time: startTime, triggeredAt: 0, held: {}, cameraSince: startTime };
  return { course, lessonIndex, stepIndex, showsMenu: false, viewer, ...motion, hasQuit: false };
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

export function situationOf(state: LessonState): Situation {
  const { dials = {}, model, startTime = 0 } = stepOf(state);
  const { held, time, triggeredAt } = state;
  const options = optionsOf(state.viewer);
  const view: View = { ...options, background: stageFor(options.colors), rotate: rotateOf(state) };
  const values = Object.entries(dials).map(([name, dial]) => [name, held[name] ?? playedValue(dial, time - startTime)]);
  const shown = model ? inUnitBall(state.course.model ?? model) : UNIT_BALL;
  return { dials: Object.fromEntries(values), view, model: shown, time, triggeredAt };
}

const hasMovingCamera = ({ camera }: Step): boolean => camera === 'spin' || camera === 'sway';

/** Whether a step has anything that moves by itself. */
export const canPlay = (step: Step): boolean =>
  hasMovingCamera(step) || step.trigger !== undefined || Object.values(step.dials ?? {}).some(({ plays }) => plays);

/** Whether the picture changes with time alone. */
export function isLessonPlaying(state: LessonState): boolean {
  const step = stepOf(state);
  if (state.showsMenu || !state.isPlaying) return false;
  if (step.trigger || (hasMovingCamera(step) && state.cameraSince !== undefined)) return true;
  return Object.entries(step.dials ?? {}).some(([name, { plays }]) => plays && !(name in state.held));
}
