// How the state follows the files: which is shown, which it is compared with, and what a reload does.

import type { Source } from '../../files/source.ts';
import { CUT_OFF_NOTE } from '../../formats/single-mesh.ts';
import { pairingOf } from '../../settings/inspection.ts';
import type { Direction } from '../../settings/kinds.ts';
import type { Options } from '../../settings/options.ts';
import { resetFields } from '../controls/rows.ts';
import {
  change,
  type Loading,
  NOT_LOADED,
  nextIndex,
  pause,
  toggleOverlay,
  unmeasured,
  type ViewerState,
} from '../state.ts';
import { askForFrame, stepFrame, wantedIndex, withFrames } from './playback.ts';

/** These were chosen for one file. The rest stays, so that files can be compared. */
const PER_FILE: (keyof Options)[] = ['up', 'clip', 'time', 'paint', 'hide', 'only', 'joint'];

export function nextSource(state: ViewerState, direction: Direction): ViewerState {
  if (state.playback) return stepFrame(state, direction);
  const sourceIndex = nextIndex(state, direction);
  if (state.sources[sourceIndex].path === state.sources[state.sourceIndex].path) {
    return { ...state, sourceIndex, notice: `this is the only ${state.reference ? 'other ' : ''}file` };
  }
  return openSource(state, sourceIndex, direction);
}

export function openSource(
  state: ViewerState,
  sourceIndex: number,
  heading: Direction = sourceIndex < state.sourceIndex ? -1 : 1,
): ViewerState {
  if (state.playback) return askForFrame({ ...state, heading }, sourceIndex);
  // If the camera was moved to a defect, that too was for one file.
  const camera: (keyof Options)[] = state.siteIndex === undefined ? [] : ['center', 'zoom', 'pan'];
  return {
    ...unmeasured(resetFields(state, state.reference ? [] : [...PER_FILE, ...camera])),
    sourceIndex,
    heading,
    file: NOT_LOADED,
    siteIndex: undefined,
    partRow: 0,
    jointRow: 0,
  };
}

export function openFileList(state: ViewerState): ViewerState {
  if (state.sources.length < 2) return { ...state, notice: 'this is the only file: open a folder to list more' };
  const { choices, isPlaying, siteIndex } = state;
  const { path } = state.sources[wantedIndex(state)];
  const browsing = { selectedPath: path, before: { path, choices, isPlaying, siteIndex }, quietAt: 0 };
  return { ...toggleOverlay(state.playback ? pause(state) : state, 'files'), browsing };
}

/** When comparing begins, the file on screen stays at the left, and the next one joins it. */
export function withReference(state: ViewerState): ViewerState {
  const { choices, reference, sources, sourceIndex, file } = state;
  if (!pairingOf(choices)) return reference ? { ...state, reference: undefined } : state;
  if (reference) return state;
  if (sources.length < 2 || state.playback)
    return {
      ...change(state, { compare: undefined, diff: undefined }),
      notice: state.playback ? 'frames are compared without --sequence' : 'there is no other file to compare with',
    };
  return nextSource({ ...state, reference: { source: sources[sourceIndex], file } }, 1);
}

/** In a watch or a sequence, the last good model stays on screen until there is a better one. */
export function afterLoad({ choices, playback }: ViewerState, old: Loading, file: Loading): Loading {
  if (!(choices.watch || playback) || old.status !== 'shown') return file;
  if (file.status === 'loading') return old;
  if (file.status === 'failed') return { ...old, problem: file.message };
  const isHalfWritten =
    choices.watch && file.notes.some((note) => note.endsWith(CUT_OFF_NOTE) && !old.notes.includes(note));
  return isHalfWritten ? { ...old, problem: 'the file is cut off' } : file;
}

/** A watched folder has changed. */
export function withSources(state: ViewerState, sources: readonly Source[], newest: string | undefined): ViewerState {
  if (state.playback) return withFrames(state, sources);
  const followed = newest === state.reference?.source.path ? undefined : newest;
  const wanted = followed ?? state.sources[state.sourceIndex].path;
  const index = sources.findIndex(({ path }) => path === wanted);
  const sourceIndex = index < 0 ? Math.min(state.sourceIndex, sources.length - 1) : index;
  const isSameFile = sources[sourceIndex]?.path === state.sources[state.sourceIndex].path;
  return { ...(isSameFile ? state : unmeasured(state)), sources, sourceIndex };
}
