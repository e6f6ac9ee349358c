import { STEP_LENGTH, type Steps } from '../base/steps.ts';
import { type Bounds, boundsOfPoints, EMPTY_BOUNDS } from '../math/bounds.ts';

export function* boundsInSteps(positions: Float32Array | Float64Array): Steps<Bounds> {
  let bounds = EMPTY_BOUNDS;
  for (let at = 0; at < positions.length; at += 3 * STEP_LENGTH) {
    bounds = boundsOfPoints(positions.subarray(at, at + 3 * STEP_LENGTH), bounds);
    yield;
  }
  return bounds;
}
