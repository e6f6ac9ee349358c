import { cached } from '../base/cached.ts';
import type { Mesh } from '../geometry/mesh.ts';
import { transformPoint } from '../math/matrix.ts';
import { sampleIndex } from '../math/scalar.ts';
import { type Vec3, vectorAt } from '../math/vector.ts';
import { forEachInstance } from './instances.ts';
import { DEFAULT_POSE } from './keyframes.ts';
import type { Scene } from './scene.ts';

const SAMPLE_SIZE = 400;

/** A few hundred of a scene's vertices, from all over it, for judging its shape at no cost. */
export const samplePoints = cached((scene: Scene): Vec3[] => sampleVertices(scene, SAMPLE_SIZE, () => undefined));

/** Up to `size` of those that are drawn as points. */
export const sampleCloud = (scene: Scene, size: number): Vec3[] => sampleVertices(scene, size, ({ points }) => points);

/** `among` gives the vertices of a mesh that count, unless all do. */
function sampleVertices(scene: Scene, size: number, among: (mesh: Mesh) => Uint32Array | undefined): Vec3[] {
  const countOf = (mesh: Mesh): number => among(mesh)?.length ?? mesh.positions.length / 3;
  let total = 0;
  forEachInstance(scene, DEFAULT_POSE, (mesh) => {
    total += countOf(mesh);
  });
  const stride = Math.max(1, total / size);
  const points: Vec3[] = [];
  const wanted = (): number => sampleIndex(points.length, stride);
  let passed = 0;
  forEachInstance(scene, DEFAULT_POSE, (mesh, matrix) => {
    const end = passed + countOf(mesh);
    while (wanted() < end) {
      const at = wanted() - passed;
      points.push(transformPoint(matrix, vectorAt(mesh.positions, among(mesh)?.[at] ?? at)));
    }
    passed = end;
  });
  return points;
}
