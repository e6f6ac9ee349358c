import type { Mesh } from '../mesh.ts';
import { cloudLevels } from './cloud.ts';
import { simplifierReady } from './collapse.ts';
import type { Delivery } from './pieces.ts';
import { sketchOfCloud, sketchOfSurface } from './sketch.ts';
import { surfaceLevels } from './surface.ts';

/** From this many triangles or points, the true levels take long enough to be worth a sketch. */
const SKETCHED_SIZE = 300_000;

/** News of one of several meshes. Without a delivery, it says that the mesh has all of its levels. */
export interface Progress {
  readonly index: number;
  readonly isSketch: boolean;
  readonly delivery?: Delivery;
}

/** Builds levels of detail in short steps: those of a mesh's triangles or, if it has none, of its points. */
export async function* simplify(meshes: readonly Mesh[]): AsyncGenerator<Progress> {
  await simplifierReady;
  const levelsOf = (mesh: Mesh): Generator<Delivery> =>
    (mesh.points.length > 0 && mesh.triangles.length === 0 ? cloudLevels : surfaceLevels)(mesh);
  for (const [index, mesh] of meshes.entries()) {
    const size = mesh.triangles.length / 3 || mesh.points.length;
    if (size < SKETCHED_SIZE) continue;
    const sketch = mesh.triangles.length > 0 ? sketchOfSurface(mesh) : sketchOfCloud(mesh);
    if (sketch.triangles.length / 3 > size / 2) continue;
    for (const delivery of levelsOf(sketch)) yield { index, isSketch: true, delivery };
  }
  for (const [index, mesh] of meshes.entries()) {
    for (const delivery of levelsOf(mesh)) yield { index, isSketch: false, delivery };
    yield { index, isSketch: false };
  }
}
