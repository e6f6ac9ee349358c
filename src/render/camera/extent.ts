import { type Bounds, centerOf } from '../../math/bounds.ts';
import { inOrder, type Matrix, scaling, translation } from '../../math/matrix.ts';
import { scale } from '../../math/vector.ts';
import { DEFAULT_POSE, type Moment } from '../../scene/keyframes.ts';
import type { Scene } from '../../scene/scene.ts';
import type { View } from '../../scene/view.ts';
import { forEachPointBatch, sceneBounds } from '../../scene/world-points.ts';
import { cached } from '../cache.ts';

const MOMENTS_IN_A_CLIP = 24;

/** The room that a scene takes up. While a clip plays that is its whole loop, so that the camera holds still. */
export interface Extent {
  readonly scene: Scene;
  readonly moments: readonly Moment[];
  readonly bounds: Bounds;
  /** From the center of the bounds to the farthest vertex. */
  readonly radius: number;
  /** Moves the center to the origin, and makes the radius 1. */
  readonly toUnit: Matrix;
}

const extentsByClip = cached((_: Scene) => new Map<number, Extent>());

export function extentOf(scene: Scene, { clip, time }: View): Extent {
  const playing = time !== undefined && scene.clips[clip] ? clip : DEFAULT_POSE.clip;
  const known = extentsByClip(scene);
  const extent = known.get(playing) ?? measure(scene, momentsOfClip(scene, playing));
  known.set(playing, extent);
  return extent;
}

function momentsOfClip({ clips }: Scene, clip: number): Moment[] {
  if (!clips[clip]) return [DEFAULT_POSE];
  const step = clips[clip].duration / MOMENTS_IN_A_CLIP;
  return Array.from({ length: MOMENTS_IN_A_CLIP + 1 }, (_, i) => ({ clip, time: i * step }));
}

function measure(scene: Scene, moments: Moment[]): Extent {
  const bounds = sceneBounds(scene, moments);
  const centering = translation(scale(centerOf(bounds), -1));
  let squared = 0;
  forEachPointBatch(scene, moments, centering, (points) => {
    squared = Math.max(squared, longestSquared(points));
  });
  const radius = Math.sqrt(squared) || 1;
  return { scene, moments, bounds, radius, toUnit: inOrder(centering, scaling([1 / radius, 1 / radius, 1 / radius])) };
}

function longestSquared(points: Float64Array): number {
  let longest = 0;
  for (let i = 0; i < points.length; i += 3) {
    const squared = points[i] * points[i] + points[i + 1] * points[i + 1] + points[i + 2] * points[i + 2];
    if (squared > longest) longest = squared;
  }
  return longest;
}
