import { cached, getOrCreate } from '../../base/cached.ts';
import { type Bounds, centerOf, diagonalOf } from '../../math/bounds.ts';
import { inOrder, type Matrix, scaling, translation } from '../../math/matrix.ts';
import { scale } from '../../math/vector.ts';
import { DEFAULT_POSE, type Moment, momentsOfClip } from '../../scene/keyframes.ts';
import type { Scene } from '../../scene/scene.ts';
import type { View } from '../../scene/view.ts';
import { forEachPointBatch, sceneBounds } from '../../scene/world-points.ts';
import { densePartOf } from './dense-part.ts';
import { boundsWithoutStrays } from './strays.ts';

/** The space that a scene takes up. While a clip plays, it covers the whole clip, so that the camera holds still. */
export interface Extent {
  /** What the camera is fitted to. Of a scan with a background, that is only the dense part, unless the view is plain. */
  readonly scene: Scene;
  readonly moments: readonly Moment[];
  /** Unless the view is plain, a few far specks are left out. They are then more than a radius from the center. */
  readonly bounds: Bounds;
  /** With the specks and the background. */
  readonly whole: Bounds;
  /** How far apart the points of a scan's dense part are. */
  readonly spacing?: number;
  /** From the center of the bounds to the farthest vertex. */
  readonly radius: number;
  /** Moves the center to the origin, and makes the radius 1. */
  readonly toUnit: Matrix;
}

const extentsByClip = cached((_: Scene) => new Map<string, Extent>());

type Surroundings = Pick<Extent, 'whole' | 'spacing'>;
const standIns = new WeakMap<Scene, Surroundings>();

/** Has a scene of a few points pass for what they were taken from. None of them is then a speck. */
export function standIn(scene: Scene, { whole, spacing }: Surroundings): Scene {
  standIns.set(scene, { whole, spacing });
  return scene;
}

export function extentOf(scene: Scene, { clip, time, plain }: View): Extent {
  const playing = time !== undefined && scene.clips[clip] ? clip : DEFAULT_POSE.clip;
  const moments = () => (scene.clips[playing] ? momentsOfClip(playing, scene.clips[playing].duration) : [DEFAULT_POSE]);
  return getOrCreate(extentsByClip(scene), `${playing} ${plain}`, () => ({
    ...measure(scene, moments(), plain || standIns.has(scene)),
    ...standIns.get(scene),
  }));
}

function measure(scene: Scene, moments: Moment[], isPlain: boolean): Extent {
  const whole = sceneBounds(scene, moments);
  const keepsAll = isPlain || moments.length > 1;
  const dense = keepsAll ? undefined : densePartOf(scene, whole);
  if (dense) return { ...measure(dense.sample, moments, true), whole, spacing: dense.spacing };
  const bounds = (keepsAll ? undefined : boundsWithoutStrays(scene, whole)) ?? whole;
  const limit = (diagonalOf(bounds) / 2) ** 2 * (1 + 1e-6);
  const centering = translation(scale(centerOf(bounds), -1));
  let squared = 0;
  forEachPointBatch(scene, moments, centering, (points) => {
    squared = Math.max(squared, longestSquared(points, limit));
  });
  const radius = Math.sqrt(squared) || 1;
  return {
    scene,
    moments,
    bounds,
    whole,
    radius,
    toUnit: inOrder(centering, scaling([1 / radius, 1 / radius, 1 / radius])),
  };
}

function longestSquared(points: Float64Array, limit: number): number {
  let longest = 0;
  for (let i = 0; i < points.length; i += 3) {
    const squared = points[i] * points[i] + points[i + 1] * points[i + 1] + points[i + 2] * points[i + 2];
    if (squared > longest && squared <= limit) longest = squared;
  }
  return longest;
}
