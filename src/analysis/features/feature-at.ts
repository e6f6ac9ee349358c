import type { Steps } from '../../base/steps.ts';
import { nextCorner, previousCorner } from '../../geometry/corners.ts';
import { diagonalOf } from '../../math/bounds.ts';
import { length, subtract, type Vec3, vectorAt } from '../../math/vector.ts';
import type { Scene } from '../../scene/scene.ts';
import { nearestOnEntry, nearestPoint } from '../spatial/nearest.ts';
import { SurfaceHit, spatialIndexOf } from '../spatial/spatial-index.ts';
import { nearestOnSegment } from './between.ts';
import { findBores } from './bores.ts';
import { type Feature, pointFeature } from './feature.ts';
import { flatFace } from './flat.ts';
import { cornerAt, type JoinedSurface, joinedSurfaceOf, precisionAt, spreadFrom } from './joined.ts';
import { findLargeFeatures } from './large.ts';
import { boreAround, isFreeForm, RoundFinder, roundFinderOf } from './round-at.ts';
import { fanAround, isCorner, isSharp, straightEdge } from './sharp.ts';

export interface FeatureQuery {
  /** The triangle or point that was picked, as the spatial index numbers them. By default, the nearest. */
  readonly entry?: number;
  /** How far a corner or an edge may be and still be taken for the face that was hit. */
  readonly snapRadius?: number;
}

// Both are shares of the model's diagonal.
const DEFAULT_SNAP = 2e-3;
/** How much a feature's position may be changed by printing it. */
const PRINTED = 2e-5;

/** The triangles that are searched for corners and edges, from the one that was hit outward. */
const MOST_SEARCHED = 3000;
/** The nearest vertices of sharp edges that are asked whether they are corners. */
const MOST_ASKED = 48;

const distanceOf = (a: Vec3, b: Vec3): number => length(subtract(a, b));

/** A round wall comes first, then a corner, an edge and a face. */
function* snap(
  surface: JoinedSurface,
  rounds: RoundFinder,
  triangle: number,
  point: Vec3,
  radius: number,
): Steps<Feature> {
  const wall = yield* rounds.ofTriangle(triangle);
  if (wall) return wall;
  const precision = precisionAt(surface.index, triangle);
  const scratch = new Float64Array(3);
  let count = 0;
  const isNear = (other: number): boolean =>
    count < MOST_SEARCHED && nearestOnEntry(surface.index, other, point, scratch) <= radius ** 2 && ++count > 0;
  const near = [...spreadFrom(surface, triangle, isNear)].flatMap((each) => [each * 3, each * 3 + 1, each * 3 + 2]);
  const nearestFirst = (corners: readonly number[], placeOf: (corner: number) => Vec3): number[] =>
    corners
      .map((corner) => ({ corner, distance: distanceOf(placeOf(corner), point) }))
      .filter(({ distance }) => distance <= radius)
      .sort((a, b) => a.distance - b.distance)
      .map(({ corner }) => corner);

  const sharp = near.filter((edge) => isSharp(surface, edge, precision));
  const ends = [...sharp, ...sharp.map(nextCorner), ...near.slice(0, 3)];
  const distinct = new Map(ends.map((corner) => [surface.vertices[corner], corner]));
  const corner = nearestFirst([...distinct.values()], (each) => cornerAt(surface, each))
    .slice(0, MOST_ASKED)
    .find((each) => isCorner(surface, each, precision));
  if (corner !== undefined) {
    // The rim of a coarse hole is all corners.
    const rims = fanAround(surface, corner).flatMap((each) => [each, previousCorner(each)]);
    for (const edge of rims) {
      const round = isSharp(surface, edge, precision) && (yield* rounds.ofRim(edge));
      if (round) return round;
    }
    return pointFeature('corner', cornerAt(surface, corner));
  }
  const [edge] = nearestFirst(sharp, (each) =>
    nearestOnSegment(point, cornerAt(surface, each), cornerAt(surface, nextCorner(each))),
  );
  if (edge !== undefined) return (yield* rounds.ofRim(edge)) ?? straightEdge(surface, edge, precision);
  return (yield* flatFace(surface, triangle, precision)).face ?? pointFeature('point', point);
}

/** The feature that is nearest to a position, in the default pose. A scene of lines alone has none. */
export function* featureAt(scene: Scene, position: Vec3, query: FeatureQuery = {}): Steps<Feature | undefined> {
  const index = yield* spatialIndexOf(scene);
  const hit = new SurfaceHit();
  if (query.entry !== undefined) {
    hit.entry = query.entry;
    nearestOnEntry(index, hit.entry, position, hit.point);
  } else if (index.count === 0 || !nearestPoint(index, position, hit)) return undefined;
  const point = vectorAt(hit.point);
  if (index.isCloud) return pointFeature('point', point);

  const surface = yield* joinedSurfaceOf(scene);
  yield* findLargeFeatures(surface);
  const diagonal = diagonalOf(index.bounds);
  const { snapRadius = DEFAULT_SNAP * diagonal } = query;
  const printed = PRINTED * diagonal;
  const isInAir = query.entry === undefined && hit.distance > printed;
  function* snapWith(rounds: RoundFinder): Steps<Feature> {
    const snapped = yield* snap(surface, rounds, hit.entry, point, snapRadius);
    if (query.snapRadius !== undefined || isInAir || snapped.kind === 'face' || snapped.kind === 'point')
      return snapped;
    // A feature's own position names it, even if it was picked from so close that a corner is within the default radius.
    const exact = yield* snap(surface, rounds, hit.entry, point, printed);
    return distanceOf(exact.position, position) <= printed ? exact : snapped;
  }

  if (isFreeForm(surface, hit.entry)) {
    // This need not wait for the search for bores, which is slowest on just such models.
    const feature = yield* snapWith(new RoundFinder(surface));
    // It may have snapped to the rim of a hole.
    const there = new SurfaceHit();
    if (feature.kind === 'point' || (nearestPoint(index, feature.position, there) && isFreeForm(surface, there.entry)))
      return feature;
  }
  const around = isInAir && boreAround(yield* findBores(scene), position, snapRadius);
  return around || (yield* snapWith(yield* roundFinderOf(scene)));
}
