// From the words of `--set` to a step's values, and back.

import { UsageError } from '../base/errors.ts';
import { shellQuote } from '../files/shell-quote.ts';
import { clamp } from '../math/scalar.ts';
import { vectorAt } from '../math/vector.ts';
import { parseNumbers } from '../settings/kinds.ts';
import { ZOOM_LIMITS } from '../settings/table.ts';
import { optionsOf } from '../viewer/in-effect.ts';
import { expectedOf, typedValue } from './dials.ts';
import { roundedVector } from './kit/formula.ts';
import type { Step } from './lesson.ts';
import {
  type Course,
  contentOf,
  dialsIn,
  dialsOf,
  hasMovingCamera,
  type LessonState,
  type Preset,
  rotateOf,
  stepOf,
  valuesOf,
} from './state.ts';

export type Assignment = readonly [name: string, text: string];

/** All that `--set` can name in a step. */
export const settableNames = (step: Step, course: Course): string[] => [
  ...Object.keys(dialsOf(step, course)),
  ...(step.camera === 'fixed' ? [] : ['rotate']),
  'zoom',
  ...(step.isExercise ? ['reveal'] : []),
];

/**
 * Passes over names that the step does not have.
 * @throws UsageError for a value that it cannot take, which names the step as `place`
 */
export function presetOf(step: Step, course: Course, assignments: readonly Assignment[], place: string): Preset {
  const names = settableNames(step, course);
  let preset: Preset = { held: {}, camera: {}, reveals: false };
  for (const [name, text] of assignments.filter(([each]) => names.includes(each))) {
    const refuse = (expected: string): never => {
      throw new UsageError(`--set ${name} takes ${expected} in ${place}, not '${text}'`);
    };
    if (name === 'rotate') {
      const rotate = vectorAt(parseNumbers(text, 3) ?? refuse('three angles, X,Y,Z'));
      preset = { ...preset, camera: { ...preset.camera, rotate } };
    } else if (name === 'zoom') {
      const [zoom = 0] = parseNumbers(text, 1) ?? [];
      if (zoom !== clamp(zoom, ...ZOOM_LIMITS)) refuse(ZOOM_LIMITS.join(' to '));
      preset = { ...preset, camera: { ...preset.camera, zoom } };
    } else if (name === 'reveal') {
      preset = { ...preset, reveals: ['yes', 'no'].includes(text) ? text === 'yes' : refuse('yes or no') };
    } else {
      const dial = dialsOf(step, course)[name];
      preset = { ...preset, held: { ...preset.held, [name]: typedValue(dial, text) ?? refuse(expectedOf(dial)) } };
    }
  }
  return preset;
}

/** The command that opens the step as it stands. A line may break between the phrases. */
export function stepCommand(state: LessonState): string[] {
  const { course, lessonIndex, stepIndex } = state;
  const [step, values] = [stepOf(state), valuesOf(state)];
  const changed = Object.entries(dialsIn(state)).filter(
    ([name, { plays, start }]) => plays || !Object.is(values[name], start),
  );
  const assignments = changed.map(([name, { names }]) => `${name}=${names?.[values[name]] ?? values[name]}`);

  const [rotate, ownRotate] = [rotateOf(state), step.view?.rotate ?? ([0, 0, 0] as const)].map((angles) =>
    roundedVector(angles, 6).join(),
  );
  if (hasMovingCamera(step) || rotate !== ownRotate) assignments.push(`rotate=${rotate}`);
  const { zoom } = optionsOf(state.viewer);
  if (zoom !== (step.view?.zoom ?? 1)) assignments.push(`zoom=${zoom}`);
  if (state.isChecked && contentOf(state).check?.isRight) assignments.push('reveal=yes');
  return [
    `ttymesh lesson ${course.lessons[lessonIndex].name}`,
    ...(step.model ? (course.modelWords ?? []).map(shellQuote) : []),
    `--step ${stepIndex + 1}`,
    ...assignments.map((assignment) => `--set ${assignment}`),
  ];
}
