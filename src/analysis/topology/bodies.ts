import {
  determinant,
  identity,
  largestScale,
  normalMatrix,
  transformDirection,
  transformPoint,
} from '../../math/matrix.ts';
import { dot, subtract, type Vec3, vectorAt } from '../../math/vector.ts';
import type { Scene } from '../../scene/scene.ts';
import type { Seams } from './seams.ts';
import { forEachSurface } from './surfaces.ts';
import { AREAS, FLOAT32_STEP, SUMS_PER_SHELL, VECTOR_AREA, VOLUME } from './survey.ts';

export interface BodyMeasures {
  /** Of a closed body: negative if its faces look inward. */
  readonly volumes: Float64Array;
  /** Two weights each: of the faces that are wound as the body's first one, and of the others. */
  readonly sides: Float64Array;
  /** How far rounding may have moved its corners. */
  readonly roundings: Float64Array;
}

/** Volumes are those of cones from `tip`, which keeps their precision if it is near the model. */
export function measureBodies(scene: Scene, { bodies, crushed }: Seams, tip: Vec3): BodyMeasures {
  const volumes = new Float64Array(bodies.count);
  const sides = new Float64Array(bodies.count * 2);
  const roundings = new Float64Array(bodies.count);
  const cofactors = identity();
  forEachSurface(scene, ({ matrix, survey: { shells, sums, center, reach }, firstShell }) => {
    // A mirror reverses the winding too, so it leaves the sign alone.
    const growth = Math.abs(determinant(matrix));
    const areaGrowth = largestScale(normalMatrix(matrix, cofactors));
    const rounding = FLOAT32_STEP * reach * largestScale(matrix);
    const fromTip = subtract(transformPoint(matrix, center), tip);
    for (let shell = 0, at = 0; shell < shells.count; shell++, at += SUMS_PER_SHELL) {
      const body = bodies.groupOf[firstShell + shell];
      const turn = bodies.turns[firstShell + shell];
      const vectorArea = transformDirection(cofactors, vectorAt(sums.subarray(at + VECTOR_AREA)));
      volumes[body] += (growth * sums[at + VOLUME] + dot(fromTip, vectorArea)) / 6;
      roundings[body] = Math.max(roundings[body], rounding);
      for (let side = 0; side < 2; side++) sides[body * 2 + (side ^ turn)] += areaGrowth * sums[at + AREAS + side];
    }
  });
  for (const shell of crushed) sides[bodies.groupOf[shell] * 2] = 0;
  return { volumes, sides, roundings };
}
