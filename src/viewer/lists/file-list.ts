// The list of files. The selected one is shown at once, and Esc goes back to the one from before.
import { sep } from 'node:path';
import { cached, cachedLast } from '../../base/cached.ts';
import { type Source, sourceName } from '../../files/source.ts';
import { INVERSE, padded, shortenedAtStart } from '../../present/text-layout.ts';
import { withChanges } from '../../settings/options.ts';
import type { Action } from '../controls/keys.ts';
import { openSource } from '../files/follow.ts';
import { wantedIndex } from '../files/playback.ts';
import { toggleOverlay, type ViewerState } from '../state.ts';
import { type Findable, foldedText, matching, wordsOf } from './filter.ts';
import type { RowList } from './list.ts';

export interface Browsing {
  /** Paths, as a watched folder may gain and lose files meanwhile. */
  readonly selectedPath?: string;
  readonly before: Pick<ViewerState, 'choices' | 'isPlaying' | 'siteIndex'> & { readonly path: string };
  /** A file that is selected before this time waits for it, so that none is read in passing. */
  readonly quietAt: number;
}

interface ListedFile extends Findable {
  readonly index: number;
  readonly path: string;
  readonly title: string;
}

const QUIET_SECONDS = 0.12;

/** Named without the folders that they all are in. */
const listedFilesOf = cached((sources: readonly Source[]): ListedFile[] => {
  let folder = sources[0].path.slice(0, sources[0].path.lastIndexOf(sep) + 1);
  for (const { path } of sources)
    while (!path.startsWith(folder)) folder = folder.slice(0, folder.slice(0, -1).lastIndexOf(sep) + 1);
  return sources.map((source, index) => {
    const title = source.demo || source.path === '-' ? sourceName(source) : source.path.slice(folder.length);
    return { index, path: source.path, title, name: foldedText(title) };
  });
});

/** A path that is pasted may have more folders than the list shows, and so loses its first ones until it is found. */
function filesMatching(sources: readonly Source[], query: string): ListedFile[] {
  const files = matching(listedFilesOf(sources), wordsOf(query));
  const end = query.indexOf(sep);
  return files.length > 0 || end < 0 || end === query.length - 1 ? files : filesMatching(sources, query.slice(end + 1));
}

/** None is compared with itself, and a path that was given twice is listed once. */
const filesFor = cachedLast((sources: readonly Source[], query: string, reference: string | undefined) => {
  const rowOfPath = new Map<string | undefined, number>();
  const files: ListedFile[] = [];
  for (const file of filesMatching(sources, query)) {
    if (file.path !== reference && !rowOfPath.has(file.path)) rowOfPath.set(file.path, files.push(file) - 1);
  }
  return { files, rowOfPath };
});

const found = ({ sources, typed = '', reference }: ViewerState) => filesFor(sources, typed, reference?.source.path);
export const foundFiles = (state: ViewerState): readonly ListedFile[] => found(state).files;
const selectedIn = (state: ViewerState): number => found(state).rowOfPath.get(state.browsing?.selectedPath) ?? 0;
const selectedFile = (state: ViewerState): ListedFile | undefined => found(state).files[selectedIn(state)];

const isWanted = (state: ViewerState, path: string): boolean => path === state.sources[wantedIndex(state)].path;

function showSelected(state: ViewerState): ViewerState {
  const file = selectedFile(state);
  return file && !isWanted(state, file.path) ? openSource(state, file.index) : state;
}

/** When the selected file is due to be shown, if it is not yet. */
export function previewAt(state: ViewerState): number {
  const file = state.browsing && selectedFile(state);
  return state.browsing && file && !isWanted(state, file.path) ? state.browsing.quietAt : Infinity;
}

export const preview = (state: ViewerState): ViewerState =>
  state.now < previewAt(state) ? state : showSelected(state);

function select(state: ViewerState, row: number): ViewerState {
  const { browsing, now } = state;
  if (!browsing) return state;
  const selectedPath = found(state).files[row]?.path;
  const selected = { ...state, browsing: { ...browsing, selectedPath, quietAt: now + QUIET_SECONDS } };
  return now < browsing.quietAt ? selected : showSelected(selected);
}

const keep: Action = (state) => (selectedFile(state) ? toggleOverlay(showSelected(state), undefined) : state);

/** With the settings that were chosen for that file. The spin goes on, and a sequence keeps what it has measured. */
function goBack(state: ViewerState): ViewerState {
  if (!state.browsing) return state;
  const { path, choices, ...before } = state.browsing.before;
  const index = state.sources.findIndex((source) => source.path === path);
  if (index < 0) return toggleOverlay(state, undefined);
  const back = toggleOverlay(isWanted(state, path) ? state : openSource(state, index), undefined);
  const { rotate, turn, envelope } = state.choices;
  return { ...back, ...before, choices: withChanges(choices, { rotate, turn, envelope }) };
}

export const FILE_LIST: RowList = {
  count: (state) => found(state).files.length,
  selected: selectedIn,
  select,
  line(state, index, width, glyphs) {
    const text = padded(shortenedAtStart(found(state).files[index].title, width, glyphs), width, glyphs);
    return [index === selectedIn(state) ? [text, INVERSE] : [text]];
  },
  title(state) {
    const [count, all] = [found(state).files.length, state.sources.length];
    return `${count < all ? `${count} of ` : ''}${all} ${state.playback ? 'frames' : 'files'}`;
  },
  footer: () => 'Enter opens, Esc goes back',
  actions: new Map([
    ['ENTER', keep],
    ['ESCAPE', goBack],
  ]),
  click: keep,
  filterAdvice: 'type part of a name',
};
