import type { Contents } from '../analysis/measure.ts';
import type { Source } from '../files/source.ts';
import type { Axis } from '../math/rotation.ts';
import type { Vec3 } from '../math/vector.ts';
import { createNode, createScene, type Scene } from '../scene/scene.ts';
import { type Envelope, sequenceFraming } from '../settings/envelope.ts';
import { pairingOf } from '../settings/inspection.ts';
import { type Context, cycle, type Direction, roundTo } from '../settings/kinds.ts';
import { type Choices, movingClip, viewOf, withChanges } from '../settings/options.ts';
import type { LoopEvent, TerminalState } from '../terminal/frame-loop.ts';
import type { KeyRun } from './controls/hold.ts';
import type { LightGlide } from './easing.ts';
import type { Glide } from './glide.ts';
import type { Measuring } from './inspect/measure.ts';
import type { Browsing } from './lists/file-list.ts';

/** How far a file has loaded. */
export type Loading =
  | { readonly status: 'loading'; readonly fraction: number }
  | { readonly status: 'failed'; readonly message: string }
  | {
      readonly status: 'shown';
      readonly scene: Scene;
      /** The scene as it was read, once its joints have been moved. */
      readonly unposed?: Scene;
      readonly format?: string;
      readonly units?: string;
      readonly contents: Contents;
      readonly notes: readonly string[];
      /** What is wrong with a watched file now. The model is then the last good one. */
      readonly problem?: string;
    };

/** The code behind the inspection settings, which is loaded when it is first needed. */
export type Inspector = typeof import('./inspect/inspector.ts');

export type ViewerEvent =
  | LoopEvent
  | { readonly type: 'file'; readonly file: Loading; readonly path?: string }
  /** Without an envelope, the one that there is stays. */
  | { readonly type: 'envelope'; readonly envelope?: Envelope; readonly isSurveyed: boolean }
  | { readonly type: 'reference'; readonly file: Loading }
  /** A watched folder has changed. */
  | { readonly type: 'sources'; readonly sources: readonly Source[]; readonly newest?: string }
  | { readonly type: 'inspector'; readonly inspector: Inspector };

/** On the screen, from 0 at the top left. */
export interface Cell {
  readonly column: number;
  readonly row: number;
}

/** Where a sequence is. Its frames are the viewer's sources. */
interface Playback {
  /** As they were given. */
  readonly paths: readonly string[];
  /** The frame that is loading, and when it was asked for. */
  readonly wanted?: { readonly index: number; readonly at: number };
  /** When the frame on screen has had its time. */
  readonly dueAt: number;
  /** Undefined until there is an envelope to start with, and true once it covers all that it will. */
  readonly isSurveyed?: boolean;
}

export interface ViewerState {
  readonly screen: TerminalState;
  readonly sources: readonly Source[];
  /** Says how many files the folders hold that are not among the sources. */
  readonly passedOver?: string;
  readonly sourceIndex: number;
  readonly file: Loading;
  /** The way that the user last went through the files. */
  readonly heading: Direction;
  /** What the current file is compared with. */
  readonly reference?: { readonly source: Source; readonly file: Loading };
  readonly playback?: Playback;

  /** From the command line: what a reset goes back to. */
  readonly given: Choices;
  readonly choices: Choices;
  /** Whether the model spins, or its clip or its sequence plays. */
  readonly isPlaying: boolean;
  /** The light that the keys move. It is undefined, and has no marker, until a light is touched. */
  readonly pickedLight?: number;

  /** Seconds, by the loop's clock. */
  readonly now: number;
  /** Until this time the picture counts as moving, because the user has just changed it. */
  readonly restsAt: number;
  readonly glide?: Glide;
  readonly lightGlide?: LightGlide;
  /** The last presses of a key that may be held. */
  readonly run?: KeyRun;
  /** The axes show for a while after a turn by hand. */
  readonly axesUntil: number;
  /** The screen axis of that turn, which shows in place of the file's axes. */
  readonly pivot?: Axis;

  readonly inspector?: Inspector;
  /** Keys and clicks that came while the inspector was loading. */
  readonly waitingEvents?: readonly LoopEvent[];
  /** The site that was last flown to. */
  readonly siteIndex?: number;
  readonly measuring?: Measuring;
  /** A flight that waits for its sites to be found. Any key calls it off. */
  readonly waitingFlight?: Direction;

  readonly overlay?: 'help' | 'matrix' | 'panel' | 'parts' | 'joints' | 'search' | 'files' | 'command';
  /** The open list's filter, or the value that is being typed into it. */
  readonly typed?: string;
  /** Its first row in sight, after a click. Otherwise the selected row is in the middle. */
  readonly listTop?: number;
  readonly browsing?: Browsing;
  readonly searchRow: number;
  readonly helpRow: number;
  readonly panelRow: number;
  readonly partRow: number;
  readonly jointRow: number;
  /** What the last key did. It stays in the status line until the next one. */
  readonly notice?: string;
  /** The `render` command that was last on screen. */
  readonly command?: readonly string[];
  /** Until a key is pressed, the keys that matter most are all named, whatever room that takes. */
  readonly isFirstScreen: boolean;
  readonly hasQuit: boolean;
}

/** After a change by hand, frames may be cheap ones for this many seconds. */
const SETTLING_TIME = 0.12;

export const NOT_LOADED: Loading = { status: 'loading', fraction: 0 };

export const initialState = (
  screen: TerminalState,
  sources: readonly Source[],
  given: Choices,
  firstPath?: string,
): ViewerState => ({
  screen,
  sources,
  sourceIndex: Math.max(
    pairingOf(given) ? 1 : 0,
    sources.findIndex(({ path }) => path === firstPath),
  ),
  file: NOT_LOADED,
  heading: 1,
  reference: pairingOf(given) ? { source: sources[0], file: NOT_LOADED } : undefined,
  given,
  choices: given,
  isPlaying: given.spin !== 0,
  now: 0,
  restsAt: 2 * SETTLING_TIME,
  axesUntil: 0,
  helpRow: 0,
  partRow: 0,
  jointRow: 0,
  panelRow: 0,
  searchRow: 0,
  isFirstScreen: true,
  hasQuit: false,
});

const NO_SCENE = createScene(createNode({}));

export const currentScene = ({ file }: ViewerState): Scene => (file.status === 'shown' ? file.scene : NO_SCENE);

/** The scene that the view is resolved for. In a comparison that is the one at the left. */
export function referenceScene({ file, reference }: ViewerState): Scene {
  const first = reference?.file ?? file;
  return first.status === 'shown' ? first.scene : NO_SCENE;
}

/** What the camera fits. */
export const framedScene = (state: ViewerState): Scene => sequenceFraming(state.choices) ?? referenceScene(state);

/** The current file, unless the picture still waits for the one that it is compared with, or for a sequence's camera. */
export function shownFile({ file, reference, playback }: ViewerState): Loading {
  if (playback && playback.isSurveyed === undefined) return NOT_LOADED;
  return reference && reference.file.status !== 'shown' ? reference.file : file;
}

/** The file after or before the current one. None is compared with itself. */
export function nextIndex({ sources, sourceIndex, reference }: ViewerState, direction: Direction): number {
  const indices = [...sources.keys()];
  const next = cycle(indices, sourceIndex, direction);
  return sources[next].path === reference?.source.path ? cycle(indices, next, direction) : next;
}

export const toggleOverlay = (state: ViewerState, overlay: ViewerState['overlay']): ViewerState => ({
  ...state,
  overlay: state.overlay === overlay ? undefined : overlay,
  typed: undefined,
  listTop: undefined,
  browsing: undefined,
  searchRow: 0,
});

export const contextOf = (state: ViewerState): Context => ({
  scene: referenceScene(state),
  capabilities: state.screen.capabilities,
});

/** Whether the picture changes all the time. The frames of a sequence are stills. */
export function isAnimating(state: ViewerState): boolean {
  const { isPlaying, file, choices } = state;
  if (!isPlaying || file.status !== 'shown') return false;
  if (state.playback) return Boolean(choices.spin);
  return choices.spin !== 0 || movingClip(file.scene, viewOf(file.scene, choices)) !== undefined;
}

/** Whether a pick still waits for its answer. Each tick takes it further. */
export const isPicking = ({ measuring }: ViewerState): boolean => measuring !== undefined && measuring.tasks.length > 0;

export const isMovingBySelf = (state: ViewerState): boolean =>
  state.now < Math.max(state.glide?.endsAt ?? 0, state.lightGlide?.endsAt ?? 0, state.run?.stopsAt ?? 0) ||
  isAnimating(state) ||
  isPicking(state);

export const isAtRest = (state: ViewerState): boolean => !isMovingBySelf(state) && state.now >= state.restsAt;

/** A new `rotate` is found from the one in effect, and so has `turn` in it. */
export const change = (state: ViewerState, changes: Choices): ViewerState => ({
  ...state,
  choices: withChanges(state.choices, changes.rotate ? { turn: undefined, ...changes } : changes),
  restsAt: state.now + SETTLING_TIME,
});

export const unmeasured = (state: ViewerState): ViewerState =>
  change({ ...state, measuring: undefined }, { measure: undefined });

/** Angles that are short to print. They are kept so, which is why the printed command draws the same picture. */
export const roundAngles = ([x, y, z]: Vec3): Vec3 => [roundTo(x, 2), roundTo(y, 2), roundTo(z, 2)];

export function pause(state: ViewerState): ViewerState {
  if (!state.isPlaying) return state;
  const { rotate, time } = state.choices;
  const rounded = { rotate: rotate && roundAngles(rotate), time: time && roundTo(time, 3) };
  return { ...state, isPlaying: false, choices: withChanges(state.choices, rounded) };
}
