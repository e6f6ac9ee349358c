// The settings in effect: the user's choices, filled in from the file, the terminal and the defaults.

import { type ColorDepth, chooseDisplay } from '../present/capabilities.ts';
import type { DisplayName } from '../present/displays.ts';
import type { Clip } from '../scene/scene.ts';
import { renderCommand } from '../settings/command.ts';
import { acceptedValues } from '../settings/joint-kinds.ts';
import {
  type Choices,
  DEFAULT_OPTIONS,
  movingClip,
  type Options,
  rotateAfter,
  type Size,
  steadyViewOf,
  viewOf,
  withChanges,
} from '../settings/options.ts';
import { unposedScene } from './pose.ts';
import { pictureSize } from './room.ts';
import { contextOf, pause, referenceScene, type ViewerState } from './state.ts';

export interface ViewerOptions extends Options {
  readonly size: Size;
  readonly display: DisplayName;
  readonly colors: ColorDepth;
}

/** A clip or a sequence plays in place of the default spin. */
const spinOf = ({ spin, sequence }: Choices, clip: Clip | undefined): number =>
  spin ?? (clip || sequence ? 0 : DEFAULT_OPTIONS.spin);

/** Every setting, but for the turn and the time that were chosen. */
function settledOptions(state: ViewerState): ViewerOptions {
  const choices = withChanges(state.choices, { rotate: undefined, time: undefined, turn: state.choices.turn && 0 });
  const { scene, capabilities } = contextOf(state);
  // The `iso` view follows from a model's shape, and must not change while joints are moved.
  const shaped = (state.overlay === 'joints' && unposedScene(state.file)) || scene;
  const view = steadyViewOf(shaped, choices);
  const colors = choices.colors ?? capabilities.colors;
  return {
    ...DEFAULT_OPTIONS,
    ...view,
    time: view.time,
    turn: state.choices.turn,
    joint: choices.joint && acceptedValues(scene, choices.joint),
    spin: spinOf(choices, movingClip(scene, view)),
    size: pictureSize(state),
    display: chooseDisplay(choices.display, capabilities, colors),
    colors,
  };
}

/** Whether `b` has each choice of `a`, apart from the turn and the time, which change by themselves. */
function keepsChoices(a: Choices, b: Choices): boolean {
  for (const field of Object.keys(a) as (keyof Choices)[]) {
    if (field !== 'rotate' && field !== 'time' && !(field in b && a[field] === b[field])) return false;
  }
  return true;
}

const isSettledAlike = (a: ViewerState, b: ViewerState): boolean =>
  a.screen === b.screen &&
  a.overlay === b.overlay &&
  referenceScene(a) === referenceScene(b) &&
  keepsChoices(a.choices, b.choices) &&
  keepsChoices(b.choices, a.choices);

/** A cache, which never changes what `optionsOf` gives. */
let settled: { readonly state: ViewerState; readonly options: ViewerOptions } | undefined;

/** Every setting, as it is drawn. Most frames change only the turn or the time, and need not resolve the rest again. */
export function optionsOf(state: ViewerState): ViewerOptions {
  if (!settled || !isSettledAlike(settled.state, state)) settled = { state, options: settledOptions(state) };
  const { options } = settled;
  const { rotate = options.rotate, time = options.time } = state.choices;
  const now = { ...options, rotate, time };
  return Object.assign(now, { rotate: rotateAfter(now.turn, now) });
}

/** The `render` command that draws the current picture. */
export function commandOf(state: ViewerState): string[] {
  const { scene, capabilities } = contextOf(state);
  const { envelope } = state.choices;
  const { turn, rotate = viewOf(scene, { envelope }).rotate } = state.choices;
  const options = { ...optionsOf(state), rotate };
  const display = chooseDisplay(undefined, capabilities, options.colors);
  // Whether a model is colored by itself depends on the other settings.
  const { colorBy } = viewOf(scene, withChanges(state.choices, { colorBy: undefined }));
  const base = {
    ...DEFAULT_OPTIONS,
    ...viewOf(scene, { envelope, turn: turn && 0 }),
    colorBy,
    display,
    colors: capabilities.colors,
  };
  const source = state.sources[state.sourceIndex];
  if (state.playback) {
    const given = state.playback.paths.map((path) => ({ ...source, path }));
    return renderCommand(given, { ...options, rate: undefined, frame: state.sourceIndex + 1 }, base);
  }
  return renderCommand(state.reference ? [state.reference.source, source] : [source], options, base);
}

/** A clip plays on while the model is turned by hand, but a spin would fight the hand. */
export const stopSpin = (state: ViewerState): ViewerState => (optionsOf(state).spin === 0 ? state : pause(state));
