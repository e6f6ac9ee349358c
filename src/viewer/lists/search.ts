// The search over all that the viewer can do. Its items come from the tables of keys and of settings.
import { cachedLast } from '../../base/cached.ts';
import { counted } from '../../base/words.ts';
import { BOLD, DIM, INVERSE, padded } from '../../present/text-layout.ts';
import { SETTINGS } from '../../settings/table.ts';
import { type Action, type Binding, KEYS, rowNotice } from '../controls/keys.ts';
import { ROWS, type Row } from '../controls/rows.ts';
import { openFileList } from '../files/follow.ts';
import { optionsOf } from '../in-effect.ts';
import { toggleOverlay, type ViewerState } from '../state.ts';
import { FILE_LIST, foundFiles } from './file-list.ts';
import { type Findable, foldedText, matching, wordsOf } from './filter.ts';
import { type RowList, withFilter } from './list.ts';
import { editRow } from './settings-panel.ts';

interface Item extends Findable {
  readonly title: string;
  /** The key that does it without the search. */
  readonly key: string;
  readonly help: string;
  /** For a setting: the row that has its value. */
  readonly row?: Row;
  /** For one value of a setting: its words, of which one must be asked for. */
  readonly value?: Findable;
  readonly run: Action;
}

const ALL_SETTINGS = Object.values(SETTINGS).flat();

const item = (parts: Omit<Item, 'name'>): Item => ({
  ...parts,
  name: foldedText(parts.title),
  more: foldedText(parts.more ?? ''),
});

/** As it is written on the keyboard. */
const keyName = (key: string): string =>
  key === ' ' ? 'space' : key.replace(/(?<=[A-Z])[A-Z]+/g, (rest) => rest.toLowerCase()).replace('_', '-');

/** A binding for a setting has no titles, and is found as that setting. */
const itemsOfBinding = ({ titles = {}, actions }: Binding): Item[] =>
  Object.entries(titles).map(([key, [title, more]]) => {
    const name = keyName(key);
    return item({ title, key: name, more, help: `next time, press ${name}`, run: actions[key] });
  });

function itemsOfRow(row: Row, panelRow: number): Item[] {
  const { label, title = label, typing, fields } = row;
  const settings = ALL_SETTINGS.filter(({ field }) => fields.includes(field));
  const options = settings.map(({ name }) => `--${name}`).join(' ');
  const shared = { key: row.key?.[0] ?? 'Tab', help: settings.length === 1 ? `${options}: ${row.help}` : row.help };
  const open: Action = (state) => {
    const panel = { ...toggleOverlay(state, 'panel'), panelRow };
    return typing?.names || fields.includes('lights') ? panel : editRow(panel);
  };
  const more = [options, row.help, row.group, ...settings.map(({ synonyms }) => synonyms ?? '')].join(' ');
  if (row.isSwitch) return [item({ ...shared, title, more, row, run: (state) => rowNotice(row.turn(state, 1), row) })];
  const values = (typing?.names ?? []).map((name) => {
    const words = settings[0].valueSynonyms?.[name] ?? '';
    const run: Action = (state) => rowNotice(typing?.enter(state, name) ?? state, row);
    const value = { name, more: words };
    return item({ ...shared, title: `${title}: ${name}`, more: `${words} ${settings[0].synonyms ?? ''}`, value, run });
  });
  // The help may list the values, and their words should find each value's own item.
  return [item({ ...shared, title, more: more.replace(typing?.expected ?? '', ''), row, run: open }), ...values];
}

/** These decide what is opened, so the viewer can only say how to give them. */
const START_ITEMS = ALL_SETTINGS.filter(({ isForStart }) => isForStart).map(({ name, help }) => {
  const run: Action = (state) => ({ ...state, notice: `start ttymesh with --${name} for this` });
  return item({ title: `--${name}`, key: '', more: help, help: `on the command line: ${help}`, run });
});

const ITEMS = [...Object.values(KEYS).flat().flatMap(itemsOfBinding), ...ROWS.flatMap(itemsOfRow), ...START_ITEMS];

/** People ask in phrases, such as "cut it open". */
const FILLERS = new Set('a an the it its this my to from of in on at as is me show make set change model'.split(' '));

/** A word that finds nothing is tried without its ending, so that "cutting" finds "cut". */
const knownForm = (word: string): string =>
  matching(ITEMS, [word]).length > 0 ? word : word.replace(/(?<=..)(.)\1?(?:ing|e[drs]|s)$/, '$1');

/** What has all the words, and what has only some. A value that is asked for by one of its very names comes first. */
const matchesOf = cachedLast((query: string): [close: Item[], loose: Item[]] => {
  const all = wordsOf(query.replace(/colour/i, 'color'));
  const telling = all.filter((word) => !FILLERS.has(word));
  const words = (telling.length > 0 ? telling : all).map(knownForm);
  const offered = ITEMS.filter(({ value }) => !value || words.some((word) => matching([value], [word]).length > 0));
  const asked = words.join(' ');
  const isNamed = ({ value }: Item): number =>
    Number(asked.length > 2 && [value?.name, ...wordsOf(value?.more ?? '')].includes(asked));
  const close = matching(offered, words).sort((a, b) => isNamed(b) - isNamed(a));
  return [close, close.length > 0 ? [] : [...new Set(words.flatMap((word) => matching(offered, [word])))]];
});

/** Whoever looks for a file tries this key first, so it leads on to their list. */
function fileItems(state: ViewerState): Item[] {
  const { typed = '', sources } = state;
  const files = typed.trim() && sources.length > 1 ? foundFiles(state) : [];
  if (files.length === 0) return [];
  const title = `${counted(files.length, 'file')}: ${files[0].title}${files.length > 1 ? ' and more' : ''}`;
  const run: Action = (state) => withFilter(openFileList(state), FILE_LIST, typed);
  return [{ name: '', title, key: 'F', help: 'next time, press F', run }];
}

function itemsIn(state: ViewerState): Item[] {
  const [close, loose] = matchesOf(state.typed ?? '');
  return [...close, ...fileItems(state), ...loose];
}

const runSelected: Action = (state) => itemsIn(state)[state.searchRow]?.run(toggleOverlay(state, undefined)) ?? state;

const KEY_COLUMNS = 12;
const VALUE_COLUMNS = 12;

export const SEARCH: RowList = {
  count: (state) => itemsIn(state).length,
  selected: ({ searchRow }) => searchRow,
  select: (state, searchRow) => ({ ...state, searchRow }),
  line(state, index, width, glyphs) {
    const { title, key, row } = itemsIn(state)[index];
    const value =
      row && width > 4 * VALUE_COLUMNS ? padded(row.show(state, optionsOf(state)), VALUE_COLUMNS, glyphs) : '';
    const keyText = key.padStart(Math.min(KEY_COLUMNS, width >> 2));
    const text = padded(title, width - keyText.length - (value ? VALUE_COLUMNS : 0), glyphs);
    return index === state.searchRow ? [[text + value + keyText, INVERSE]] : [[text], [value, DIM], [keyText, BOLD]];
  },
  title: () => 'Find an action or a setting',
  footer: () => 'Enter does it, Esc closes',
  help: (state) => itemsIn(state)[state.searchRow]?.help ?? 'try another word',
  actions: new Map([['ENTER', runSelected]]),
  click: runSelected,
  filterAdvice: 'such as cut, light, wireframe',
};
