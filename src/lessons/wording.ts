import { sceneContents } from '../analysis/measure.ts';
import { BOLD, DIM, INVERSE, type Line, lineWidth, type Span, wrapped } from '../present/text-layout.ts';
import { dialText, expectedOf, keysOf } from './dials.ts';
import { GREEN, RED } from './kit/marks.ts';
import { slicingOf } from './kit/wires.ts';
import type { Check, Dial, LessonPane, StepContent } from './lesson.ts';
import {
  answerIn,
  canPlay,
  dialsIn,
  isLessonPlaying,
  type LessonState,
  modelOf,
  stepOf,
  valuesOf,
  wholeModelOf,
} from './state.ts';

/** Every sign that lessons use beyond ASCII, and how a plain terminal spells it. */
export const SPELLINGS: Readonly<Record<string, string>> = {
  '×': '*',
  '·': '.',
  '−': '-',
  '°': 'deg',
  '²': '^2',
  '⁴': '^4',
  '≤': '<=',
  '√': 'sqrt',
  π: 'pi',
  α: 'a',
  '←': '<',
  '→': '>',
  '↑': '^',
  '↓': 'v',
  '├': '|',
  '└': '`',
  '│': '|',
  '█': '#',
};

export const inAscii = (text: string): string => text.replace(/[^ -~]/g, (sign) => SPELLINGS[sign] ?? '?');

export function titleLine(state: LessonState): Line {
  const { name, steps } = state.course.lessons[state.lessonIndex];
  return [[` ${name} ${state.stepIndex + 1}/${steps.length} `, INVERSE], [' '], [stepOf(state).title, BOLD]];
}

const VERDICTS: Record<NonNullable<LessonPane['verdict']>, Span> = {
  wrong: ['Wrong: ', { color: RED, bold: true }],
  right: ['Right: ', { color: GREEN, bold: true }],
};

export const captionLine = ({ caption = '', verdict }: LessonPane): Line =>
  verdict ? [VERDICTS[verdict], [caption, BOLD]] : [[caption, BOLD]];

const hint = (keys: string, does: string): Line => [
  [keys, BOLD],
  [` ${does}`, DIM],
];

const ARROWS: Readonly<Record<string, string>> = { LEFT: '←', RIGHT: '→', UP: '↑', DOWN: '↓' };

/** Its keys, its name and its value, which is padded so that the line holds still. */
function dialHint(name: string, dial: Dial, value: number, isPicked: boolean): Line {
  const keys = keysOf(dial).map((key) => ARROWS[key] ?? key);
  const widest = dial.plays ? (dial.names ?? dial.range.map((end) => dialText(dial, end))) : [];
  const text = dialText(dial, value);
  return [
    [(typeof dial.keys === 'string' ? keys.reverse() : keys).join('/'), BOLD],
    [`${keys.length > 0 ? ' ' : ''}${name}=`, DIM],
    [text, isPicked ? INVERSE : {}],
    [' '.repeat(Math.max(0, ...widest.map(({ length }) => length - text.length)))],
  ];
}

/** Says so if the step draws less than the whole model. */
export function simplifiedNote(state: LessonState): Line[] {
  const model = modelOf(state);
  if (model === wholeModelOf(stepOf(state), state.course)) return [];
  const [slices, { triangles, points }] = [slicingOf(model), sceneContents(model)];
  const rest = slices ? `${slices.planeCount} slices` : triangles > 0 ? `${triangles} triangles` : `${points} points`;
  return [hint('Simplified', `to ${rest}`)];
}

/** Says what has become of the user's model, if the step does not show it as it is. */
function modelHint(state: LessonState): Line[] {
  const [step, { course }] = [stepOf(state), state];
  const index = course.lessons[state.lessonIndex].steps.findIndex(({ model }) => model);
  if (!course.model || index < 0) return [];
  return step.model ? simplifiedNote(state) : [hint('Your model', `is in step ${index + 1}`)];
}

/** The dials, and what else there is to try in this step. */
export function stepHints(state: LessonState, { panes }: StepContent): Line[] {
  const { trigger, camera } = stepOf(state);
  const [dials, values] = [Object.entries(dialsIn(state)), valuesOf(state)];
  const hasHandle = panes.some(({ marks = [] }) => marks.some(({ handle }) => handle));
  return [
    ...dials.map(([name, dial]) => dialHint(name, dial, values[name], name === state.picked)),
    ...(trigger ? [hint(trigger.key, trigger.label)] : []),
    ...(dials.length > 1 ? [hint('Tab', 'pick')] : []),
    ...(dials.length > 0 ? [hint('=', 'to type')] : []),
    ...(hasHandle ? [hint('drag', 'a dot')] : camera === 'fixed' ? [] : [hint('arrows', 'turn')]),
    ...(canPlay(state) ? [hint('space', isLessonPlaying(state) ? 'stop' : 'play')] : []),
    ...modelHint(state),
  ];
}

export const MOVING_ON: readonly Line[] = [hint('n', 'next'), hint('p', 'back'), hint('?', 'help'), hint('q', 'quit')];

/** On as few lines as hold them. */
export function hintLines(hints: readonly Line[], width: number): Line[] {
  const lines: Span[][] = [];
  for (const each of hints) {
    const last = lines.at(-1);
    if (last && lineWidth(last) + 2 + lineWidth(each) <= width) last.push(['  '], ...each);
    else lines.push([...each]);
  }
  return lines;
}

/** What is being typed, in place of the hints. */
export function entryLine(state: LessonState, width: number): Line {
  const { picked = '', entry } = state;
  const typed: Line = [[`${picked} = `], [inAscii(entry?.text ?? ''), BOLD], [' ', INVERSE], ['  ']];
  const expected = `${entry?.isRefused ? 'It takes ' : ''}${expectedOf(dialsIn(state)[picked])}`;
  const [advice] = wrapped(expected, Math.max(1, width - lineWidth(typed)));
  return [...typed, [advice, entry?.isRefused ? { color: RED, bold: true } : DIM]];
}

/** What an exercise says to the learner: a word in its color, and then a sentence or two. */
export function feedbackOf(state: LessonState, { isRight, hint, solution }: Check, hasKeys: boolean): [Span, string] {
  const values = valuesOf(state);
  const answer = answerIn(dialsIn(state));
  if (answer && Number.isNaN(values[answer])) {
    const { names, keys } = dialsIn(state)[answer];
    const rest = 'and press Enter. If you are stuck, ! shows it.';
    return names
      ? [['Choose', BOLD], ` your answer with ${keys}, or type = and its name, ${rest}`]
      : [['Type', BOLD], ` your answer ${rest}`];
  }
  if (!state.isChecked) return [['Enter', BOLD], ' checks your answer. If you are stuck, ! shows a right one.'];
  if (!isRight) return [['Not yet:', { color: RED, bold: true }], ` ${hint}`];
  const given = Object.keys(solution).map(
    (name) => (name === answer ? '' : `${name} = `) + dialText(dialsIn(state)[name], values[name]),
  );
  return [hasKeys ? VERDICTS.right : ['Answer: ', VERDICTS.right[1]], `${given.join(', ')}.`];
}
