import { cached } from '../base/cached.ts';
import { transformPoint } from '../math/matrix.ts';
import { sampleIndex } from '../math/scalar.ts';
import { type Vec3, vectorAt } from '../math/vector.ts';
import { forEachInstance } from './instances.ts';
import { DEFAULT_POSE } from './keyframes.ts';
import type { Scene } from './scene.ts';

const SAMPLE_SIZE = 400;

/** A few hundred of a scene's vertices, from all over it, for judging its shape at no cost. */
export const samplePoints = cached((scene: Scene): Vec3[] => {
  let total = 0;
  forEachInstance(scene, DEFAULT_POSE, ({ positions }) => {
    total += positions.length / 3;
  });
  const stride = Math.max(1, total / SAMPLE_SIZE);
  const points: Vec3[] = [];
  const wanted = (): number => sampleIndex(points.length, stride);
  let passed = 0;
  forEachInstance(scene, DEFAULT_POSE, ({ positions }, matrix) => {
    const end = passed + positions.length / 3;
    while (wanted() < end) points.push(transformPoint(matrix, vectorAt(positions, wanted() - passed)));
    passed = end;
  });
  return points;
});
