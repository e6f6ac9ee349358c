import { cached } from '../geometry/cached.ts';
import { transformPoint } from '../math/matrix.ts';
import { type Vec3, vectorAt } from '../math/vector.ts';
import { forEachInstance } from './instances.ts';
import { DEFAULT_POSE } from './keyframes.ts';
import type { Scene } from './scene.ts';

const SAMPLE_SIZE = 400;
/** Steps of this length fall into no rhythm with the rows of a grid. */
const GOLDEN_RATIO = (Math.sqrt(5) - 1) / 2;

/** A few hundred of a scene's vertices, from all over it, for judging its shape at no cost. */
export const samplePoints = cached((scene: Scene): Vec3[] => {
  let total = 0;
  forEachInstance(scene, DEFAULT_POSE, ({ positions }) => {
    total += positions.length / 3;
  });
  const stride = Math.max(1, total / SAMPLE_SIZE);
  const points: Vec3[] = [];
  const wanted = (): number => Math.floor(stride * points.length + (stride - 1) * ((points.length * GOLDEN_RATIO) % 1));
  let passed = 0;
  forEachInstance(scene, DEFAULT_POSE, ({ positions }, matrix) => {
    const end = passed + positions.length / 3;
    while (wanted() < end) points.push(transformPoint(matrix, vectorAt(positions, wanted() - passed)));
    passed = end;
  });
  return points;
});
