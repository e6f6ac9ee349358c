import type { DisplayName } from '../present/displays.ts';
import type { Line } from '../present/text-layout.ts';
import type { FrameOptions } from '../render/options.ts';
import type { Scene } from '../scene/scene.ts';
import type { View } from '../scene/view.ts';
import type { Mark } from './kit/marks.ts';

/** Seconds after which everything that moves by itself is back where it began, so a saved loop has no seam. */
export const PERIOD = 8;

export interface Lesson {
  readonly name: string;
  /** One line, for the menu. */
  readonly summary: string;
  readonly steps: readonly Step[];
}

/** A number that the learner changes with two keys. */
export interface Dial {
  /** A letter steps up and its capital down. A pair names the key that steps down, then the one that steps up. */
  readonly keys: string | readonly [down: string, up: string];
  readonly label: string;
  readonly range: readonly [least: number, most: number];
  readonly step: number;
  /** Its value when the step opens, and so in a still. */
  readonly start: number;
  /** How it moves until it is touched: back and forth, or around again. Without it, it waits for its keys. */
  readonly plays?: 'swing' | 'loop';
  /** Whether it counts things, and so takes no values between its steps. */
  readonly isWhole?: boolean;
  /** Whether it wraps around from its last value to its first. */
  readonly wraps?: boolean;
}

/** What a step is drawn from. */
export interface Situation<Name extends string = string> {
  readonly dials: Readonly<Record<Name, number>>;
  /** With the learner's turns and light. */
  readonly view: View;
  /** The model given on the command line, or else the step's own: upright, centered on the origin, and of radius 1. */
  readonly model: Scene;
  /** Seconds that the step has played. */
  readonly time: number;
  /** The `time` at which the step's trigger was last pressed, or 0. */
  readonly triggeredAt: number;
}

/** One picture. Unless `options` says otherwise, it frames the unit ball, so that scene units are model radii. */
export interface LessonPane {
  readonly scene: Scene;
  /** Overrides of the step's view. */
  readonly view?: Partial<View>;
  readonly options?: FrameOptions;
  readonly marks?: readonly Mark[];
  readonly caption?: string;
  readonly verdict?: 'wrong' | 'right';
  /** Shown under this picture. */
  readonly numbers?: readonly Line[];
}

export interface StepContent {
  readonly panes: readonly LessonPane[];
  /** Beside a lone picture if there is room, and else below. */
  readonly formula: readonly Line[];
}

export interface Step<Name extends string = string> {
  readonly title: string;
  /** Two or three plain sentences, on three lines of 78 columns. */
  readonly text: string;
  /** The step's own model. A model that is given on the command line replaces it. */
  readonly model?: Scene;
  readonly view?: Partial<View>;
  /** The least width over height that shows all of each picture. Narrower ones zoom out. By default 1. */
  readonly aspect?: number;
  /** For drawings of thin lines, which need finer pixels. The user's choice outranks it. */
  readonly display?: DisplayName;
  /** For wireframes, whose lines are one pixel wide: large pictures get large pixels. */
  readonly isCoarse?: boolean;
  /** How the view moves until it is turned by hand. A `fixed` one cannot be turned. */
  readonly camera?: 'spin' | 'sway' | 'fixed';
  /** Whether the viewer's keys move the light. */
  readonly movesLight?: boolean;
  readonly dials?: Readonly<Record<Name, Dial>>;
  /** A key that sets `triggeredAt`. A step that has one moves with time. */
  readonly trigger?: { readonly key: string; readonly label: string };
  /** Seconds already played when the step opens. */
  readonly startTime?: number;
  show(situation: Situation<Name>): StepContent;
}

/** Lets the compiler check the names of dials. */
export const step = <Name extends string = never>(definition: Step<Name>): Step => definition as Step;
