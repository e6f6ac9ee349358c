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

/** A value that the learner steps, types, drags or gives with `--set`. It never has more than two decimals. */
export interface Dial {
  /** A letter steps up and its capital down. A pair names the key that steps down, then the one that steps up. */
  readonly keys?: string | readonly [down: string, up: string];
  readonly range: readonly [least: number, most: number];
  readonly step: number;
  /** Its value when the step opens, and so in a still. NaN leaves it blank, for an answer. */
  readonly start: number;
  /** How it moves until it is touched: back and forth, or around again. Without it, it waits for its keys. */
  readonly plays?: 'swing' | 'loop';
  /** Whether it counts things, and so takes no values between its steps. */
  readonly isWhole?: boolean;
  /** Whether it is in degrees. */
  readonly isAngle?: boolean;
  /** Whether it wraps around from its last value to its first. */
  readonly wraps?: boolean;
  /** Whether it is what an exercise asks for. It stays picked, and is checked as soon as it is typed. */
  readonly isAnswer?: boolean;
  /** For a choice: what each value from 0 is called. */
  readonly names?: readonly string[];
}

/** The values of some dials, by name. */
export type DialValues<Name extends string = string> = Readonly<Record<Name, number>>;

/** What a step is drawn from. */
export interface Situation<Name extends string = string> {
  readonly dials: DialValues<Name>;
  /** With the learner's turns. */
  readonly view: View;
  /** The model given on the command line, or else the step's own: upright, centered on the origin, and of radius 1. */
  readonly model: Scene;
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
  /** Whether a small screen leaves it out to make room for slices. A dial must be able to bring up the same picture. */
  readonly isSpare?: boolean;
  /** For a picture of huge pixels: how many there are. Each then gets the same whole number of the screen's own. */
  readonly grid?: readonly [across: number, down: number];
}

/** How an exercise stands, with its dials as they are. */
export interface Check {
  readonly isRight: boolean;
  /** What is off, in the learner's own numbers. It fits on two lines. */
  readonly hint: string;
  /** Values that would be right. */
  readonly solution: DialValues;
}

export interface StepContent {
  readonly panes: readonly LessonPane[];
  /** Beside a lone picture if there is room, and else below. */
  readonly formula: readonly Line[];
  readonly check?: Check;
  /** Once an exercise is solved: pictures in place of the others, and more lines of the formula. */
  readonly revealed?: Partial<Pick<StepContent, 'panes' | 'formula'>>;
}

export interface Step<Name extends string = string> {
  readonly title: string;
  /** Plain sentences, on three lines of 78 columns. They hold for every value of the dials. */
  readonly text: string;
  /** The step's own model. A model that is given on the command line replaces it. */
  readonly model?: Scene;
  /** For a step that draws every triangle of every frame: a large model is simplified until it is quick to draw. */
  readonly simplifies?: boolean;
  /** Whether it draws lines one pixel wide. Pixels then stay large, and a dense model is simplified to slices. */
  readonly isWireframe?: boolean;
  readonly view?: Partial<View>;
  /** The least width over height that shows all of each picture. Narrower ones zoom out. By default 1. */
  readonly aspect?: number;
  /** The room for a formula beside a lone picture. It is fixed, so that the picture holds still. By default 40; 0 puts it below. */
  readonly sideColumns?: number;
  /** For drawings of thin lines, which need finer pixels. The user's choice outranks it. */
  readonly display?: DisplayName;
  /** The same for a model in slices, whose curves need finer pixels than a few straight edges do. */
  readonly slicedDisplay?: DisplayName;
  /** How the view moves until it is turned by hand. A `fixed` one cannot be turned. */
  readonly camera?: 'spin' | 'sway' | 'fixed';
  readonly dials?: Readonly<Record<Name, Dial>> | ((model: Scene) => Readonly<Record<Name, Dial>>);
  /** A key that sets some dials from the others. */
  readonly trigger?: { readonly key: string; readonly label: string; sets(dials: DialValues): DialValues };
  readonly isExercise?: boolean;
  show(situation: Situation<Name>): StepContent;
}

/** Lets the compiler check the names of dials. */
export const step = <Name extends string = never>(definition: Step<Name>): Step => definition as Step;

/** A step that the learner solves by setting its dials. Its text takes two lines, to leave room for a hint. */
export const exercise = <Name extends string>(
  definition: Omit<Step<Name>, 'show'> & { show(situation: Situation<Name>): StepContent & { check: Check } },
): Step => step({ ...definition, title: `Exercise: ${definition.title}`, isExercise: true });
