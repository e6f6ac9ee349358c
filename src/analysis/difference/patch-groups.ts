// Changed patches of either model are one region if they are of one kind, and touch or face each other.
import { inRuns, type Steps } from '../../base/steps.ts';
import { nearestOnEntry } from '../spatial/nearest.ts';
import type { SpatialIndex } from '../spatial/spatial-index.ts';
import { type Grouping, OrientedUnionFind } from '../topology/union-find.ts';
import type { ChangeList } from './changes.ts';
import { PATCHES_IN_A_STEP } from './farthest.ts';
import { type PatchFinder, patchFinderOf } from './patch-finder.ts';

export interface ChangedSide {
  readonly changes: ChangeList;
  /** Of the model that the patches are on. */
  readonly index: SpatialIndex;
  /** How near to a corner of one patch another must be to touch it. */
  readonly reach: number;
}

/** Where there are more changes than the first number, only as many as the second are told apart. */
const [MOST_REGIONS, KEPT_APART] = [1000, 20];

/** As a share of the reach. */
const SAME_CORNER = 1e-3;

export type Sides = readonly [ChangedSide, ChangedSide];

/** Numbers the patches of the first side, and then those of the second. */
export function* groupPatches(sides: Sides): Steps<Grouping> {
  const firsts = [0, sides[0].changes.patches.count];
  const signs = new Int8Array(firsts[1] + sides[1].changes.patches.count);
  for (const [side, { changes }] of sides.entries()) signs.set(changes.signs.view(), firsts[side]);
  const finders: PatchFinder[] = [];
  for (const { changes, index } of sides) finders.push(yield* patchFinderOf(changes, index));

  const groups = new OrientedUnionFind(signs.length);
  const isCovered = new Uint8Array(signs.length);
  const place = new Float64Array(3);
  let [patch, radius, hasMet] = [0, 0, false];
  const visitors = sides.map(({ changes: { patches } }, side) => ({
    join(other: number): void {
      const number = firsts[side] + other;
      if (signs[number] !== signs[patch]) return;
      if (!groups.areJoined(patch, number)) {
        if (!patches.isWithin(other, place, radius)) return;
        groups.join(patch, number, 0);
      }
      hasMet = true;
    },
    cover(other: number): void {
      const number = firsts[side] + other;
      if (signs[number] === signs[patch] && patches.isWithin(other, place, radius)) isCovered[number] = 1;
    },
  }));

  /** Added or removed material lies between the two surfaces, so the patch across from one bounds it too. */
  function joinAcross(side: number, own: number): void {
    const { changes, reach } = sides[side];
    const { patches } = changes;
    const [entry, faced] = [changes.entries.values[own], changes.faced.values[own]];
    patch = firsts[side] + own;
    radius = reach;
    const isLone = changes.areTiles.values[own] && finders[side].tileFacing(entry, faced, signs[patch]) === own;
    const across = isLone ? finders[1 - side].tileFacing(faced, entry, signs[patch]) : -1;
    hasMet = across >= 0;
    if (hasMet) groups.join(patch, firsts[1 - side] + across, 0);
    else {
      patches.middleOf(own, place);
      nearestOnEntry(sides[1 - side].index, faced, place, place);
      finders[1 - side].forEachOn(faced, place, radius, visitors[1 - side].join);
    }
    if (hasMet) return;
    // The nearest point is often on an edge, where the patch across may be on either side.
    finders[1 - side].forEachNear(place, radius, visitors[1 - side].join);
    // Tiles reach those of the next entry by way of what is across, so this one has to look for itself.
    if (changes.areTiles.values[own])
      for (let corner = patches.startOf(own); corner < patches.startOf(own + 1); corner++) joinAt(side, own, corner);
  }
  function joinTiles(side: number, own: number): void {
    const { patches, entries } = sides[side].changes;
    const [first, margin] = [firsts[side], SAME_CORNER * sides[side].reach];
    for (let other = own - 1; other >= 0 && entries.values[other] === entries.values[own]; other--)
      if (signs[first + other] === signs[first + own] && patches.shareCorner(own, other, margin))
        groups.join(first + own, first + other, 0);
  }
  function joinAt(side: number, own: number, corner: number): void {
    const { changes, index, reach } = sides[side];
    patch = firsts[side] + own;
    radius = reach;
    if (isCovered[patch]) return;
    for (let axis = 0; axis < 3; axis++) place[axis] = changes.patches.coordinates.values[corner * 3 + axis];
    finders[side].forEachNear(place, radius, visitors[side].join);
    if (!index.isCloud) return;
    // A point stands for the surface around it, which may face any point that is near.
    finders[1 - side].forEachNear(place, radius, visitors[1 - side].join);
    // It also speaks for those close around it, or a dense spot would cost the square of its points.
    radius = reach / 2;
    finders[side].forEachNear(place, radius, visitors[side].cover);
  }

  // The cheap joins come first, as they spare most of the tests of the searches.
  for (const [side, { changes }] of sides.entries()) {
    for (let own = 0; own < changes.patches.count; own++) {
      if (changes.areTiles.values[own]) joinTiles(side, own);
      joinAcross(side, own);
      if (own % PATCHES_IN_A_STEP === 0) yield;
    }
  }
  for (const [side, { changes }] of sides.entries()) {
    const contacts = changes.contacts.view();
    for (let i = 0, own = 0; i < contacts.length; i++) {
      while (changes.patches.startOf(own + 1) <= contacts[i]) own++;
      joinAt(side, own, contacts[i]);
      if (i % PATCHES_IN_A_STEP === 0) yield;
    }
  }
  return yield* groups.grouped();
}

/** About the largest distance in each group. */
function* peakDistances(sides: Sides, { count, groupOf }: Grouping): Steps<Float64Array> {
  const distances = new Float64Array(count);
  let next = 0;
  for (const { changes } of sides) {
    yield* inRuns(changes.patches.count, (start, end) => {
      for (let patch = start; patch < end; patch++, next++)
        distances[groupOf[next]] = Math.max(distances[groupOf[next]], changes.peaks.values[patch]);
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
  const distances = yield* peakDistances(sides, groups);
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
