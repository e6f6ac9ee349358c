import type { Vec3 } from '../math/vector.ts';
import type { ColorDepth } from '../present/capabilities.ts';
import type { DisplayName } from '../present/displays.ts';
import { hullScene } from '../render/camera/hull.ts';
import { lightsOf } from '../render/lights.ts';
import type { JointValue } from '../scene/joints.ts';
import { turnAboutUp } from '../scene/orientation.ts';
import type { Clip, Scene } from '../scene/scene.ts';
import { DEFAULT_VIEW, resolveView, type View } from '../scene/view.ts';

import { type Inspection, NO_INSPECTION, type Shot } from './inspection.ts';
import { withColoring } from './usual-coloring.ts';

export type Size = readonly [width: number, height: number];

/** The view, and the settings that say how it is shown. */
export interface Options extends View, Inspection, Pick<Shot, 'center' | 'position' | 'moveLight' | 'envelope'> {
  /** Cells for text, pixels for image files. */
  readonly size?: Size;
  readonly display?: DisplayName | 'auto';
  readonly colors?: ColorDepth;
  /** Degrees about the up axis. `viewOf` makes it part of `rotate`, so no drawer reads this. */
  readonly turn?: number;
  /** Degrees a second. */
  readonly spin: number;
  readonly fps: number;
  readonly hud: boolean;
  readonly stats: boolean;
  readonly watch: boolean;
  readonly together: boolean;
  readonly sequence?: boolean;
  /** Of a sequence, from 1. */
  readonly frame?: number;
  /** Its frames a second. */
  readonly rate?: number;
  /** A scene is posed before it becomes a subject, so no drawer reads this. */
  readonly joint?: readonly JointValue[];
}

/** What the user chose. The file and the defaults decide the rest. */
export type Choices = Partial<Options>;

export const DEFAULT_OPTIONS: Options = {
  ...DEFAULT_VIEW,
  ...NO_INSPECTION,
  spin: 30,
  fps: 60,
  hud: true,
  stats: false,
  watch: false,
  together: false,
};

/** Adds `changes` to `choices`. A change to undefined takes that choice back. */
export function withChanges(choices: Choices, changes: Choices): Choices {
  const result = { ...choices, ...changes };
  for (const field of Object.keys(changes) as (keyof Choices)[]) {
    if (changes[field] === undefined) delete result[field];
  }
  return result;
}

/** The view's `rotate`, after `--turn`. */
export const rotateAfter = (turn: number | undefined, view: View): Vec3 =>
  turn ? turnAboutUp(view, turn % 360) : view.rotate;

/** A clip that was chosen is shown from its start, unless a time was chosen too. A turn has the fit of a whole one. */
export function viewOf(scene: Scene, { turn, ...choices }: Choices): Shot {
  if (choices.clip !== undefined) choices = { time: 0, ...choices };
  if (turn !== undefined) choices = { fit: 'turn', ...choices };
  const view = resolveView(choices.envelope ? hullScene(choices.envelope.hull) : scene, choices);
  return withColoring(scene, Object.assign(view, { rotate: rotateAfter(turn, view) }));
}

/** For a picture that moves, whose scale must hold through a turn. */
export const steadyViewOf = (scene: Scene, choices: Choices): Shot =>
  viewOf(scene, { fit: (choices.turn === undefined && scene.view.fit) || 'turn', ...choices });

/** The clip that plays in place of the spin. One that is only a pose leaves the spin alone. */
export function movingClip({ clips }: Scene, { clip }: View): Clip | undefined {
  return clips[clip]?.duration > 0 ? clips[clip] : undefined;
}

/** Why the chosen clip or light cannot be shown, if it cannot. */
export function choiceProblem(scene: Scene, choices: Choices): string | undefined {
  const { clip, moveLight } = choices;
  if (clip !== undefined && !scene.clips[clip])
    return `no clip ${clip + 1}: the file has ${scene.clips.length || 'none'}`;
  if (!moveLight) return undefined;
  const count = lightsOf(scene, viewOf(scene, choices)).length;
  const missing = moveLight.find(({ index }) => index >= count);
  return missing && `no light ${missing.index + 1}: the last is ${count}`;
}
