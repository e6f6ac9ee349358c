// Finds the changed patches near a place. The model's own index leads to an entry, which mostly has one or two. Only the
// patches of entries that have many need an index of their own.
import { inRuns, type Steps } from '../../base/steps.ts';
import { Growable } from '../../geometry/growable.ts';
import { centerOf } from '../../math/bounds.ts';
import { createNode, createScene } from '../../scene/scene.ts';
import { forEachNear, nearestOnEntry } from '../spatial/nearest.ts';
import { type SpatialIndex, spatialIndexOf } from '../spatial/spatial-index.ts';
import type { ChangeList } from './changes.ts';
import { PatchList } from './patch-list.ts';
import { asTriangles } from './shape.ts';

/** More patches on one entry than this are a crowd. */
const FEW = 24;

const foot = new Float64Array(3);

type Visitor = (patch: number) => void;

export interface PatchFinder {
  /** The patch of the tile that an entry has across from one of the other model. It is -1 unless there is just one. */
  tileFacing(entry: number, faced: number, sign: number): number;
  /** Visits the patches that are less than `radius` away, and some that only lie close. */
  forEachNear(place: Float64Array, radius: number, visit: Visitor): void;
  /** The same, but it may leave out those of other entries. */
  forEachOn(entry: number, place: Float64Array, radius: number, visit: Visitor): void;
}

export function* patchFinderOf(changes: ChangeList, index: SpatialIndex): Steps<PatchFinder> {
  const { patches, entries, signs, areTiles } = changes;
  // The patches of an entry follow each other.
  const [firsts, counts] = [new Uint32Array(index.count), new Uint32Array(index.count)];
  yield* inRuns(patches.count, (start, end) => {
    for (let patch = start; patch < end; patch++)
      if (counts[entries.values[patch]]++ === 0) firsts[entries.values[patch]] = patch;
  });
  const crowd = new PatchList();
  const patchOfCorner = new Growable(Uint32Array);
  yield* inRuns(patches.count, (start, end) => {
    for (let patch = start; patch < end; patch++) {
      if (counts[entries.values[patch]] <= FEW) continue;
      crowd.add(patches.at(patch));
      patchOfCorner.padTo(crowd.startOf(crowd.count), patch);
    }
  });
  const mesh = asTriangles(yield* crowd.toMesh(centerOf(index.bounds)));
  const crowdIndex = crowd.count > 0 ? yield* spatialIndexOf(createScene(createNode({ mesh }))) : undefined;

  let visitor: Visitor;
  function visitFew(entry: number): boolean {
    if (counts[entry] <= FEW) for (let i = 0; i < counts[entry]; i++) visitor(firsts[entry] + i);
    return true;
  }
  let [center, reach]: [Float64Array, number] = [foot, 0];
  const visitIfNear = (entry: number): boolean =>
    counts[entry] === 0 ||
    (counts[entry] > 1 && nearestOnEntry(index, entry, center, foot) >= reach * reach) ||
    visitFew(entry);
  function visitOfCrowd(triangle: number): boolean {
    visitor(patchOfCorner.values[mesh.triangles[triangle * 3]]);
    return true;
  }
  return {
    tileFacing(entry, faced, sign) {
      let [found, matches] = [-1, 0];
      for (let patch = firsts[entry], end = patch + counts[entry]; counts[entry] <= FEW && patch < end; patch++) {
        if (changes.faced.values[patch] !== faced || signs.values[patch] !== sign || !areTiles.values[patch]) continue;
        found = patch;
        matches++;
      }
      return matches === 1 ? found : -1;
    },
    forEachNear(place, radius, visit) {
      visitor = visit;
      center = place;
      reach = radius;
      if (crowd.count < patches.count) forEachNear(index, place, radius, visitIfNear);
      if (crowdIndex) forEachNear(crowdIndex, place, radius, visitOfCrowd);
    },
    forEachOn(entry, place, radius, visit) {
      visitor = visit;
      if (crowdIndex && counts[entry] > FEW) forEachNear(crowdIndex, place, radius, visitOfCrowd);
      else visitFew(entry);
    },
  };
}
