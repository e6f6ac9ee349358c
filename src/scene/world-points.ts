import { type Bounds, boundsOfPoints, EMPTY_BOUNDS } from '../math/bounds.ts';
import { identity, type Matrix, multiply } from '../math/matrix.ts';
import { forEachInstance } from './instances.ts';
import { DEFAULT_POSE, type Moment } from './keyframes.ts';
import type { Scene } from './scene.ts';

const BATCH_LENGTH = 3 * 2048;

function transformRun(m: Matrix, from: Float32Array, start: number, count: number, to: Float64Array, at: number): void {
  for (let i = 0; i < count; i += 3) {
    const x = from[start + i];
    const y = from[start + i + 1];
    const z = from[start + i + 2];
    to[at + i] = m[0] * x + m[1] * y + m[2] * z + m[3];
    to[at + i + 1] = m[4] * x + m[5] * y + m[6] * z + m[7];
    to[at + i + 2] = m[8] * x + m[9] * y + m[10] * z + m[11];
  }
}

/** Hands over every vertex of every instance at each moment, moved from the scene by `then`, in reused batches. */
export function forEachPointBatch(
  scene: Scene,
  moments: readonly Moment[],
  then: Matrix,
  visit: (points: Float64Array) => void,
): void {
  const batch = new Float64Array(BATCH_LENGTH);
  const whole = identity();
  let filled = 0;
  for (const moment of moments) {
    forEachInstance(scene, moment, ({ positions }, matrix) => {
      multiply(then, matrix, whole);
      for (let done = 0; done < positions.length; ) {
        const count = Math.min(positions.length - done, BATCH_LENGTH - filled);
        transformRun(whole, positions, done, count, batch, filled);
        done += count;
        filled = (filled + count) % BATCH_LENGTH;
        if (filled === 0) visit(batch);
      }
    });
  }
  if (filled > 0) visit(batch.subarray(0, filled));
}

/** The box around all that is drawn, in the file's own units and axes. */
export function sceneBounds(scene: Scene, moments: readonly Moment[] = [DEFAULT_POSE]): Bounds {
  let bounds = EMPTY_BOUNDS;
  forEachPointBatch(scene, moments, identity(), (points) => {
    bounds = boundsOfPoints(points, bounds);
  });
  return bounds;
}
