import { BOLD, DIM, INVERSE, type Line, lineWidth, type Span } from '../present/text-layout.ts';
import { keysOf } from './dials.ts';
import { GREEN, RED } from './kit/marks.ts';
import type { LessonPane } from './lesson.ts';
import { canPlay, isLessonPlaying, type LessonState, stepOf } from './state.ts';

/** Every sign that lessons use beyond ASCII, and how a plain terminal spells it. */
export const SPELLINGS: Readonly<Record<string, string>> = {
  '×': '*',
  '·': '.',
  '−': '-',
  '°': 'deg',
  '²': '^2',
  '⁴': '^4',
  '≤': '<=',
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

type Hint = readonly [keys: string, does: string];

const ARROWS: Readonly<Record<string, string>> = { LEFT: '←', RIGHT: '→', UP: '↑', DOWN: '↓' };

/** What there is to try in this step. */
export function stepHints(state: LessonState): Hint[] {
  const step = stepOf(state);
  const dials = Object.values(step.dials ?? {});
  const hints = dials.map((dial): Hint => {
    const keys = keysOf(dial).map((key) => ARROWS[key] ?? key);
    return [(typeof dial.keys === 'string' ? keys.reverse() : keys).join(' '), dial.label];
  });
  if (step.trigger) hints.unshift([step.trigger.key, step.trigger.label]);
  if (step.movesLight) hints.push(['w a s d', 'light']);
  if (step.camera !== 'fixed') hints.push(['arrows', 'turn']);
  if (canPlay(step)) hints.push(['space', isLessonPlaying(state) ? 'stop' : 'play']);
  return [...hints, ['r', 'reset'], ...modelHint(state)];
}

/** In a step that cannot show the user's model, says which step does. */
function modelHint(state: LessonState): Hint[] {
  const index = state.course.lessons[state.lessonIndex].steps.findIndex(({ model }) => model);
  return state.course.model && !stepOf(state).model && index >= 0 ? [['Your model', `is in step ${index + 1}`]] : [];
}

export const MOVING_ON: readonly Hint[] = [
  ['n', 'next'],
  ['p', 'back'],
  ['m', 'menu'],
  ['q', 'quit'],
];

/** On as few lines as hold them. */
export function hintLines(hints: readonly Hint[], width: number): Line[] {
  const lines: Span[][] = [];
  for (const [keys, does] of hints) {
    const hint: Line = [
      [keys, BOLD],
      [` ${does}`, DIM],
    ];
    const last = lines.at(-1);
    if (last && lineWidth(last) + 2 + lineWidth(hint) <= width) last.push(['  '], ...hint);
    else lines.push([...hint]);
  }
  return lines;
}
