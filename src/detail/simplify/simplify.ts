import { finish } from '../../base/steps.ts';
import type { Mesh } from '../../geometry/mesh.ts';
import { cloudLevels, wholeCloud } from './cloud.ts';
import { simplifierReady } from './collapse.ts';
import { type LevelChunk, primitiveCount } from './pieces.ts';
import { sketchOfCloud, sketchOfSurface } from './sketch.ts';
import { type SplatTree, splatTreeOf } from './splat-tree.ts';
import { surfaceLevels, wholeSurface } from './surface.ts';

/** From this many triangles or points, the true levels take long enough to be worth a sketch. */
const SKETCHED_SIZE = 300_000;

/** A job is about a mesh's triangles or, if it has none, its points. */
export interface SimplifyJob {
  readonly mesh: Mesh;
  /** Asks for one level that leaves nothing out, in place of the simpler ones. */
  readonly isWhole: boolean;
}

/** Progress on the job at `index`. Without a delivery, the job is done. */
export interface SimplifyProgress {
  readonly index: number;
  readonly isSketch: boolean;
  readonly delivery?: LevelChunk;
  /** All that a job on splats gives. */
  readonly splatTree?: SplatTree;
}

const SURFACE = { sketch: sketchOfSurface, whole: wholeSurface, levels: surfaceLevels };
const CLOUD = { sketch: sketchOfCloud, whole: wholeCloud, levels: cloudLevels };
const methodsFor = (mesh: Mesh): typeof SURFACE => (mesh.triangles.length > 0 ? SURFACE : CLOUD);

/** Builds levels of detail in short steps. */
export async function* simplify(jobs: readonly SimplifyJob[]): AsyncGenerator<SimplifyProgress> {
  await simplifierReady;
  for (const [index, { mesh, isWhole }] of jobs.entries()) {
    if (isWhole || mesh.poseSignatures || mesh.splats || primitiveCount(mesh) < SKETCHED_SIZE) continue;
    const { sketch, whole, levels } = methodsFor(mesh);
    const rough = sketch(mesh);
    if (rough.triangles.length === 0 ? mesh.triangles.length > 0 : primitiveCount(rough) > primitiveCount(mesh) / 2)
      continue;
    for (const make of [whole, levels]) for (const delivery of make(rough)) yield { index, isSketch: true, delivery };
  }
  for (const [index, { mesh, isWhole }] of jobs.entries()) {
    if (mesh.splats) {
      yield { index, isSketch: false, splatTree: finish(splatTreeOf(mesh)) };
      continue;
    }
    const { whole, levels } = methodsFor(mesh);
    for (const delivery of (isWhole ? whole : levels)(mesh)) yield { index, isSketch: false, delivery };
    yield { index, isSketch: false };
  }
}
