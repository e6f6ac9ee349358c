import type { ColorDepth } from '../../present/capabilities.ts';
import type { DisplayName } from '../../present/displays.ts';
import { DEFAULT_VIEW, type View } from '../../scene/view.ts';

export type Size = readonly [width: number, height: number];

/** The view, and the settings that say how it is shown. */
export interface Options extends View {
  /** Cells for text, pixels for image files. */
  readonly size?: Size;
  readonly display?: DisplayName | 'auto';
  readonly colors?: ColorDepth;
  /** Degrees a second. */
  readonly spin: number;
  readonly fps: number;
  readonly hud: boolean;
  readonly stats: boolean;
}

/** What the user chose. The file and the defaults decide the rest. */
export type Choices = Partial<Options>;

export const DEFAULT_OPTIONS: Options = { ...DEFAULT_VIEW, spin: 30, fps: 60, hud: true, stats: false };

/** Adds `changes` to `choices`. A change to undefined takes that choice back. */
export function withChanges(choices: Choices, changes: Choices): Choices {
  const result = { ...choices, ...changes };
  for (const field of Object.keys(changes) as (keyof Choices)[]) {
    if (changes[field] === undefined) delete result[field];
  }
  return result;
}
