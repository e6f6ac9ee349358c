// From a point of a pane to the feature that is meant there, and from features back to their points.
import { findBores } from '../../analysis/features/bores.ts';
import { axesAround, distanceFromAxis } from '../../analysis/features/cylinder.ts';
import type { Feature, RoundFeature } from '../../analysis/features/feature.ts';
import { featureAt } from '../../analysis/features/feature-at.ts';
import { salientFeatures } from '../../analysis/features/salient.ts';
import type { Plane } from '../../analysis/section/section.ts';
import { nearestPoint } from '../../analysis/spatial/nearest.ts';
import { firstHit } from '../../analysis/spatial/rays.ts';
import { SurfaceHit, spatialIndexOf } from '../../analysis/spatial/spatial-index.ts';
import type { Steps } from '../../base/steps.ts';
import { centerOf } from '../../math/bounds.ts';
import { transformDirection, transformPoint, transposed } from '../../math/matrix.ts';
import { add, dot, scale, subtract, type Vec3, vectorAt } from '../../math/vector.ts';
import { projectPoint } from '../../render/camera/camera.ts';
import { LineOfSight } from '../../render/picking/sight.ts';
import type { Scene } from '../../scene/scene.ts';
import { endsOfBore, heightOverCut, isCutAway, pixelOf, sightOfFeature, sightOfPoint, towardEye } from './in-sight.ts';
import type { Pixel } from './page.ts';
import type { PointedPane } from './pick.ts';

/** In rows of text. It is a little more than from the middle of a cell to its corner. */
const SNAP_ROWS = 0.7;
/** A cell covers more of a slanted face, so features are also sought this many times as far. */
const STRETCHES = [1.7, 4];
/** A pick snaps to what has more. */
const SHARPNESS = { point: 0, face: 0, edge: 1, corner: 2, bore: 2, shaft: 2 };
/** The directions in which a wall is sought from a point of a cap. */
const CAP_RAYS = 48;

/** Under the pointer, in the plane through the model's middle that faces the eye. */
function pointUnder({ camera: { toView, lens, extent }, pointer }: PointedPane): Vec3 {
  const middle = centerOf(extent.bounds);
  const inView: Vec3 = [(pointer.x - lens.centerX) / lens.scaleX, (pointer.y - lens.centerY) / lens.scaleY, 0];
  const offset = transformDirection(transposed(toView), subtract(inView, transformPoint(toView, middle)));
  return add(middle, scale(offset, extent.radius ** 2));
}

function snapRadiusAt({ camera, page }: PointedPane, position: Vec3): number {
  const w = 1 - projectPoint(camera, position)[2] * camera.lens.perspective;
  return (SNAP_ROWS * page.cellHeight * camera.extent.radius * w) / -camera.lens.scaleY;
}

/** The narrowest bore that the line of sight goes right through, and then on for a while before it meets `end`. */
function* boreLookedThrough(pane: PointedPane, end: Vec3 | undefined): Steps<RoundFeature | undefined> {
  const { visible, cut } = pane.exhibit;
  const origin = pointUnder(pane);
  const back = towardEye(pane.camera, origin);
  const farthest = end ? dot(subtract(end, origin), back) + snapRadiusAt(pane, end) / 10 : -Infinity;
  const { bores } = yield* findBores(visible);
  return bores.find(
    (bore) =>
      endsOfBore(bore, cut?.plane).every((mouth) => {
        const along = dot(subtract(mouth, origin), bore.axis) / dot(back, bore.axis);
        const crossing = add(origin, scale(back, along));
        return along > farthest + 0.02 * bore.depth && distanceFromAxis(bore, crossing) < bore.diameter / 2;
      }) && !isCutAway(bore, cut?.plane),
  );
}

/** A cap is no part of the model. It stands for the nearest wall that the cut crosses, or for an edge of that. */
function* featureBesideCap(scene: Scene, plane: Plane, position: Vec3, snapRadius: number): Steps<Feature | undefined> {
  const index = yield* spatialIndexOf(scene);
  const [u, v] = axesAround(vectorAt([0, 0, 0].with(plane.axis, 1)));
  const hit = new SurfaceHit();
  let nearest: { distance: number; point: Vec3 } | undefined;
  for (let i = 0; i < CAP_RAYS; i++) {
    const angle = (2 * Math.PI * i) / CAP_RAYS;
    const direction = add(scale(u, Math.cos(angle)), scale(v, Math.sin(angle)));
    if (firstHit(index, position, direction, hit, nearest?.distance))
      nearest = { distance: hit.distance, point: add(position, scale(direction, hit.distance)) };
  }
  if (!nearest) return undefined;
  const snapped = yield* featureAt(scene, nearest.point, { snapRadius });
  const isCutEdge =
    snapped?.kind === 'edge' && heightOverCut(plane, snapped.from) * heightOverCut(plane, snapped.to) < 0;
  return isCutEdge ? snapped : yield* featureAt(scene, nearest.point, { snapRadius: 0 });
}

function* featureSeen(pane: PointedPane, position: Vec3, isCap: boolean): Steps<Feature | undefined> {
  const { visible, cut } = pane.exhibit;
  const snapRadius = snapRadiusAt(pane, position);
  if (cut && isCap) return yield* featureBesideCap(visible, cut.plane, position, snapRadius);
  // A loose line or point beside a surface is not in the index.
  if (!nearestPoint(yield* spatialIndexOf(visible), position, new SurfaceHit(), snapRadius)) return undefined;
  let best = yield* featureAt(visible, position, { snapRadius });
  if (best && isCutAway(best, cut?.plane)) best = yield* featureAt(visible, position, { snapRadius: 0 });
  // On a face that is seen nearly edge-on, a hole may be in the same cell as the border. It is more likely meant.
  for (const bore of best?.kind === 'face' ? (yield* findBores(visible)).bores : []) {
    const isNear = distanceFromAxis(bore, position) < bore.diameter / 2 + 2 * Math.max(...STRETCHES) * snapRadius;
    if (isNear && (yield* showsAtPointer(pane, bore))) return bore;
  }
  for (const stretch of STRETCHES) {
    if (!best || SHARPNESS[best.kind] === SHARPNESS.corner) break;
    const farther = yield* featureAt(visible, position, { snapRadius: stretch * snapRadius });
    if (farther && SHARPNESS[farther.kind] > SHARPNESS[best.kind] && (yield* showsAtPointer(pane, farther)))
      best = farther;
  }
  return best;
}

/** Whether some of a feature's outline is in sight, and close enough on screen to snap to. */
function* showsAtPointer(
  { exhibit, camera, pointer, page }: PointedPane,
  { outline, position }: Feature,
): Steps<boolean> {
  const [index, plane] = [yield* spatialIndexOf(exhibit.visible), exhibit.cut?.plane];
  const sight = new LineOfSight(camera, pointer.x, pointer.y);
  const spots = outline.length > 0 ? [] : sight.atPoint(position);
  for (let end = 0; end < outline.length / 3; end += 2)
    spots.push(...sight.closestOnEdge(vectorAt(outline, end), vectorAt(outline, end + 1)));
  return spots.some(
    (spot) =>
      spot.distance <= SNAP_ROWS * page.cellHeight &&
      heightOverCut(plane, spot.position) <= 0 &&
      !sightOfPoint(index, plane, camera, spot.position).isHidden,
  );
}

/** What the pointer is on or beside. A hole that it looks through comes before the background and a face behind it. */
export function* featureUnder(pane: PointedPane): Steps<Feature | undefined> {
  const hit = pane.findHit();
  const feature = hit && (yield* featureSeen(pane, hit.position, hit.mesh.isProp === true));
  if (feature && feature.kind !== 'face') return feature;
  return (yield* boreLookedThrough(pane, hit?.position)) ?? feature;
}

export interface Stop {
  readonly feature: Feature;
  /** Of the whole picture. */
  readonly pixel: Pixel;
  readonly isHidden: boolean;
}

/** The features of a pane that a key steps through: holes, and then shafts and faces, each with those in sight first. */
export function* stopsIn({ exhibit: { visible, cut }, camera, corner }: PointedPane): Steps<Stop[]> {
  const index = yield* spatialIndexOf(visible);
  const stops = (yield* salientFeatures(visible)).flatMap((feature): Stop[] => {
    const { position, isHidden } = sightOfFeature(index, cut?.plane, camera, feature);
    const pixel = isCutAway(feature, cut?.plane) ? undefined : pixelOf(camera, position);
    return pixel ? [{ feature, isHidden, pixel: [corner[0] + pixel[0], corner[1] + pixel[1]] }] : [];
  });
  const rank = ({ feature, isHidden }: Stop): number => (feature.kind === 'bore' ? 0 : 2) + +isHidden;
  return stops.sort((a, b) => rank(a) - rank(b));
}
