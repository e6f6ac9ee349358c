import {
  determinant,
  identity,
  largestScale,
  normalMatrix,
  transformDirection,
  transformPoint,
} from '../../math/matrix.ts';
import { dot, subtract, type Vec3 } from '../../math/vector.ts';
import type { Scene } from '../../scene/scene.ts';
import type { Seams } from './seams.ts';
import { forEachSurface } from './surfaces.ts';
import { AREAS, FLOAT32_STEP, SUMS_PER_SHELL, VECTOR_AREA, VOLUME } from './survey.ts';

export interface BodyMeasures {
  /** The signed volume of each closed body: negative if its faces look inward. */
  readonly volumes: Float64Array;
  /** Two areas for each body: of the faces that are wound like its first one, and of the others. */
  readonly areasByWinding: Float64Array;
  /** How far rounding may have moved each body's corners. */
  readonly roundingErrors: Float64Array;
}

/** A volume is a sum of tetrahedra from `apex` to each face. An apex near the model keeps the sum precise. */
export function measureBodies(scene: Scene, { bodies, collapsedShells }: Seams, apex: Vec3): BodyMeasures {
  const volumes = new Float64Array(bodies.count);
  const areasByWinding = new Float64Array(bodies.count * 2);
  const roundingErrors = new Float64Array(bodies.count);
  const cofactors = identity();
  forEachSurface(scene, ({ matrix, survey: { shells, sums, center, largestCoordinate }, firstShell }) => {
    // A mirror reverses the winding too, so it leaves the sign alone.
    const volumeScale = Math.abs(determinant(matrix));
    const areaScale = largestScale(normalMatrix(matrix, cofactors));
    const rounding = FLOAT32_STEP * largestCoordinate * largestScale(matrix);
    const fromApex = subtract(transformPoint(matrix, center), apex);
    for (let shell = 0, at = 0; shell < shells.count; shell++, at += SUMS_PER_SHELL) {
      const body = bodies.groupOf[firstShell + shell];
      const flip = bodies.flips[firstShell + shell];
      const of = at + VECTOR_AREA;
      const vectorArea = transformDirection(cofactors, [sums[of], sums[of + 1], sums[of + 2]]);
      volumes[body] += (volumeScale * sums[at + VOLUME] + dot(fromApex, vectorArea)) / 6;
      roundingErrors[body] = Math.max(roundingErrors[body], rounding);
      for (let side = 0; side < 2; side++)
        areasByWinding[body * 2 + (side ^ flip)] += areaScale * sums[at + AREAS + side];
    }
  });
  for (const shell of collapsedShells) areasByWinding[bodies.groupOf[shell] * 2] = 0;
  return { volumes, areasByWinding, roundingErrors };
}
