// Only the side that its wall faces tells a hole from a shaft, and files do not always wind their faces the right way.
import { inRuns, type Steps } from '../../base/steps.ts';
import { triangleOfCorner } from '../../geometry/corners.ts';
import type { Grouping } from '../../geometry/union-find.ts';
import type { SpatialIndex } from '../spatial/spatial-index.ts';

/** A body with fewer open edges than this for each triangle still has an inside. */
const MOST_OPEN = 0.05;

/**
 * Turns the normals of each closed body out of it, and those of an open one the way that most of it faces. A closed
 * body that lies within the box of its instance's largest one is turned as that is, so a cavity stays one.
 */
export function* faceOutward(
  { count, corners, instances }: SpatialIndex,
  { count: bodyCount, groupOf, flips }: Grouping,
  open: Uint32Array,
  normals: Float64Array,
  areas: Float64Array,
): Steps {
  const [volumes, majorities, sizes, openCounts] = [0, 1, 2, 3].map(() => new Float64Array(bodyCount));
  // Volumes are of cones. With their tip amid a body's open edges, they are as if its opening were capped.
  const tips = new Float64Array(bodyCount * 3);
  for (const edge of open) {
    const body = groupOf[triangleOfCorner(edge)];
    openCounts[body]++;
    for (let k = 0; k < 3; k++) tips[body * 3 + k] += (corners[edge * 3 + k] - tips[body * 3 + k]) / openCounts[body];
  }
  const firsts = new Int32Array(bodyCount).fill(-1);
  const lows = new Float64Array(bodyCount * 3).fill(Infinity);
  const highs = new Float64Array(bodyCount * 3).fill(-Infinity);
  yield* inRuns(count, (start, end) => {
    for (let triangle = start; triangle < end; triangle++) {
      const body = groupOf[triangle];
      const area = flips[triangle] ? -areas[triangle] : areas[triangle];
      if (firsts[body] < 0) firsts[body] = triangle;
      majorities[body] += area;
      sizes[body]++;
      for (let k = 0; k < 3; k++) {
        const value = corners[triangle * 9 + k];
        const tip = openCounts[body] > 0 ? tips[body * 3 + k] : corners[firsts[body] * 9 + k];
        volumes[body] += area * normals[triangle * 3 + k] * (value - tip);
        lows[body * 3 + k] = Math.min(lows[body * 3 + k], value);
        highs[body * 3 + k] = Math.max(highs[body * 3 + k], value);
      }
    }
  });

  const isWithin = (body: number, other: number): boolean =>
    [0, 1, 2].every((k) => lows[body * 3 + k] > lows[other * 3 + k] && highs[body * 3 + k] < highs[other * 3 + k]);
  const isInsideOut = (body: number): boolean =>
    openCounts[body] < MOST_OPEN * sizes[body] && volumes[body] * majorities[body] < 0;
  const isTurned = new Uint8Array(bodyCount);
  // Bodies are numbered in the order of their first triangles.
  let body = 0;
  for (const { end } of instances) {
    let [last, largest] = [body, body];
    for (; last < bodyCount && firsts[last] < end; last++)
      if (Math.abs(volumes[last]) > Math.abs(volumes[largest])) largest = last;
    for (; body < last; body++)
      isTurned[body] = +(majorities[body] < 0) ^ +isInsideOut(isWithin(body, largest) ? largest : body);
  }
  yield* inRuns(count, (start, end) => {
    for (let triangle = start; triangle < end; triangle++)
      if (isTurned[groupOf[triangle]] !== flips[triangle]) for (let k = 0; k < 3; k++) normals[triangle * 3 + k] *= -1;
  });
}
