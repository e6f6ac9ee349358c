// How the state goes through the frames of a sequence. A frame stays on screen, with its name, until the next has loaded.
import type { Source } from '../../files/source.ts';
import { type Envelope, USUAL_RATE } from '../../settings/envelope.ts';
import type { Direction } from '../../settings/kinds.ts';
import { pause, shownFile, unmeasured, type ViewerState } from '../state.ts';

/** It plays from its first frame, or rests on the one that was chosen. */
export function startPlayback(state: ViewerState, paths: readonly string[]): ViewerState {
  const { frame, ...given } = state.given;
  const sourceIndex = Math.min(frame ?? 1, state.sources.length) - 1;
  const isPlaying = state.isPlaying && frame === undefined;
  return { ...state, given, choices: given, sourceIndex, isPlaying, playback: { paths, dueAt: 0 } };
}

export function withEnvelope(state: ViewerState, envelope: Envelope | undefined, isSurveyed: boolean): ViewerState {
  const { playback, choices, now } = state;
  if (!playback) return state;
  const dueAt = playback.isSurveyed === undefined ? now + periodOf(state) : playback.dueAt;
  return {
    ...state,
    playback: { ...playback, isSurveyed, dueAt },
    choices: envelope ? { ...choices, envelope } : choices,
  };
}

const periodOf = ({ choices }: ViewerState): number => 1 / (choices.rate ?? USUAL_RATE);

/** The index of the frame that is on its way, or else of the one on screen. */
export const wantedIndex = ({ playback, sourceIndex }: ViewerState): number => playback?.wanted?.index ?? sourceIndex;

export function askForFrame(state: ViewerState, index: number): ViewerState {
  const { playback, sourceIndex, now } = state;
  const wanted = index === sourceIndex ? undefined : { index, at: now };
  return { ...state, playback: playback && { ...playback, wanted } };
}

/** The way that frames are loaded ahead is the way that they were last gone through. */
function advance(state: ViewerState, heading: Direction): ViewerState {
  const { length } = state.sources;
  return askForFrame({ ...state, heading }, (wantedIndex(state) + heading + length) % length);
}

export const stepFrame = (state: ViewerState, direction: Direction): ViewerState => advance(pause(state), direction);

/** When the next frame is asked for. A slow load makes the sequence slower, and skips nothing. */
export function nextFrameAt(state: ViewerState): number {
  const { playback, isPlaying, sources } = state;
  const isReady = isPlaying && sources.length > 1 && shownFile(state).status !== 'loading' && !playback?.wanted;
  return playback && isReady ? playback.dueAt : Infinity;
}

export const playOn = (state: ViewerState): ViewerState => (state.now < nextFrameAt(state) ? state : advance(state, 1));

/** The frame that was wanted has loaded, or failed to. */
export function arrived(state: ViewerState): ViewerState {
  const { playback, choices, now } = state;
  if (!playback) return state;
  const period = periodOf(state);
  // Counting from when the frame was due keeps the rate. One that is late gets its full time.
  const dueAt = (now - playback.dueAt < period / 2 ? Math.min(now, playback.dueAt) : now) + period;
  const shown = { ...state, sourceIndex: wantedIndex(state), playback: { ...playback, wanted: undefined, dueAt } };
  return playback.wanted && (choices.measure || state.measuring) ? unmeasured(shown) : shown;
}

/** A watched folder has changed. A sequence that rests on its last frame follows the new ones. */
export function withFrames(state: ViewerState, sources: readonly Source[]): ViewerState {
  const [shown, wanted] = [state.sourceIndex, wantedIndex(state)].map((index) =>
    sources.findIndex(({ path }) => path === state.sources[index].path),
  );
  const last = sources.length - 1;
  const follows = !state.isPlaying && wantedIndex(state) === state.sources.length - 1;
  const sourceIndex = shown < 0 ? Math.min(state.sourceIndex, last) : shown;
  const index = follows ? last : wanted < 0 ? sourceIndex : wanted;
  const isAwaited = sources[index].path !== state.sources[state.sourceIndex].path;
  const playback = state.playback && { ...state.playback, wanted: isAwaited ? { index, at: -Infinity } : undefined };
  return { ...state, sources, sourceIndex, playback };
}
