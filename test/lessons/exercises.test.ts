import { expect, test } from 'vitest';
import { contentOf } from '../../src/lessons/state.ts';
import { LESSONS } from '../../src/lessons/table.ts';
import { open, press, STEPS, variantsOf, wordsOf } from './support.ts';

/** Types each value in turn, as a student would, and has the result checked. */
function answered(name, number, values) {
  const typed = values.reduce(
    (state, value, i) => press(state, ...(i ? ['TAB'] : ['=']), ...String(value)),
    open(name, number),
  );
  const state = press(typed, 'ENTER');
  return wordsOf(state.isChecked ? state : press(state, 'ENTER')).replace(/\s+/g, ' ');
}

// Each right answer is worked out here from the question.
// biome-ignore format: one exercise a line
const ANSWERS = [
  ['rotation', 7, ['0.7*cos 60 - 0.2*sin 60'], [0.52], '0.52 is where a turn of -60° leads'],
  ['rotation', 8, [90, -90], [90, 0], 'red axis is 90° from (0.00, 0.00, 1.00)'],
  ['rotation', 8, [-270, 270], [30, 270], 'the green one is 60° off'],
  ['projection', 4, [0.6 * 0.75], [0.9], '0.9 has z with the wrong sign. The eye is 3.00 from the screen and 4.00'],
  ['transforms', 7, [0.7 / 0.5, 0.5], [0.7, 0.5], '0.50 × 0.70 = 0.35, where the goal has 0.70'],
  ['hierarchy', 5, [90, -75], [0, 75], 'swing the whole arm by 15°'],
  ['hierarchy', 5, [15, 75], [15, 0], 'The hand is 1.24 from the shoulder, and the target 0.98'],
  ['rasterization', 6, [6], [5], '5 is too low. The crossings are at x = 1.36 and 6.97'],
  ['z-buffer', 7, [4 - 2 / (1 / 2 + 1 / 8)], [-1], '-1 is halfway in depth, not on the screen'],
  ['normals', 6, [-1.6], [1.6], '1.6 is the y of v × u'],
  ['depth-cue', 3, [0.6], [0], '0 is too low. That z would give 0.1 + 0.9 × (0.00 + 1) / 2 = 0.55'],
  ['diffuse', 4, ['0.866*0.72 - 0.5*0.262'], [0.75], '0.75 is too high. Add up 0.500 × (-0.262) + 0.000 × 0.643'],
  ['light-color', 3, ['red'], ['white'], 'In the green channel, white has 1.00. Light times body gives 0.00 × 1.00 = 0.00'],
  ['hidden-lines', 5, [0.12], [1.5], /At 1\.50, [1-9]\d hidden pixels/],
  ['hidden-lines', 5, [0.1], [0], /At 0\.00, pixels lost: [1-9]\d/],
  ['phong', 4, [2 * 30, 0], [30, 0], 'R misses V by 30°. N is 30° from V'],
  ['phong', 5, [20], [40], '(cos 15°)^40 = 0.25, so the highlight is too narrow'],
  ['shading', 4, [0.6], [0.99], '0.99 is what Phong shading gives'],
  ['cook-torrance', 7, ['1/sqrt(5*pi)'], [0.4], '0.40²) = 1.99. A smoother surface'],
  ['collision', 4, [0.27], [0.3], 'In frame 5 the bullet is at -0.85 + 5 × 0.30 = 0.65, in the wall'],
];

test.each(ANSWERS)('%s %i takes %j, and has a hint for %j', (name, number, right, wrong, hint) => {
  expect(answered(name, number, right)).toMatch(/ Right: /);
  expect(answered(name, number, wrong)).toContain('Not yet: ');
  expect(answered(name, number, wrong)).toMatch(hint);
});

const EXERCISES = STEPS.filter(({ step }) => step.isExercise);

test('each lesson ends with one or two exercises, and all are tried above', () => {
  for (const { steps } of LESSONS)
    expect(steps.map(({ isExercise }) => (isExercise ? 'e' : 's')).join('')).toMatch(/^s+ee?$/);
  expect(EXERCISES.map(({ name, number }) => name + number)).toEqual([
    ...new Set(ANSWERS.map(([name, number]) => name + number)),
  ]);
});

test.each(EXERCISES)('$name $number opens unsolved, and ! solves it whatever a teacher has set', ({ name, number }) => {
  const state = open(name, number);
  expect(contentOf(state).check.isRight).toBe(false);
  expect(press(state, 'ENTER', 'ENTER').stepIndex).toBe(number - 1);
  for (const each of variantsOf(state)) expect(wordsOf(press(each, '!'))).toContain(' Right: ');
});

test('the working shows only once the answer is right, and Enter then goes on', () => {
  const [wrong, right] = ['0.5', '0.18'].map((answer) => press(open('rotation', 7), ...answer, 'ENTER'));
  expect([wrong, right].map((state) => wordsOf(state).includes("x' = c x − s y"))).toEqual([false, true]);
  expect([wrong, right].map((state) => press(state, 'ENTER').stepIndex)).toEqual([6, 7]);
  expect(wordsOf(press(right, 'z'))).toContain('Enter checks');
  // At 75°, x' is 0.7 × 0.26 − 0.2 × 0.97.
  expect(wordsOf(press(right, 'z', ...'-0.01', 'ENTER'))).toContain('Right: -0.01');
});
