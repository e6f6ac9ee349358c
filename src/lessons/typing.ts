// Typing the value of a dial.

import { cycle, type Direction } from '../settings/kinds.ts';
import { editLine } from '../viewer/lists/line-editor.ts';
import { typedValue } from './dials.ts';
import { dialsIn, holding, isAnswerPicked, type LessonState } from './state.ts';

/** A longer one would not fit beside its name. */
const LONGEST_ENTRY = 40;

export const pickNext = (state: LessonState, direction: Direction): LessonState => ({
  ...state,
  picked: state.picked && cycle(Object.keys(dialsIn(state)), state.picked, direction),
});

/** The state with an entry open, if this key opens one. */
export function beginTyping(state: LessonState, key: string): LessonState | undefined {
  return state.picked && /^[-\d.(=]$/.test(key) ? { ...state, entry: { text: key.replace('=', '') } } : undefined;
}

/** An answer is checked as soon as it is given. */
function commit(state: LessonState, text: string): LessonState {
  const { picked = '' } = state;
  if (text.trim() === '') return { ...state, entry: undefined };
  const value = typedValue(dialsIn(state)[picked], text);
  if (value === undefined) return { ...state, entry: { text, isRefused: true } };
  return { ...holding(state, { [picked]: value }), entry: undefined, isChecked: isAnswerPicked(state) };
}

export function typeKey(state: LessonState, key: string, text: string): LessonState {
  if (key === 'ESCAPE') return { ...state, entry: undefined };
  if (key === 'ENTER' || key === 'KP_ENTER') return commit(state, text);
  if (key === 'TAB' || key === 'SHIFT_TAB') {
    const next = commit(state, text);
    return next.entry ? next : { ...pickNext(next, key === 'TAB' ? 1 : -1), entry: { text: '' } };
  }
  const edited = editLine(text, key);
  return edited === undefined || edited.length > LONGEST_ENTRY ? state : { ...state, entry: { text: edited } };
}
