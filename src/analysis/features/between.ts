// How two features lie to each other. Each stands for a point, a line or a plane.
import { clamp, toDegrees, toRadians } from '../../math/scalar.ts';
import { add, cross, dot, length, meanOfPoints, normalize, scale, subtract, type Vec3 } from '../../math/vector.ts';
import { squareTo } from './cylinder.ts';
import type { EdgeFeature, FaceFeature, Feature, RoundFeature } from './feature.ts';

export interface Separation {
  /**
   * - `distance`: from a point or a hole's center to another, or square to a line or a plane.
   * - `gap`: square across two things that are parallel.
   * - `angle`: they are not parallel. The line then only joins them, and its length is no measure.
   */
  readonly kind: 'distance' | 'gap' | 'angle';
  /** On the first feature, or on its line or plane. */
  readonly from: Vec3;
  readonly to: Vec3;
  readonly distance: number;
  /** The distance along x, y and z: `to` less `from`. */
  readonly delta: Vec3;
  /** In degrees, where both have a direction and are not parallel. Between faces it is 90 at a cube's edge. */
  readonly angle?: number;
}

/** Directions that differ by less than this are parallel. Rounding tilts a small face by nearly as much. */
const PARALLEL = Math.sin(toRadians(0.05));

const areParallel = (a: Vec3, b: Vec3): boolean => length(cross(a, b)) < PARALLEL;
const angleOf = (a: Vec3, b: Vec3): number => toDegrees(Math.atan2(length(cross(a, b)), dot(a, b)));
const acuteAngleOf = (a: Vec3, b: Vec3): number => Math.min(angleOf(a, b), 180 - angleOf(a, b));

export function nearestOnSegment(point: Vec3, from: Vec3, to: Vec3): Vec3 {
  const along = subtract(to, from);
  return add(from, scale(along, clamp(dot(subtract(point, from), along) / (dot(along, along) || 1), 0, 1)));
}

function separation(kind: Separation['kind'], from: Vec3, to: Vec3, angle?: number): Separation {
  const delta = subtract(to, from);
  return { kind, from, to, distance: length(delta), delta, ...(angle === undefined ? {} : { angle }) };
}

type Straight = EdgeFeature | RoundFeature;

const isStraight = (feature: Feature): feature is Straight => 'axis' in feature || feature.kind === 'edge';
const directionOf = (line: Straight): Vec3 => ('axis' in line ? line.axis : normalize(subtract(line.to, line.from)));

function middleOf(feature: Feature): Vec3 {
  if ('center' in feature) return feature.center;
  return feature.kind === 'edge' ? meanOfPoints([feature.from, feature.to]) : feature.position;
}

const ontoLine = (point: Vec3, line: Straight): Vec3 =>
  add(point, squareTo(subtract(middleOf(line), point), directionOf(line)));

const ontoPlane = (point: Vec3, { position, normal }: FaceFeature): Vec3 =>
  add(point, scale(normal, dot(subtract(position, point), normal)));

function toFace(feature: Feature, face: FaceFeature): Separation {
  const from = middleOf(feature);
  const foot = ontoPlane(from, face);
  if (feature.kind === 'face') {
    if (areParallel(feature.normal, face.normal)) return separation('gap', from, foot);
    return separation('angle', from, face.position, 180 - angleOf(feature.normal, face.normal));
  }
  if (!isStraight(feature)) return separation('distance', from, foot);
  if (Math.abs(dot(directionOf(feature), face.normal)) < PARALLEL) return separation('gap', from, foot);
  const angle = 90 - acuteAngleOf(directionOf(feature), face.normal);
  return feature.kind === 'edge'
    ? separation('angle', from, face.position, angle)
    : separation('distance', from, foot, angle);
}

function toLine(feature: Feature, line: Straight): Separation {
  const from = middleOf(feature);
  const foot = ontoLine(from, line);
  if (!isStraight(feature)) return separation('distance', from, foot);
  const [one, other] = [directionOf(feature), directionOf(line)];
  const areRound = feature.kind !== 'edge' && line.kind !== 'edge';
  if (areParallel(one, other)) {
    // Holes on one axis are as far apart as their centers are.
    const isCoaxial = areRound && length(subtract(foot, from)) < 1e-3 * Math.min(feature.diameter, line.diameter);
    return isCoaxial ? separation('distance', from, line.center) : separation('gap', from, foot);
  }
  const angle = acuteAngleOf(one, other);
  if (feature.kind === 'edge') return separation('angle', from, middleOf(line), angle);
  return separation('distance', from, areRound ? line.center : foot, angle);
}

/** A distance is taken from the feature that comes earlier here, square to the later. */
const RANKS = { point: 0, corner: 0, bore: 1, shaft: 1, edge: 2, face: 3 };

export function separationOf(first: Feature, second: Feature): Separation {
  if (RANKS[first.kind] > RANKS[second.kind]) {
    const { kind, from, to, angle } = separationOf(second, first);
    return separation(kind, to, from, angle);
  }
  if (second.kind === 'face') return toFace(first, second);
  return isStraight(second) ? toLine(first, second) : separation('distance', first.position, second.position);
}
