// A few points that stand in for a model, or for many, when the camera is fitted: the farthest in each of 98 directions.
import { cached } from '../../base/cached.ts';
import { createMesh } from '../../geometry/mesh.ts';
import { centerOf } from '../../math/bounds.ts';
import { translation } from '../../math/matrix.ts';
import { add, dot, scale, subtract, type Vec3, vectorAt } from '../../math/vector.ts';
import { createNode, type Scene } from '../../scene/scene.ts';
import { forEachPointBatch } from '../../scene/world-points.ts';
import { type Extent, standIn } from './extent.ts';

/** Plain data. */
export interface Hull extends Pick<Extent, 'whole' | 'spacing'> {
  /** One for each direction. */
  readonly points: readonly Vec3[];
  /** A scene's lights, clips and view, which the renderer takes from the one that it fits. */
  readonly staging: Pick<Scene, 'lights' | 'clips' | 'view'>;
}

const STEPS = [-2, -1, 0, 1, 2];
/** No direction is over 18° from one of these, so a ball's hull reaches 95% of the way to its surface. */
const DIRECTIONS = STEPS.flatMap((x) => STEPS.flatMap((y) => STEPS.map((z): Vec3 => [x, y, z]))).filter((direction) =>
  direction.some((step) => Math.abs(step) === 2),
);

/** Where the farthest point along a direction starts. Points more than `radius` from the origin do not count. */
function farthestIn(points: Float64Array, [x, y, z]: Vec3, beyond: number, radius: number): number {
  let found = -1;
  for (let at = 0; at < points.length; at += 3) {
    const reach = points[at] * x + points[at + 1] * y + points[at + 2] * z;
    if (reach <= beyond || Math.hypot(points[at], points[at + 1], points[at + 2]) > radius) continue;
    beyond = reach;
    found = at;
  }
  return found;
}

/** Of what the camera would fit, and so without specks or a scan's background. */
export function hullOf({ scene, moments, bounds, whole, spacing, radius }: Extent): Hull {
  const center = centerOf(bounds);
  const points: Vec3[] = [];
  forEachPointBatch(scene, moments, translation(scale(center, -1)), (batch) => {
    for (const [i, direction] of DIRECTIONS.entries()) {
      const at = farthestIn(batch, direction, points[i] ? dot(points[i], direction) : -Infinity, radius * (1 + 1e-6));
      if (at >= 0) points[i] = vectorAt(batch.subarray(at));
    }
  });
  const { lights, clips, view } = scene;
  return { points: points.map((point) => add(point, center)), whole, spacing, staging: { lights, clips, view } };
}

/** The hull around two. All but its size is that of `main`. */
export function joinHulls(main: Hull, other: Hull): Hull {
  const points = DIRECTIONS.flatMap((direction, i) => {
    const [a = other.points[i], b = a] = [main.points[i], other.points[i]];
    return a ? [dot(subtract(b, a), direction) > 0 ? b : a] : [];
  });
  const min = vectorAt(main.whole.min.map((low, axis) => Math.min(low, other.whole.min[axis])));
  const max = vectorAt(main.whole.max.map((high, axis) => Math.max(high, other.whole.max[axis])));
  return { ...main, points, whole: { min, max } };
}

function sceneOfPoints(points: readonly Vec3[], hull: Hull): Scene {
  const [origin] = points;
  const positions = new Float32Array(points.flatMap((point) => subtract(point, origin)));
  return standIn({ ...hull.staging, root: createNode({ mesh: createMesh({ origin, positions }) }) }, hull);
}

/** To fit the camera to. */
export const hullScene = cached((hull: Hull): Scene => sceneOfPoints(hull.points, hull));

/** The same for the box around the hull. */
export const hullBoxScene = cached((hull: Hull): Scene => {
  const [xs, ys, zs] = [0, 1, 2].map((axis) => [hull.whole.min[axis], hull.whole.max[axis]]);
  return sceneOfPoints(
    xs.flatMap((x) => ys.flatMap((y) => zs.map((z): Vec3 => [x, y, z]))),
    hull,
  );
});
