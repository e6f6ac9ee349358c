import { BOLD, INVERSE, padded } from '../../present/text-layout.ts';
import { type Action, bothWays } from '../controls/keys.ts';
import { ROWS, type Row, resetFields } from '../controls/rows.ts';
import { optionsOf } from '../in-effect.ts';
import type { ViewerState } from '../state.ts';
import { NUMBER_STARTS, type RowList, stepClicked, stepperOf } from './list.ts';

const LABEL_COLUMNS = 15;

/** Each line is a heading, or the index of a row. */
const ENTRIES = ROWS.flatMap(({ group }, i) => (group === ROWS[i - 1]?.group ? [i] : [group, i]));

const rowIn = (state: ViewerState): Row => ROWS[state.panelRow];
const resetRow: Action = (state) => resetFields(state, rowIn(state).fields);

/** A value that has no names to step through is typed. */
export function editRow(state: ViewerState): ViewerState {
  const { typing, turn } = rowIn(state);
  return typing && !typing.names ? { ...state, typed: '' } : turn(state, 1);
}

export const SETTINGS_PANEL: RowList = {
  count: () => ENTRIES.length,
  selected: ({ panelRow }) => ENTRIES.indexOf(panelRow),
  select: (state, index) => ({ ...state, panelRow: Number(ENTRIES[index]) }),
  isHeading: (index) => typeof ENTRIES[index] === 'string',
  line(state, index, width, glyphs) {
    const entry = ENTRIES[index];
    if (typeof entry === 'string') return [[entry, BOLD]];
    const label = padded(` ${ROWS[entry].label}`, Math.min(LABEL_COLUMNS, Math.ceil(width / 2)), glyphs);
    const text = label + ROWS[entry].show(state, optionsOf(state));
    if (entry !== state.panelRow) return [[padded(text, width, glyphs)]];
    const stepper = stepperOf(glyphs);
    return [[padded(text, width - stepper.length, glyphs) + stepper, INVERSE]];
  },
  title: () => 'Settings',
  footer: () => '= types, Bksp resets',
  help: (state) => rowIn(state).help,
  actions: new Map([
    ...bothWays(['LEFT RIGHT', 'h l'], (state, direction) => rowIn(state).turn(state, direction)),
    ['ENTER', editRow],
    ['BACKSPACE', resetRow],
    ['DELETE', resetRow],
  ]),
  click(state, fromEnd) {
    const direction = stepClicked(fromEnd);
    return direction ? rowIn(state).turn(state, direction) : editRow(state);
  },
  promptOf(state) {
    const { label, typing } = rowIn(state);
    if (!typing) return undefined;
    // Where no value is negative, the minus is left to zoom out.
    const starts = typing.names ? '' : typing.enter(state, '-1') ? NUMBER_STARTS : NUMBER_STARTS.replace('-', '');
    return { ...typing, name: label.trim(), firstCharacters: starts };
  },
};
