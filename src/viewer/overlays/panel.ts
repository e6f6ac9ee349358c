import { cachedLast } from '../../base/cached.ts';
import { clamp } from '../../math/scalar.ts';
import type { Label } from '../../present/label.ts';
import { BOLD, BORDER, glyphsFor, INVERSE, type Line, placeBox, shortened } from '../../present/text-layout.ts';
import type { Options } from '../../settings/options.ts';
import type { TerminalState } from '../../terminal/frame-loop.ts';
import { ROWS } from '../controls/rows.ts';
import { freeRows, PANEL_COLUMNS, panelRows } from '../room.ts';
import type { ViewerState } from '../state.ts';

const LABEL_COLUMNS = 15;

/** Each line is a heading, or the index of a row. */
const ENTRIES = ROWS.flatMap(({ group }, i) => (group === ROWS[i - 1]?.group ? [i] : [group, i]));

/** The entries in sight, with the selected one as near the middle as can be. */
function visibleEntries(rows: number, selected: number): (string | number)[] {
  const count = clamp(rows - BORDER.rows, 1, ENTRIES.length);
  const first = clamp(ENTRIES.indexOf(selected) - (count >> 1), 0, ENTRIES.length - count);
  return ENTRIES.slice(first, first + count);
}

const build = cachedLast(
  ({ columns, capabilities }: TerminalState, row: number, rows: number, selected: number, ...values: string[]) => {
    const glyphs = glyphsFor(capabilities);
    const width = row > 0 ? columns : Math.min(PANEL_COLUMNS, columns);
    const inside = width - BORDER.columns;
    const labelWidth = Math.min(LABEL_COLUMNS, Math.ceil(inside / 2));
    const entries = visibleEntries(rows, selected);
    const lines = entries.map((entry, i): Line => {
      if (typeof entry === 'string') return [[entry, BOLD]];
      const label = shortened(` ${ROWS[entry].label}`, labelWidth, glyphs).padEnd(labelWidth);
      const text = label + shortened(values[i], inside - labelWidth, glyphs);
      return [entry === selected ? [text.padEnd(inside), INVERSE] : [text]];
    });
    const [left, down, up, right] = glyphs.arrows;
    const more = (entries[0] === ENTRIES[0] ? '' : up) + (entries.at(-1) === ENTRIES.at(-1) ? '' : down);
    const footer = `${left}${right} change, Bksp resets`;
    return placeBox({ column: columns - width, row, width, title: `Settings ${more}`.trim(), footer, lines }, glyphs);
  },
);

export function panelLabels(state: ViewerState, options: Options): Label[] {
  const rows = panelRows(state);
  const entries = visibleEntries(rows, state.panelRow);
  const values = entries.map((entry) => (typeof entry === 'number' ? ROWS[entry].show(state, options) : ''));
  return build(state.screen, freeRows(state) - rows, rows, state.panelRow, ...values);
}
