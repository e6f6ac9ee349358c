// Where a feature shows from a camera, and whether something is in front of it.

import type { Bore, Feature } from '../../analysis/features/feature.ts';
import type { Plane } from '../../analysis/section/section.ts';
import { firstHit } from '../../analysis/spatial/rays.ts';
import { type SpatialIndex, SurfaceHit } from '../../analysis/spatial/spatial-index.ts';
import { diagonalOf } from '../../math/bounds.ts';
import { transformDirection, transformPoint, transposed } from '../../math/matrix.ts';
import { add, dot, normalize, scale, subtract, type Vec3 } from '../../math/vector.ts';
import { type Camera, projectPoint } from '../../render/camera/camera.ts';
import type { Pixel } from './page.ts';

export interface Sighting {
  readonly position: Vec3;
  readonly isHidden: boolean;
}

/** As a share of the diagonal: what is this close to a point does not hide it. */
const CLEARANCE = 1e-4;

/** Positive on the side that a section cuts away. */
export const heightOverCut = (plane: Plane | undefined, point: Vec3): number =>
  plane ? plane.sign * (point[plane.axis] - plane.position) : -Infinity;

/** Where a point lands on the canvas, unless that is off it or behind the eye. */
export function pixelOf(camera: Camera, point: Vec3): Pixel | undefined {
  const [x, y, z] = projectPoint(camera, point);
  const { width, height, perspective, nearW } = camera.lens;
  return x >= 0 && x < width && y >= 0 && y < height && 1 - z * perspective > nearW ? [x, y] : undefined;
}

/** A unit vector in the scene. */
export function towardEye({ toView, lens: { perspective } }: Camera, point: Vec3): Vec3 {
  const inView = subtract([0, 0, 1], scale(transformPoint(toView, point), perspective));
  return normalize(transformDirection(transposed(toView), inView));
}

/** The middles of a bore's two ends, or of what a cut across it leaves. They are a little inside, clear of any floor. */
export function endsOfBore({ center, axis, depth }: Bore, plane?: Plane): Vec3[] {
  const ends = [0.49, -0.49].map((share) => add(center, scale(axis, share * depth)));
  const [a, b] = ends.map((end) => heightOverCut(plane, end));
  if (a > 0 === b > 0) return ends;
  return ends.with(a > 0 ? 0 : 1, add(ends[0], scale(subtract(ends[1], ends[0]), a / (a - b))));
}

export function isCutAway(feature: Feature, plane: Plane | undefined): boolean {
  if (!plane) return false;
  const coordinates = feature.outline.length > 0 ? feature.outline : feature.position;
  for (let at = plane.axis; at < coordinates.length; at += 3)
    if (plane.sign * (coordinates[at] - plane.position) <= 0) return false;
  return true;
}

export function sightOfPoint(index: SpatialIndex, plane: Plane | undefined, camera: Camera, position: Vec3): Sighting {
  const [direction, clearance] = [towardEye(camera, position), CLEARANCE * diagonalOf(index.bounds)];
  const hides = (_: number, distance: number): boolean =>
    distance > clearance && heightOverCut(plane, add(position, scale(direction, distance))) < 0;
  return { position, isHidden: firstHit(index, position, direction, new SurfaceHit(), Infinity, hides) };
}

/** A hole shows at the end that is nearer to the eye. */
export function sightOfFeature(
  index: SpatialIndex,
  plane: Plane | undefined,
  camera: Camera,
  feature: Feature,
): Sighting {
  if (feature.kind !== 'bore') return sightOfPoint(index, plane, camera, feature.position);
  const mouth = endsOfBore(feature, plane)[dot(feature.axis, towardEye(camera, feature.center)) > 0 ? 0 : 1];
  return sightOfPoint(index, plane, camera, mouth);
}
