// Changed patches of either model are one region if they are of one kind, and touch or face each other.
import { inRuns, type Steps } from '../../base/steps.ts';
import type { Mesh } from '../../geometry/mesh.ts';
import { createNode, createScene } from '../../scene/scene.ts';
import { forEachNear, nearestOnEntry } from '../spatial/nearest.ts';
import { spatialIndexOf } from '../spatial/spatial-index.ts';
import { type Grouping, OrientedUnionFind } from '../topology/union-find.ts';
import type { ChangeList } from './changes.ts';
import { PATCHES_IN_A_STEP } from './farthest.ts';
import { asTriangles } from './shape.ts';

export interface ChangedSide {
  readonly changes: ChangeList;
  /** The patches of `changes`. */
  readonly changed: Mesh;
  /** How near to a contact a patch must be to touch it. */
  readonly reach: number;
  readonly isCloud: boolean;
}

/** Where there are more changes than the first number, only as many as the second are told apart. */
const [MOST_REGIONS, KEPT_APART] = [1000, 20];

export type Sides = readonly [ChangedSide, ChangedSide];

/** Numbers the patches of the first side, and then those of the second. */
export function* groupPatches(sides: Sides): Steps<Grouping> {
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
  const [place, foot] = [new Float64Array(3), new Float64Array(3)];
  let [patch, radius] = [0, 0];
  const isInReach = (entry: number): boolean =>
    signs[patchOfEntry[entry]] === signs[patch] && nearestOnEntry(index, entry, place, foot) < radius * radius;
  function join(entry: number): boolean {
    if (!groups.areJoined(patch, patchOfEntry[entry]) && isInReach(entry)) groups.join(patch, patchOfEntry[entry], 0);
    return true;
  }
  function cover(entry: number): boolean {
    if (isInReach(entry)) isCovered[patchOfEntry[entry]] = 1;
    return true;
  }
  for (const [side, { changes, reach, isCloud }] of sides.entries()) {
    const contacts = changes.contacts.view();
    for (let at = 0; at < contacts.length; at += 4) {
      if (at % (8 * PATCHES_IN_A_STEP) === 0) yield;
      patch = firsts[side] + contacts[at + 3];
      if (isCovered[patch]) continue;
      for (let axis = 0; axis < 3; axis++) place[axis] = contacts[at + axis];
      radius = reach;
      forEachNear(index, place, radius, join);
      // One point speaks for those close around it, or a dense spot would cost the square of its points.
      radius = reach / 2;
      if (isCloud) forEachNear(index, place, radius, cover);
    }
  }
  return yield* groups.grouped();
}

/** The largest distance that has been met in each group. */
function* leastDistances(sides: Sides, { count, groupOf }: Grouping): Steps<Float64Array> {
  const distances = new Float64Array(count);
  let next = 0;
  for (const { changes } of sides) {
    yield* inRuns(changes.patches.count, (start, end) => {
      for (let patch = start; patch < end; patch++, next++)
        distances[groupOf[next]] = Math.max(distances[groupOf[next]], changes.least.values[patch]);
    });
  }
  return distances;
}

/**
 * Two triangulations of a curved shape differ in thousands of specks. The farthest stay regions of their own, and the
 * rest of each kind become one. Returns the region of each patch, and how many groups each region has.
 */
export function* gatherScattered(sides: Sides, groups: Grouping): Steps<{ regionOf: Uint32Array; counts: number[] }> {
  const { count, groupOf } = groups;
  if (count <= MOST_REGIONS) return { regionOf: groupOf, counts: new Array<number>(count).fill(1) };
  const distances = yield* leastDistances(sides, groups);
  const bar = distances.toSorted()[count - 1 - KEPT_APART];
  const counts: number[] = [];
  const regionOfGroup = new Int32Array(count).fill(-1);
  const gatheredBySign = new Map<number, number>();
  function place(group: number, sign: number): number {
    const isApart = distances[group] > bar;
    const region = (isApart ? undefined : gatheredBySign.get(sign)) ?? counts.push(0) - 1;
    if (!isApart) gatheredBySign.set(sign, region);
    counts[region]++;
    return region;
  }
  const regionOf = new Uint32Array(groupOf.length);
  let next = 0;
  for (const { changes } of sides) {
    yield* inRuns(changes.patches.count, (start, end) => {
      for (let patch = start; patch < end; patch++, next++) {
        const group = groupOf[next];
        if (regionOfGroup[group] < 0) regionOfGroup[group] = place(group, changes.signs.values[patch]);
        regionOf[next] = regionOfGroup[group];
      }
    });
  }
  return { regionOf, counts };
}
