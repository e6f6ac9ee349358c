import type { Vec3 } from '../math/vector.ts';
import { type ColorDepth, chooseDisplay } from '../present/capabilities.ts';
import type { DisplayName } from '../present/displays.ts';
import type { Canvas } from '../render/renderer.ts';
import type { Contents } from '../scene/measure.ts';
import { type Clip, createNode, createScene, type Scene } from '../scene/scene.ts';
import type { Glide } from './glide.ts';
import type { LoopEvent, Screen } from './loop.ts';
import { renderCommand } from './settings/command.ts';
import { type Context, cycle, type Direction, roundTo } from './settings/kinds.ts';
import {
  type Choices,
  DEFAULT_OPTIONS,
  movingClip,
  type Options,
  type Size,
  steadyViewOf,
  viewOf,
  withChanges,
} from './settings/options.ts';
import type { Source } from './source.ts';

/** How far the current source has come. */
export type Loading =
  | { readonly status: 'loading'; readonly fraction: number }
  | { readonly status: 'failed'; readonly message: string }
  | {
      readonly status: 'shown';
      readonly scene: Scene;
      readonly format?: string;
      readonly units?: string;
      readonly contents: Contents;
      readonly notes: readonly string[];
      /** What is wrong with a watched file now. The model is then the last good one. */
      readonly problem?: string;
    };

/** The code behind the inspection settings, which is loaded when it is first needed. */
export type Inspector = typeof import('./inspect/inspector.ts');

export type Event =
  | LoopEvent
  | { readonly type: 'file'; readonly file: Loading }
  | { readonly type: 'reference'; readonly file: Loading }
  /** A watched folder has changed. */
  | { readonly type: 'sources'; readonly sources: readonly Source[]; readonly newest?: string }
  | { readonly type: 'inspector'; readonly inspector: Inspector };

export interface State {
  readonly screen: Screen;
  readonly sources: readonly Source[];
  readonly sourceIndex: number;
  readonly file: Loading;
  /** The way that the user last went through the files. */
  readonly heading: Direction;
  /** What the current file is compared with. */
  readonly reference?: { readonly source: Source; readonly file: Loading };

  /** From the command line: what a reset goes back to. */
  readonly given: Choices;
  readonly choices: Choices;
  /** Whether the model spins, or its clip plays. */
  readonly isPlaying: boolean;
  /** The light that the keys move. It is undefined, and has no marker, until a light is touched. */
  readonly pickedLight?: number;

  /** Seconds, by the loop's clock. */
  readonly now: number;
  /** Until then the user's hand counts as moving the picture. */
  readonly restsAt: number;
  readonly glide?: Glide;
  /** The axes show for a while after a turn by hand. */
  readonly axesUntil: number;

  readonly inspector?: Inspector;
  /** Keys that came before the inspector did. */
  readonly waitingKeys?: readonly string[];
  /** The defect that was last flown to. */
  readonly defectIndex?: number;

  readonly overlay?: 'help' | 'matrix' | 'panel' | 'parts' | 'command';
  readonly helpRow: number;
  readonly panelRow: number;
  readonly partRow: number;
  /** What the last key did. It stays in the status line until the next one. */
  readonly notice?: string;
  /** The `render` command that was last on screen. */
  readonly command?: readonly string[];
  readonly hasQuit: boolean;
}

/** After a change by hand, frames may be cheap ones for this many seconds. */
const SETTLING_TIME = 0.12;

export const NOT_LOADED: Loading = { status: 'loading', fraction: 0 };

export const initialState = (
  screen: Screen,
  sources: readonly Source[],
  given: Choices,
  firstPath?: string,
): State => ({
  screen,
  sources,
  sourceIndex: Math.max(
    given.compare ? 1 : 0,
    sources.findIndex(({ path }) => path === firstPath),
  ),
  file: NOT_LOADED,
  heading: 1,
  reference: given.compare ? { source: sources[0], file: NOT_LOADED } : undefined,
  given,
  choices: given,
  isPlaying: given.spin !== 0,
  now: 0,
  restsAt: 2 * SETTLING_TIME,
  axesUntil: 0,
  helpRow: 0,
  partRow: 0,
  panelRow: 0,
  hasQuit: false,
});

const NO_SCENE = createScene(createNode({}));

export const currentScene = ({ file }: State): Scene => (file.status === 'shown' ? file.scene : NO_SCENE);

/** The scene that the view is resolved for. In a comparison that is the one at the left. */
export function sceneOf({ file, reference }: State): Scene {
  const first = reference?.file ?? file;
  return first.status === 'shown' ? first.scene : NO_SCENE;
}

/** The current file, unless the picture still waits for the one that it is compared with. */
export const shownFile = ({ file, reference }: State): Loading =>
  reference && reference.file.status !== 'shown' ? reference.file : file;

/** The file after or before the current one. None is compared with itself. */
export function nextIndex({ sources, sourceIndex, reference }: State, direction: Direction): number {
  const indices = [...sources.keys()];
  const next = cycle(indices, sourceIndex, direction);
  return sources[next].path === reference?.source.path ? cycle(indices, next, direction) : next;
}

export const toggleOverlay = (state: State, overlay: State['overlay']): State => ({
  ...state,
  overlay: state.overlay === overlay ? undefined : overlay,
});

export const contextOf = (state: State): Context => ({
  scene: sceneOf(state),
  capabilities: state.screen.capabilities,
});

export const PANEL_COLUMNS = 33;
const MIN_PANEL_ROWS = 5;
const MIN_PICTURE_COLUMNS = 24;

/** The rows above the status line. A screen of one or two rows has none to spare for it. */
export const freeRows = ({ screen: { rows }, choices }: State): number =>
  (choices.hud ?? DEFAULT_OPTIONS.hud) && rows > 2 ? rows - 1 : rows;

const hasRoomBeside = ({ screen }: State): boolean => screen.columns >= PANEL_COLUMNS + MIN_PICTURE_COLUMNS;

/** The settings panel stands beside the picture or, on a narrow screen, below it. */
export const panelRows = (state: State): number =>
  hasRoomBeside(state) ? freeRows(state) : Math.min(freeRows(state), Math.max(MIN_PANEL_ROWS, freeRows(state) >> 1));

/** The picture makes way for the panel, so that each change can be seen. */
function pictureSize(state: State): Size {
  const { overlay, screen, choices } = state;
  const isBeside = hasRoomBeside(state) && (overlay === 'panel' || overlay === 'parts');
  const isAbove = !hasRoomBeside(state) && overlay === 'panel';
  const [width, height] = choices.size ?? [Infinity, Infinity];
  return [
    Math.min(width, screen.columns - (isBeside ? PANEL_COLUMNS : 0)),
    Math.min(height, Math.max(1, freeRows(state) - (isAbove ? panelRows(state) : 0))),
  ];
}

/** The picture's shape, with cells for pixels. */
export function canvasOf(state: State): Canvas {
  const [width, height] = pictureSize(state);
  const { cellSize } = state.screen.capabilities;
  return { width, height, pixelAspect: cellSize.width / cellSize.height };
}

export interface ViewerOptions extends Options {
  readonly size: Size;
  readonly display: DisplayName;
  readonly colors: ColorDepth;
}

/** A clip plays in place of the default spin. */
const spinOf = ({ spin }: Choices, clip: Clip | undefined): number => spin ?? (clip ? 0 : DEFAULT_OPTIONS.spin);

/** Every setting, but for the turn and the time that were chosen. */
function settledOptions(state: State): ViewerOptions {
  const choices = withChanges(state.choices, { rotate: undefined, time: undefined });
  const { scene, capabilities } = contextOf(state);
  const view = steadyViewOf(scene, choices);
  const colors = choices.colors ?? capabilities.colors;
  return {
    ...DEFAULT_OPTIONS,
    ...view,
    time: view.time,
    spin: spinOf(choices, movingClip(scene, view)),
    size: pictureSize(state),
    display: chooseDisplay(choices.display, capabilities, colors),
    colors,
  };
}

/** Whether `b` has each choice of `a` that does not move by itself. */
function keepsChoices(a: Choices, b: Choices): boolean {
  for (const field of Object.keys(a) as (keyof Choices)[]) {
    if (field !== 'rotate' && field !== 'time' && !(field in b && a[field] === b[field])) return false;
  }
  return true;
}

const isSettledAlike = (a: State, b: State): boolean =>
  a.screen === b.screen &&
  a.overlay === b.overlay &&
  sceneOf(a) === sceneOf(b) &&
  keepsChoices(a.choices, b.choices) &&
  keepsChoices(b.choices, a.choices);

let settled: { readonly state: State; readonly options: ViewerOptions } | undefined;

/** Every setting, as it is drawn. Most frames change only the turn or the time, and need not resolve the rest again. */
export function optionsOf(state: State): ViewerOptions {
  if (!settled || !isSettledAlike(settled.state, state)) settled = { state, options: settledOptions(state) };
  const { options } = settled;
  const { rotate = options.rotate, time = options.time } = state.choices;
  return { ...options, rotate, time };
}

/** The `render` command that draws the current picture. */
export function commandOf(state: State): string[] {
  const { scene, capabilities } = contextOf(state);
  const options = optionsOf(state);
  const display = chooseDisplay(undefined, capabilities, options.colors);
  const base = { ...DEFAULT_OPTIONS, ...viewOf(scene, {}), display, colors: capabilities.colors };
  const source = state.sources[state.sourceIndex];
  return renderCommand(state.reference ? [state.reference.source, source] : [source], options, base);
}

/** Whether the picture changes with time alone. */
export function isAnimating(state: State): boolean {
  const { isPlaying, file, choices } = state;
  if (!isPlaying || file.status !== 'shown') return false;
  return choices.spin !== 0 || movingClip(file.scene, viewOf(file.scene, choices)) !== undefined;
}

export const isMovingBySelf = (state: State): boolean => state.now < (state.glide?.endsAt ?? 0) || isAnimating(state);

export const change = (state: State, changes: Choices): State => ({
  ...state,
  choices: withChanges(state.choices, changes),
  restsAt: state.now + SETTLING_TIME,
});

/** Angles that are short to print. They are kept so, which is why the printed command draws the same picture. */
export const roundAngles = ([x, y, z]: Vec3): Vec3 => [roundTo(x, 2), roundTo(y, 2), roundTo(z, 2)];

export function pause(state: State): State {
  if (!state.isPlaying) return state;
  const { rotate, time } = state.choices;
  const rounded = { rotate: rotate && roundAngles(rotate), time: time && roundTo(time, 3) };
  return { ...state, isPlaying: false, choices: withChanges(state.choices, rounded) };
}

/** A clip plays on while the model is turned by hand, but a spin would fight the hand. */
export const stopSpin = (state: State): State => (optionsOf(state).spin === 0 ? state : pause(state));
