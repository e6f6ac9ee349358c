// What the panel and the lists of parts, joints, files and actions share: a box of rows with one selected, which takes
// arrows, clicks and typed text.
import { clamp } from '../../math/scalar.ts';
import type { Label } from '../../present/label.ts';
import { BORDER, DIM, type Glyphs, glyphsFor, type Line, placeBox, shortened } from '../../present/text-layout.ts';
import type { Direction } from '../../settings/kinds.ts';
import type { Action } from '../controls/keys.ts';
import { listArea } from '../room.ts';
import type { Cell, ViewerState } from '../state.ts';
import { editLine, extendLine, typedLine } from './line-editor.ts';

/** The value of the selected row, as something to type. */
export interface Prompt {
  readonly name: string;
  /** Completes "name takes ...". */
  readonly expected: string;
  /** The characters that begin the value at once. Any value can follow `=`. */
  readonly firstCharacters: string;
  /** Undefined for text that is no such value. */
  enter(state: ViewerState, text: string): ViewerState | undefined;
}

export const NUMBER_STARTS = '0123456789-.';

export interface RowList {
  count(state: ViewerState): number;
  selected(state: ViewerState): number;
  select(state: ViewerState, index: number): ViewerState;
  isHeading?(index: number): boolean;
  line(state: ViewerState, index: number, width: number, glyphs: Glyphs): Line;
  title(state: ViewerState): string;
  footer(glyphs: Glyphs): string;
  /** For the status line, in place of the file's name. */
  help?(state: ViewerState): string | undefined;
  readonly actions: ReadonlyMap<string, Action>;
  /** A click on the row that was selected already. `fromEnd` is 0 in its last column. */
  click(state: ViewerState, fromEnd: number): ViewerState;
  /** A list with a filter takes all text for that. This shows until there is some. */
  readonly filterAdvice?: string;
  promptOf?(state: ViewerState): Prompt | undefined;
}

/** A filter has the first line of the box. */
function layOut(state: ViewerState, list: RowList) {
  const area = listArea(state);
  const [count, selected] = [list.count(state), list.selected(state)];
  const filterRows = list.filterAdvice ? 1 : 0;
  const shown = Math.min(count, Math.max(1, area.rows - BORDER.rows - filterRows));
  const wanted = clamp(state.listTop ?? selected - (shown >> 1), selected - shown + 1, selected);
  return { area, count, selected, shown, first: clamp(wanted, 0, count - shown), firstRow: area.row + 1 + filterRows };
}

export function listLabels(state: ViewerState, list: RowList): Label[] {
  const { area, count, selected, shown, first } = layOut(state, list);
  const glyphs = glyphsFor(state.screen.capabilities);
  const inside = area.columns - BORDER.columns;
  if (inside < 1) return [];
  const lines = Array.from({ length: shown }, (_, i) => list.line(state, first + i, inside, glyphs));
  const prompt = openPrompt(state, list);
  if (prompt)
    lines[selected - first] = typedLine(
      `${shortened(prompt.name, inside >> 1, glyphs)} = `,
      state.typed ?? '',
      inside,
      glyphs,
    );
  if (list.filterAdvice) {
    lines.unshift(typedLine('> ', state.typed ?? '', inside, glyphs, list.filterAdvice));
    if (count === 0) lines.push([['nothing matches', DIM]]);
  }
  const [, down, up] = glyphs.arrows;
  const title = `${list.title(state)} ${first > 0 ? up : ''}${first + shown < count ? down : ''}`.trim();
  const footer = prompt ? 'Enter sets, Esc cancels' : list.footer(glyphs);
  return placeBox({ column: area.column, row: area.row, width: area.columns, title, footer, lines }, glyphs);
}

const openPrompt = (state: ViewerState, list: RowList): Prompt | undefined =>
  state.typed === undefined ? undefined : list.promptOf?.(state);

export function listHelp(state: ViewerState, list: RowList): string | undefined {
  const prompt = openPrompt(state, list);
  return prompt ? `type ${prompt.expected}` : list.help?.(state);
}

/** A single step goes around the ends, and a longer one stops there. */
export function moveSelection(state: ViewerState, list: RowList, rows: number): ViewerState {
  const count = list.count(state);
  if (count === 0) return state;
  const around = (index: number): number => (index + count) % count;
  const to = list.selected(state) + rows;
  const index = Math.abs(rows) === 1 ? around(to) : clamp(to, 0, count - 1);
  const pastHeading = list.isHeading?.(index) ? around(index + (rows === -1 ? -1 : 1)) : index;
  return list.select({ ...state, listTop: undefined }, pastHeading);
}

function moveAction(list: RowList, key: string): Action | undefined {
  const by = (rows: (state: ViewerState) => number) => (state: ViewerState) => moveSelection(state, list, rows(state));
  if (['UP', 'k', 'CTRL_P'].includes(key)) return by(() => -1);
  if (['DOWN', 'j', 'CTRL_N'].includes(key)) return by(() => 1);
  const sign = key === 'PAGE_UP' || key === 'HOME' ? -1 : 1;
  if (key === 'PAGE_UP' || key === 'PAGE_DOWN') return by((state) => sign * layOut(state, list).shown);
  return key === 'HOME' || key === 'END' ? by((state) => sign * list.count(state)) : undefined;
}

/** A value that is refused stays, to be mended. */
function submit(state: ViewerState, prompt: Prompt): ViewerState {
  const text = state.typed?.trim();
  const closed = { ...state, typed: undefined };
  return text
    ? (prompt.enter(closed, text) ?? { ...state, notice: `not set: ${prompt.name} takes ${prompt.expected}` })
    : closed;
}

function promptAction(prompt: Prompt, typed: string | undefined, key: string): Action | undefined {
  if (typed === undefined) {
    const begins = key === '=' || prompt.firstCharacters.includes(key);
    return begins ? (state) => ({ ...state, typed: key === '=' ? '' : key }) : undefined;
  }
  if (key === 'TAB') return undefined;
  if (key === 'ENTER') return (state) => submit(state, prompt);
  return (state) => ({ ...state, typed: key === 'ESCAPE' ? undefined : (editLine(typed, key) ?? typed) });
}

export const withFilter = (state: ViewerState, list: RowList, typed: string): ViewerState =>
  typed === (state.typed ?? '') ? state : list.select({ ...state, typed, listTop: undefined }, 0);

/** Into the filter, or as the selected row's value. A line break in it is no Enter. */
export function pasteInto(state: ViewerState, list: RowList, text: string): ViewerState {
  const typed = extendLine(state.typed ?? '', text.trim().replace(/\s+/g, ' '));
  if (list.filterAdvice) return withFilter(state, list, typed);
  return list.promptOf?.(state) ? { ...state, typed } : state;
}

/** What a key does in an open list. The viewer gets the keys that do nothing here. */
export function listAction(state: ViewerState, list: RowList, key: string): Action | undefined {
  if (key === 'CTRL_C') return undefined;
  const typed = list.filterAdvice ? editLine(state.typed ?? '', key) : undefined;
  if (typed !== undefined) return (state) => withFilter(state, list, typed);
  const prompt = list.promptOf?.(state);
  return (prompt && promptAction(prompt, state.typed, key)) ?? list.actions.get(key) ?? moveAction(list, key);
}

/** Undefined for a click outside the box. The rows stay where they are, so that a second click finds the same one. */
export function clickList(state: ViewerState, list: RowList, { column, row }: Cell): ViewerState | undefined {
  const { area, selected, shown, first, firstRow } = layOut(state, list);
  const end = area.column + area.columns;
  if (column < area.column || column >= end || row < area.row || row > firstRow + shown) return undefined;
  const index = first + row - firstRow;
  if (index < first || index >= first + shown || list.isHeading?.(index)) return state;
  const held = { ...state, listTop: first, notice: undefined, typed: list.filterAdvice ? state.typed : undefined };
  return index === selected ? list.click(held, end - 1 - BORDER.columns / 2 - column) : list.select(held, index);
}

/** The two arrows that end a selected row, for a click to step its value. */
export const stepperOf = ({ arrows }: Glyphs): string => ` ${arrows[0]} ${arrows[3]}`;

export const stepClicked = (fromEnd: number): Direction | undefined => (fromEnd > 3 ? undefined : fromEnd > 1 ? -1 : 1);
