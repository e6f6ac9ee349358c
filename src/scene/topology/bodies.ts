import { Growable } from '../../geometry/growable.ts';
import type { Grouping } from '../../geometry/topology/pieces.ts';
import { AREAS, SUMS_PER_SHELL, VECTOR_AREA, VOLUME } from '../../geometry/topology/survey.ts';
import { type Bounds, boundsOfPoints } from '../../math/bounds.ts';
import {
  determinant,
  identity,
  largestScale,
  normalMatrix,
  transformDirection,
  transformPoint,
} from '../../math/matrix.ts';
import { dot, subtract, type Vec3, vectorAt } from '../../math/vector.ts';
import type { Scene } from '../scene.ts';
import type { Seams } from './seams.ts';
import { addCorner, forEachSurface } from './surfaces.ts';

export interface BodyMeasures {
  /** Of a closed body: negative if its faces look inward. */
  readonly volumes: Float64Array;
  /** Two weights each: of the faces that are wound as the body's first one, and of the others. */
  readonly sides: Float64Array;
}

/** Volumes are those of cones from `tip`, which keeps their precision if it is near the model. */
export function measureBodies(scene: Scene, { bodies, crushed }: Seams, tip: Vec3): BodyMeasures {
  const volumes = new Float64Array(bodies.count);
  const sides = new Float64Array(bodies.count * 2);
  const cofactors = identity();
  forEachSurface(scene, ({ matrix, survey: { shells, sums, center }, firstShell }) => {
    // A mirror reverses the winding too, so it leaves the sign alone.
    const growth = Math.abs(determinant(matrix));
    const areaGrowth = largestScale(normalMatrix(matrix, cofactors));
    const fromTip = subtract(transformPoint(matrix, center), tip);
    for (let shell = 0, at = 0; shell < shells.count; shell++, at += SUMS_PER_SHELL) {
      const body = bodies.groupOf[firstShell + shell];
      const turn = bodies.turns[firstShell + shell];
      const vectorArea = transformDirection(cofactors, vectorAt(sums.subarray(at + VECTOR_AREA)));
      volumes[body] += (growth * sums[at + VOLUME] + dot(fromTip, vectorArea)) / 6;
      for (let side = 0; side < 2; side++) sides[body * 2 + (side ^ turn)] += areaGrowth * sums[at + AREAS + side];
    }
  });
  for (const shell of crushed) sides[bodies.groupOf[shell] * 2] = 0;
  return { volumes, sides };
}

function boundsOfBodies(scene: Scene, bodies: Grouping): Bounds[] {
  const boxes: Bounds[] = new Array(bodies.count);
  const points = new Growable(Float64Array);
  forEachSurface(scene, (surface) => {
    const { groupOf } = surface.survey.shells;
    for (let triangle = 0; triangle < groupOf.length; triangle++) {
      for (let k = 0; k < 3; k++) addCorner(surface, triangle * 3 + k, points);
      if (groupOf[triangle + 1] === groupOf[triangle] && points.length < 4096) continue;
      const body = bodies.groupOf[surface.firstShell + groupOf[triangle]];
      boxes[body] = boundsOfPoints(points.view(), boxes[body]);
      points.length = 0;
    }
  });
  return boxes;
}

const holds = (outer: Bounds, inner: Bounds): boolean =>
  outer.min.every((low, axis) => low <= inner.min[axis] && inner.max[axis] <= outer.max[axis]);

/** The largest bodies, which are searched for one that holds a cavity. */
const MOST_HOLDERS = 1000;

/**
 * The volume of closed bodies. One that looks inward is a cavity if it lies within the box of a larger one. Otherwise
 * it is inside out, and so are the cavities in it.
 */
export function enclosedVolume(
  scene: Scene,
  bodies: Grouping,
  { volumes, sides }: BodyMeasures,
): { volume: number; insideOut: number } {
  const real = Array.from(volumes.keys()).filter((body) => sides[body * 2] > 0);
  const total = real.reduce((sum, body) => sum + volumes[body], 0);
  // A flat body, with faces on both sides, has a volume of rounding errors.
  const inward = real.filter((body) => volumes[body] < -1e-9 * sides[body * 2] ** 1.5);
  if (inward.length === 0 || inward.length === real.length)
    return { volume: Math.abs(total), insideOut: inward.length };

  const boxes = boundsOfBodies(scene, bodies);
  const outermost: number[] = [];
  const isInward = new Set(inward);
  let [volume, insideOut] = [0, 0];
  for (const body of real.sort((a, b) => Math.abs(volumes[b]) - Math.abs(volumes[a]))) {
    const holder = outermost.find((outer) => holds(boxes[outer], boxes[body]));
    // Past the search's limit, a body is taken as it is wound.
    const isTurned =
      holder === undefined ? outermost.length < MOST_HOLDERS && isInward.has(body) : isInward.has(holder);
    if (holder === undefined && outermost.length < MOST_HOLDERS) outermost.push(body);
    if (holder === undefined && isTurned) insideOut++;
    volume += isTurned ? -volumes[body] : volumes[body];
  }
  return { volume: Math.abs(volume), insideOut };
}
