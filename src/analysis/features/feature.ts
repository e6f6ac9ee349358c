// What can be measured. Everything is in the file's own coordinates and units.
import type { Vec3 } from '../../math/vector.ts';

interface Marked {
  /** A point on it, where its label belongs. Asking for the feature there gives the same feature. */
  readonly position: Vec3;
  /** The lines that mark it, six numbers each. A point or a corner has none. */
  readonly outline: Float64Array;
}

/** A corner, or any other point: on a curved surface, or of a cloud. */
export interface PointFeature extends Marked {
  readonly kind: 'point' | 'corner';
}

export interface EdgeFeature extends Marked {
  readonly kind: 'edge';
  readonly from: Vec3;
  readonly to: Vec3;
  readonly length: number;
}

export interface FaceFeature extends Marked {
  readonly kind: 'face';
  readonly area: number;
  /** It points out of the solid. */
  readonly normal: Vec3;
}

export interface Bore {
  /** Through the corners of the facets. */
  readonly diameter: number;
  /** On the axis, halfway along. */
  readonly center: Vec3;
  /** A unit vector whose largest component is positive. */
  readonly axis: Vec3;
  /** From the wall's lowest point along the axis to its highest. Chamfers and countersinks are no part of the wall. */
  readonly depth: number;
}

/** A round hole, or the outside of a round shaft or boss. */
export interface RoundFeature extends Marked, Bore {
  readonly kind: 'bore' | 'shaft';
  /** Such a hole is picked like a round one, but is told apart in words and in lists. */
  readonly isHexagon: boolean;
}

/** The width of a hexagon whose corners lie on a circle of this diameter. */
export const acrossFlats = (diameter: number): number => (diameter * Math.sqrt(3)) / 2;

export type Feature = PointFeature | EdgeFeature | FaceFeature | RoundFeature;

export const NO_OUTLINE = new Float64Array(0);

export const pointFeature = (kind: PointFeature['kind'], position: Vec3): PointFeature => ({
  kind,
  position,
  outline: NO_OUTLINE,
});
