// Changed patches of either model are one region if they are of one kind, and touch or face each other.
import { inRuns, STEP_LENGTH, type Steps } from '../../base/steps.ts';
import type { Mesh } from '../../geometry/mesh.ts';
import { type Bounds, centerOf, sizeOf } from '../../math/bounds.ts';
import { type Vec3, vectorAt } from '../../math/vector.ts';
import { createNode, createScene } from '../../scene/scene.ts';
import { nearestPoint } from '../spatial/nearest.ts';
import { SurfaceHit, spatialIndexOf } from '../spatial/spatial-index.ts';
import { emptyBoxes } from '../topology/box-tree.ts';
import { type Grouping, OrientedUnionFind } from '../topology/union-find.ts';
import type { ChangeList } from './changes.ts';
import { FarthestSearch, PATCHES_IN_A_STEP } from './farthest.ts';
import { asTriangles } from './shape.ts';

export interface ChangedRegion {
  readonly kind: 'added' | 'removed' | 'moved';
  /** The middle of the box around it, and that box's sides. */
  readonly center: Vec3;
  readonly size: Vec3;
  readonly maxDistance: number;
  /** A place on each model, across from each other, where the change is about at its largest. */
  readonly peak: readonly [first: Vec3, second: Vec3];
}

export interface ChangedSide {
  readonly changes: ChangeList;
  /** The patches of `changes`. */
  readonly changed: Mesh;
  /** How near to a contact a patch must be to touch it. */
  readonly reach: number;
  readonly isCloud: boolean;
}

type Sides = readonly [ChangedSide, ChangedSide];

/** Numbers the patches of the first side, and then those of the second. */
function* groupPatches(sides: Sides): Steps<Grouping> {
  const firsts = [0, sides[0].changes.patches.count];
  const signs = new Int8Array(firsts[1] + sides[1].changes.patches.count);
  for (const [side, { changes }] of sides.entries()) signs.set(changes.signs.view(), firsts[side]);
  const children = sides.map(({ changed }) => createNode({ mesh: asTriangles(changed) }));
  const index = yield* spatialIndexOf(createScene(createNode({ children })));
  const patchOfEntry = new Uint32Array(index.count);
  for (const [side, { mesh, start, end }] of index.instances.entries()) {
    const owners = sides[side].changes.owners.values;
    for (let entry = start; entry < end; entry++)
      patchOfEntry[entry] = firsts[side] + owners[mesh.triangles[(entry - start) * 3]];
  }

  const groups = new OrientedUnionFind(signs.length);
  const isCovered = new Uint8Array(signs.length);
  const [place, hit] = [new Float64Array(3), new SurfaceHit()];
  let patch = 0;
  // A filter that accepts nothing is shown everything within reach.
  const withNeighbor = (visit: (other: number) => void) => (entry: number) => {
    if (signs[patchOfEntry[entry]] === signs[patch]) visit(patchOfEntry[entry]);
    return false;
  };
  const join = withNeighbor((other) => groups.join(patch, other, 0));
  const cover = withNeighbor((other) => {
    isCovered[other] = 1;
  });
  for (const [side, { changes, reach, isCloud }] of sides.entries()) {
    const contacts = changes.contacts.view();
    for (let at = 0; at < contacts.length; at += 4) {
      if (at % (8 * PATCHES_IN_A_STEP) === 0) yield;
      patch = firsts[side] + contacts[at + 3];
      if (isCovered[patch]) continue;
      for (let axis = 0; axis < 3; axis++) place[axis] = contacts[at + axis];
      nearestPoint(index, place, hit, reach, join);
      // One point speaks for those close around it, or a dense spot would cost the square of its points.
      if (isCloud) nearestPoint(index, place, hit, reach / 2, cover);
    }
  }
  return yield* groups.grouped();
}

export function* findRegions(sides: Sides, hasInside: boolean): Steps<ChangedRegion[]> {
  if (sides.every(({ changes }) => changes.patches.count === 0)) return [];
  const { count, groupOf } = yield* groupPatches(sides);
  const [distances, signs] = [new Float64Array(count), new Int8Array(count)];
  const boxes = emptyBoxes(count);
  const peaks = new Uint32Array(count);
  const split = sides[0].changes.patches.count;
  const regionsOfSides = [groupOf.subarray(0, split), groupOf.subarray(split)];
  for (const [side, { changes }] of sides.entries()) {
    yield* inRuns(changes.patches.count, (start, end) => {
      for (let patch = start; patch < end; patch++) {
        const region = regionsOfSides[side][patch];
        if (changes.least.values[patch] > distances[region]) {
          distances[region] = changes.least.values[patch];
          peaks[region] = side * split + patch;
        }
        signs[region] = changes.signs.values[patch];
        changes.patches.growBox(boxes, region, patch);
      }
    });
  }
  for (const [side, { changes }] of sides.entries()) {
    const search = new FarthestSearch(changes.other, 0);
    for (const [patch, region] of regionsOfSides[side].entries()) {
      search.distance = distances[region];
      if (search.mayGrowTo(changes.most.values[patch])) yield* search.cover(changes.patches.at(patch));
      distances[region] = search.distance;
      if ((patch + 1) % STEP_LENGTH === 0) yield;
    }
  }
  const regions: ChangedRegion[] = [];
  for (const [region, maxDistance] of distances.entries()) {
    const bounds: Bounds = { min: vectorAt(boxes, 2 * region), max: vectorAt(boxes, 2 * region + 1) };
    const kind = !hasInside ? 'moved' : signs[region] > 0 ? 'added' : 'removed';
    const side = peaks[region] < split ? 0 : 1;
    const [own, across] = sides[side].changes.spanAt(peaks[region] - side * split);
    const peak = side === 0 ? ([own, across] as const) : ([across, own] as const);
    regions.push({ kind, center: centerOf(bounds), size: sizeOf(bounds), maxDistance, peak });
    if (regions.length % PATCHES_IN_A_STEP === 0) yield;
  }
  return regions.sort((one, other) => other.maxDistance - one.maxDistance);
}
