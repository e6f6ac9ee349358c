import { cached, getOrCreate } from '../base/cached.ts';
import { inOrder, rowOf } from '../math/matrix.ts';
import { dot, type Vec3, vectorAt } from '../math/vector.ts';
import { rotationOfEye, uprightRotation } from './orientation.ts';
import { samplePoints } from './sample-points.ts';
import type { Scene } from './scene.ts';
import type { EyeAngles, View } from './view.ts';

export const USUAL_ISO_ANGLES: EyeAngles = [35, 30];

/** Three-quarter views from above, the most familiar first. */
const CANDIDATES: readonly EyeAngles[] = [USUAL_ISO_ANGLES, [55, 30], [30, 50], [-35, 30], [-55, 30], [-30, 50]];
/** The first view that shows this share of what the best one shows is good enough. */
const GOOD_ENOUGH = 0.62;

const knownAngles = cached((_: Scene) => new Map<View['up'], EyeAngles>());

/** The usual three-quarter view, unless that would see a sheet from its edge or a rod from its end, or the file has its own. */
export function isoAnglesOf(scene: Scene, up: View['up']): EyeAngles {
  if (scene.view.isoAngles && up === scene.view.up) return scene.view.isoAngles;
  return getOrCreate(knownAngles(scene), up, () => chooseAngles(scene, up));
}

function chooseAngles(scene: Scene, up: View['up']): EyeAngles {
  const spread = covariance(samplePoints(scene));
  const between = (a: Vec3, b: Vec3): number => dot(a, [dot(spread[0], b), dot(spread[1], b), dot(spread[2], b)]);
  // A little thickness in every direction gives even a line an area.
  const thickness = (spread[0][0] + spread[1][1] + spread[2][2]) / 1000;
  const areas = CANDIDATES.map((angles) => {
    const m = inOrder(uprightRotation(up), rotationOfEye(angles));
    const [x, y] = [rowOf(m, 0), rowOf(m, 1)];
    return Math.sqrt((between(x, x) + thickness) * (between(y, y) + thickness) - between(x, y) ** 2);
  });
  const enough = GOOD_ENOUGH * Math.max(...areas);
  return CANDIDATES.find((_, i) => areas[i] >= enough) ?? USUAL_ISO_ANGLES;
}

/** The covariance matrix, up to a factor. It describes the ellipsoid that best fits the points. */
function covariance(points: readonly Vec3[]): Vec3[] {
  const sum = (term: (point: Vec3) => number): number => points.reduce((total, point) => total + term(point), 0);
  const mean = [0, 1, 2].map((k) => sum((point) => point[k] / points.length));
  return mean.map((_, i) => vectorAt(mean.map((_, k) => sum((point) => (point[k] - mean[k]) * (point[i] - mean[i])))));
}
