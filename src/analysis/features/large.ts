// A face or a shaft of very many triangles takes several frames to grow. Those are found before the first pick.
import { cachedSteps, type Steps } from '../../base/steps.ts';
import { cross, dot, length, vectorAt } from '../../math/vector.ts';
import { flatFace } from './flat.ts';
import { cosineOf, type JoinedSurface, precisionAt, spreadFrom } from './joined.ts';
import { shaftAt } from './shafts.ts';

/** Features are sought from one triangle in so many. One that they all miss is small enough to grow in a frame. */
const SEED_SPACING = 4001;
const NEIGHBORS = 200;
/** The most that a shaft's normals turn along it, as a share of their turn around it. */
const MOST_TILT = 0.1;
/** A cone passes for a shaft until it is grown, so the search gives up on a body after so many failures. */
const MOST_IN_VAIN = 4;

/** Whether the normals around a triangle turn about one axis only. */
function curvesOneWay(surface: JoinedSurface, triangle: number): boolean {
  let count = 0;
  const near = [...spreadFrom(surface, triangle, () => count++ < NEIGHBORS)];
  const farthest = near.reduce((a, b) => (cosineOf(surface, triangle, b) < cosineOf(surface, triangle, a) ? b : a));
  const axis = cross(vectorAt(surface.normals, triangle), vectorAt(surface.normals, farthest));
  return near.every((each) => Math.abs(dot(vectorAt(surface.normals, each), axis)) < MOST_TILT * length(axis) ** 2);
}

export const findLargeFeatures = cachedSteps(function* (surface: JoinedSurface): Steps {
  const { index, bodies } = surface;
  const failures = new Map<number, number>();
  // In the order of the index, the seeds are spread over the model whatever the order of its file.
  for (let i = SEED_SPACING; i < index.count; i += SEED_SPACING) {
    const triangle = index.order[i];
    const { face, triangles } = yield* flatFace(surface, triangle, precisionAt(index, triangle));
    const failed = failures.get(bodies[triangle]) ?? 0;
    // One facet of a finely divided shaft looks flat all around.
    const mayBeShaft = face || triangles.size > NEIGHBORS || curvesOneWay(surface, triangle);
    if (failed < MOST_IN_VAIN && mayBeShaft && !(yield* shaftAt(surface, triangle)) && !face)
      failures.set(bodies[triangle], failed + 1);
    yield;
  }
});
