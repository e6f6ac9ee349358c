// Changed patches of either model are one region if they are of one kind, and touch or face each other.
import { inRuns, type Steps } from '../../base/steps.ts';
import { type Grouping, OrientedUnionFind } from '../../geometry/union-find.ts';
import { nearestOnEntry } from '../spatial/nearest.ts';
import type { SpatialIndex } from '../spatial/spatial-index.ts';
import { BEHIND, type ChangeList, IN_FRONT, WHOLE } from './changes.ts';
import { PatchFinder } from './patch-finder.ts';
import { forEachPatch } from './patch-list.ts';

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

const place = new Float64Array(3);

/** Joins the patches of one side to each other, and to those across from them. */
class PatchJoiner {
  readonly changes: ChangeList;
  readonly finder: PatchFinder;
  private readonly index: SpatialIndex;
  private readonly reach: number;
  private readonly groups: OrientedUnionFind;
  /** The number of its first patch in `groups`. */
  private readonly first: number;
  /** 1 for a patch that a tile across has found, and for a point that a neighbor speaks for. */
  private readonly isPaired: Uint8Array;
  private readonly isCovered: Uint8Array;

  constructor({ changes, index, reach }: ChangedSide, groups: OrientedUnionFind, first: number) {
    this.changes = changes;
    this.finder = new PatchFinder(changes, index);
    this.index = index;
    this.reach = reach;
    this.groups = groups;
    this.first = first;
    this.isPaired = new Uint8Array(changes.patches.count);
    this.isCovered = new Uint8Array(changes.patches.count);
  }

  /** The tiles of an entry meet corner to corner. */
  joinTiles(own: number): void {
    const { changes, first } = this;
    const lean = changes.tileOf(own) & (IN_FRONT | BEHIND);
    for (let other = own - 1; lean > 0 && other >= 0 && changes.entryOf(other) === changes.entryOf(own); other--)
      if (changes.tileOf(other) & lean && changes.patches.shareCorner(own, other, SAME_CORNER * this.reach))
        this.groups.join(first + own, first + other, 0);
  }

  /** Added or removed material lies between the two surfaces, so the patch across from one bounds it too. */
  joinAcross(own: number, other: PatchJoiner): void {
    if (this.isPaired[own]) return;
    const { changes, reach } = this;
    const { patches } = changes;
    const tile = changes.tileOf(own);
    const faced = changes.facedBy(own);
    const across = tile > 0 ? other.finder.tileAcross(faced, changes.entryOf(own), tile) : -1;
    if (across >= 0 && other.changes.signOf(across) === changes.signOf(own)) {
      this.groups.join(this.first + own, other.first + across, 0);
      if (!(other.changes.tileOf(across) & WHOLE)) other.isPaired[across] = 1;
      return;
    }
    patches.middleOf(own, place);
    nearestOnEntry(other.index, faced, place, place);
    other.finder.findOn(faced, place, reach);
    if (this.joinFound(own, other)) return;
    // The nearest point is often on an edge, where the patch across may be on either side.
    other.finder.findNear(place, reach);
    this.joinFound(own, other);
    // Tiles reach those of the next entry by way of what is across, so this one has to look for itself.
    for (let corner = patches.startOf(own); tile > 0 && corner < patches.startOf(own + 1); corner++)
      this.joinAt(own, corner, other);
  }

  joinAt(own: number, corner: number, other: PatchJoiner): void {
    if (this.isCovered[own]) return;
    const { changes, finder, reach } = this;
    for (let axis = 0; axis < 3; axis++) place[axis] = changes.patches.coordinates.values[corner * 3 + axis];
    finder.findNear(place, reach);
    this.joinFound(own, this);
    if (!this.index.isCloud) return;
    // A point speaks for those close around it, or a dense spot would cost the square of its points.
    for (const near of finder.found.view())
      if (changes.signOf(near) === changes.signOf(own) && changes.patches.isWithin(near, place, reach / 2))
        this.isCovered[near] = 1;
    // It stands for the surface around it, which may face any point that is near.
    other.finder.findNear(place, reach);
    this.joinFound(own, other);
  }

  /** Joins a patch to those that were found on a side, if they reach `place`. Returns whether any is of its group. */
  private joinFound(own: number, { changes, finder: { found }, first }: PatchJoiner): boolean {
    const sign = this.changes.signOf(own);
    let hasMet = false;
    for (let i = 0; i < found.length; i++) {
      const near = found.values[i];
      if (changes.signOf(near) !== sign) continue;
      if (!this.groups.areJoined(this.first + own, first + near)) {
        if (!changes.patches.isWithin(near, place, this.reach)) continue;
        this.groups.join(this.first + own, first + near, 0);
      }
      hasMet = true;
    }
    return hasMet;
  }
}

/** Numbers the patches of the first side, and then those of the second. */
export function* groupPatches(sides: Sides): Steps<Grouping> {
  const split = sides[0].changes.patches.count;
  const groups = new OrientedUnionFind(split + sides[1].changes.patches.count);
  const joiners = sides.map((side, i) => new PatchJoiner(side, groups, i * split));
  for (const { finder } of joiners) yield* finder.prepare();
  const turns = [joiners, joiners.toReversed()];
  // The cheap joins come first, as they spare most of the tests of the searches.
  for (const [own, other] of turns) {
    yield* forEachPatch(own.changes.patches.count, (patch) => {
      own.joinTiles(patch);
      own.joinAcross(patch, other);
    });
  }
  for (const [own, other] of turns) {
    const contacts = own.changes.contacts.view();
    yield* forEachPatch(contacts.length / 2, (i) => own.joinAt(contacts[2 * i], contacts[2 * i + 1], other));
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
        distances[groupOf[next]] = Math.max(distances[groupOf[next]], changes.peakOf(patch));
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
        if (regionOfGroup[group] < 0) regionOfGroup[group] = place(group, changes.signOf(patch));
        regionOf[next] = regionOfGroup[group];
      }
    });
  }
  return { regionOf, counts };
}
