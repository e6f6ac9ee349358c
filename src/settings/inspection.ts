import type { Rgb } from '../image/color.ts';
import { inOrder } from '../math/matrix.ts';
import type { Axis } from '../math/rotation.ts';
import type { Vec3 } from '../math/vector.ts';
import { namedRotation, uprightRotation } from '../scene/orientation.ts';
import type { View } from '../scene/view.ts';
import type { COLORMAP_NAMES } from './color-kinds.ts';
import type { Envelope } from './envelope.ts';

/** Where a model is cut. */
export interface Cut {
  readonly axis: Axis;
  /** The side that is cut away. If not set, it is the one that faces the eye in the named view. */
  readonly side?: '+' | '-';
  /** In the file's units, or in percent of the model's extent along the axis. */
  readonly position: number;
  readonly isPercent: boolean;
}

/** The side along an axis that faces the eye in the named view. */
export const nearSide = (view: View, axis: Axis): '+' | '-' =>
  inOrder(uprightRotation(view.up), namedRotation(view))[8 + 'xyz'.indexOf(axis)] < 0 ? '-' : '+';

/** Parts by name, or by numbers from 1, such as `2,4-6`. */
export type PartChoice = string;

export interface PartPaint {
  readonly parts: PartChoice;
  readonly color: Rgb;
}

/** A position, whose nearest feature is measured, or two, for the distance between theirs. */
export type Measurement = readonly Vec3[];

/** What `info` can be asked besides its usual facts. The viewer and `render` mark the answers. */
export interface Questions {
  readonly bores?: boolean;
  readonly crossings?: boolean;
  readonly minWall?: number;
  /** Degrees from upright. */
  readonly maxOverhang?: number;
  /** Width, depth and height. */
  readonly bed?: Vec3;
}

/** The settings that show more than the model as it is. */
export interface Inspection extends Questions {
  readonly defects: boolean;
  readonly section?: Cut;
  readonly box: boolean;
  readonly scaleBar: boolean;
  readonly axes: boolean;
  readonly facts: boolean;
  readonly parts: boolean;
  readonly paint?: readonly PartPaint[];
  readonly hide?: readonly PartChoice[];
  readonly only?: readonly PartChoice[];
  readonly views: '1' | '4';
  readonly compare: boolean;
  readonly diff: boolean;
  /** How far apart two surfaces may be and still count as the same. */
  readonly tolerance?: number;
  readonly measure?: readonly Measurement[];
  readonly colorBy?: string;
  readonly range?: readonly [low: number, high: number];
  readonly colormap?: (typeof COLORMAP_NAMES)[number];
}

export type MovedLight = NonNullable<View['keyLight']> & { readonly index: number };

/** All that decides a picture of some models. */
export interface Shot extends View, Partial<Inspection> {
  /** The point, in the file's coordinates, that stays in the middle as the view turns. */
  readonly center?: Vec3;
  /** Where the eye stands, in the file's coordinates. It looks at `center`. */
  readonly position?: Vec3;
  /** As `keyLight`, for any of the lights in effect, counted from 0. The others go on as the scene has them. */
  readonly moveLight?: readonly MovedLight[];
  /** In a sequence: what all frames take up. */
  readonly envelope?: Envelope;
  /** Whether `colorBy` follows from the first model, and is not the user's choice. */
  readonly isColoredUnasked?: boolean;
}

export const NO_INSPECTION: Inspection = {
  defects: false,
  box: false,
  scaleBar: false,
  axes: false,
  facts: false,
  parts: false,
  views: '1',
  compare: false,
  diff: false,
  bores: false,
  crossings: false,
};

/** The option that shows two models in one picture, if one is on. */
export const pairingOf = ({ compare, diff }: Partial<Inspection>): '--diff' | '--compare' | undefined =>
  diff ? '--diff' : compare ? '--compare' : undefined;

/** Whether the picture answers a question about the model's shape. */
export function isAsking(chosen: Partial<Inspection>): boolean {
  const { defects, diff, measure, colorBy, bores, crossings, minWall, maxOverhang, bed } = chosen;
  return (
    Boolean(defects || diff || measure || colorBy || bores || crossings || bed) ||
    (minWall ?? maxOverhang) !== undefined
  );
}

export function isInspecting(chosen: Partial<Inspection>): boolean {
  const { section, box, scaleBar, axes, facts, parts, paint, hide, only, views, compare } = chosen;
  const isAdding = section || box || scaleBar || axes || facts || parts || paint || hide || only || compare;
  return Boolean(isAdding) || views === '4' || isAsking(chosen);
}
