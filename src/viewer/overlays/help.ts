import { cachedLast } from '../../base/cached.ts';
import type { Label } from '../../present/label.ts';
import {
  BOLD,
  BORDER,
  centered,
  DIM,
  glyphsFor,
  INVERSE,
  type Line,
  lineWidth,
  placeBox,
} from '../../present/text-layout.ts';
import type { TerminalState } from '../../terminal/frame-loop.ts';
import { KEYS } from '../controls/keys.ts';
import { freeRows } from '../room.ts';
import type { ViewerState } from '../state.ts';

const GAP = 3;
const TITLE = 'Keys (to learn how it draws: ttymesh lesson)';

/** Groups one below another, with the keys in a column of their own. */
function stack(headings: string[]): Line[] {
  const keyWidth = Math.max(...headings.flatMap((heading) => KEYS[heading].map(({ label }) => label.length))) + 2;
  const lines = headings.flatMap((heading): Line[] => [
    [],
    [[heading, KEYS[heading] === Object.values(KEYS)[0] ? INVERSE : DIM]],
    ...KEYS[heading].map(({ label, help }): Line => [[label.padEnd(keyWidth), BOLD], [help]]),
  ]);
  return lines.slice(1);
}

const widthOf = (lines: Line[]): number => Math.max(...lines.map(lineWidth));

/** Two columns where they fit. */
const helpLines = cachedLast((columns: number): Line[] => {
  const headings = Object.keys(KEYS);
  const half = Math.ceil(headings.length / 2);
  const [left, right] = [stack(headings.slice(0, half)), stack(headings.slice(half))];
  const indent = widthOf(left) + GAP;
  if (indent + widthOf(right) + BORDER.columns > columns) return stack(headings);
  return Array.from({ length: Math.max(left.length, right.length) }, (_, i): Line => {
    const start = left[i] ?? [];
    return [...start, [' '.repeat(indent - lineWidth(start))], ...(right[i] ?? [])];
  });
});

const hiddenLines = (columns: number, rows: number): number =>
  Math.max(0, helpLines(columns).length - Math.max(1, rows - BORDER.rows));

/** How far the help can scroll. */
export const lastHelpRow = (state: ViewerState): number => hiddenLines(state.screen.columns, freeRows(state));

const build = cachedLast(({ columns, capabilities }: TerminalState, rows: number, scroll: number): Label[] => {
  const glyphs = glyphsFor(capabilities);
  const all = helpLines(columns);
  const hidden = hiddenLines(columns, rows);
  const first = Math.min(scroll, hidden);
  const lines = all.slice(first, first + all.length - hidden);
  const width = Math.min(columns, widthOf(all) + BORDER.columns);
  const footer = hidden > 0 ? `${glyphs.arrows.slice(1, 3)} more, Esc closes` : 'Esc closes';
  const [column, row] = [centered(width, columns), centered(lines.length + BORDER.rows, rows)];
  return placeBox({ column, row, width, title: TITLE, footer, lines }, glyphs);
});

export const helpLabels = (state: ViewerState): Label[] => build(state.screen, freeRows(state), state.helpRow);
