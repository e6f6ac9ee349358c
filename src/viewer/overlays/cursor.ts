// The measuring cursor, and the status line that goes with it.
import { BLACK, fromSrgb } from '../../image/color.ts';
import { type Label, textWidth } from '../../present/label.ts';
import { BOLD, DIM, glyphsFor, type Line, lineWidth, placeLine, shortened } from '../../present/text-layout.ts';
import { isPicking, shownFile, type ViewerState } from '../state.ts';

const CURSOR = { color: BLACK, background: fromSrgb(1, 0.85, 0.1), bold: true };

/** The most needed first. */
const HINTS = [
  ['Enter', 'picks'],
  ['.', 'next'],
  ['Esc', 'leaves'],
  ['arrows', 'move'],
  ['Shift', 'faster'],
].map(
  ([key, action]): Line => [
    [` ${key}`, BOLD],
    [` ${action} `, DIM],
  ],
);

/** An overlay takes the arrows, or lies over the picture. */
export const showsCursor = (state: ViewerState): boolean =>
  state.measuring?.cursor !== undefined &&
  (state.overlay === undefined || state.overlay === 'matrix') &&
  shownFile(state).status === 'shown';

export function cursorLabels(state: ViewerState): Label[] {
  const cursor = state.measuring?.cursor;
  return cursor && showsCursor(state) ? [{ ...cursor, text: '+', ...CURSOR }] : [];
}

/** The figures take the whole line if they need it, and the hints get what is left. */
export function cursorStatus(state: ViewerState): Label[] {
  const { columns, rows, capabilities } = state.screen;
  const message = isPicking(state) ? 'working...' : (state.notice ?? state.measuring?.under?.text ?? 'nothing here');
  const text = shortened(` ${message}`, columns, glyphsFor(capabilities));
  const room = columns - textWidth(text);
  const hint = HINTS.filter((_, i) => lineWidth(HINTS.slice(0, i + 1).flat()) < room).flat();
  return placeLine([[text], [' '.repeat(room - lineWidth(hint))], ...hint], 0, rows - 1, columns);
}
