// The scales of a comparison, and why a model may hold its shape less finely than the default
// tolerance asks: float32 far from zero, or facets of our own.
import { inRuns, type Steps } from '../../base/steps.ts';
import { partsOf } from '../../scene/parts.ts';
import type { Scene } from '../../scene/scene.ts';
import type { SpatialIndex } from '../spatial/spatial-index.ts';

export interface Scales {
  /** The side of the largest patch whose distances are taken from samples. */
  readonly coarsest: number;
  /** What is farther has changed. */
  readonly tolerance: number;
  /** The tolerance, but no more than its default, so that a generous one does not blur the figures. */
  readonly fine: number;
  /** Below this, a bound is as good as the distance. */
  readonly negligible: number;
  /** What is nearer comes from rounding to float32, and counts as zero. */
  readonly rounding: number;
}

const halfStepAt = (value: number): number => 2 ** (Math.floor(Math.log2(Math.abs(value))) - 24);

/** How far a corner may have moved when its file was written. It is 0 if that is below `least`, or was not float32. */
export function* storageErrorOf({ corners, bounds: { min, max } }: SpatialIndex, least: number): Steps<number> {
  const error = Math.hypot(...max.map((high, axis) => halfStepAt(Math.max(high, -min[axis]))));
  if (error < least) return 0;
  let [isFloat32, isRound] = [true, true];
  yield* inRuns(corners.length, (start, end) => {
    for (let i = start; i < end; i++) {
      isFloat32 &&= Math.fround(corners[i]) === corners[i];
      isRound &&= Number.isInteger(4 * corners[i]);
    }
  });
  // Whole numbers and quarters fit float32 without any rounding.
  return isFloat32 && !isRound ? error : 0;
}

const facetErrorOf = (scene: Scene): number =>
  partsOf(scene).reduce((most, { node }) => Math.max(most, node.mesh?.facetError ?? 0), 0);

/** As a share of the size. Two CAD files are cut into facets in the same way, so their errors cancel. */
export const facetErrorBetween = (first: Scene, second: Scene): number =>
  Math.abs(facetErrorOf(first) - facetErrorOf(second));
