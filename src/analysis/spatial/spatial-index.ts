// The one spatial index. Its queries are in the files beside this one, and allocate nothing.
import { cachedSteps, type Steps } from '../../base/steps.ts';
import type { Bounds } from '../../math/bounds.ts';
import { type Vec3, vectorAt } from '../../math/vector.ts';
import type { Scene } from '../../scene/scene.ts';
import { type Entries, gatherEntries } from './entries.ts';
import { type TurnedBoxes, turnBoxes } from './slabs.ts';
import { buildHierarchy, type Hierarchy } from './tree.ts';

export interface SpatialIndex extends Entries, Hierarchy, TurnedBoxes {
  readonly bounds: Bounds;
}

/** Three numbers. Loops pass one typed array again and again. */
export type Coordinates = Vec3 | Float64Array;

/** Where a query leaves its answer. */
export class SurfaceHit {
  /** -1 if nothing was found. */
  entry = -1;
  distance = Infinity;
  readonly point = new Float64Array(3);
}

export type EntryFilter = (entry: number) => boolean;

/** Built when it is first asked for, and kept as long as the scene is. */
export const spatialIndexOf = cachedSteps(function* (scene: Scene): Steps<SpatialIndex> {
  const entries = yield* gatherEntries(scene);
  const tree = yield* buildHierarchy(entries);
  const turned = yield* turnBoxes(entries, tree);
  const { count, isCloud, stride, corners, instances, rounding } = entries;
  const { order, starts, ends, children, boxes } = tree;
  const { slabsAt, slabs } = turned;
  const bounds = { min: vectorAt(boxes, 0), max: vectorAt(boxes, 1) };
  // Every field is named, so that the engine sees a single shape of index in the hot loops.
  // biome-ignore format: one line for each source
  return {
    count, isCloud, stride, corners, instances, rounding,
    order, starts, ends, children, boxes,
    slabsAt, slabs, bounds,
  };
});
