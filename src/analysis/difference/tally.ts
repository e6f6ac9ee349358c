// What has been found of one model's distance to the other, one entry after another.
import type { Change, ChangeList } from './changes.ts';
import { cornersArea, dimensionOf, meanOver, type Patch, seamsAt, sizeOfPatch } from './patch.ts';
import type { PatchList } from './patch-list.ts';

/** Integrals over the points, the lines or the surface of a model. */
export interface DistanceSums {
  extent: number;
  distance: number;
  squared: number;
}

export class DistanceTally {
  /** By dimension. */
  readonly sums: DistanceSums[] = [0, 1, 2].map(() => ({ extent: 0, distance: 0, squared: 0 }));
  /** No part of an entry is farther than its bound, unless it has changed. */
  readonly bounds: Float64Array;
  /** It gets all that has not changed, which only a picture needs. */
  readonly unchanged: PatchList | undefined;
  /** The largest distance at any place that was measured. */
  largestMet = 0;
  /** The entry at hand, the parts of it that are within the tolerance, and whether others are not. */
  entry = 0;
  readonly kept: Patch[] = [];
  hasChanged = false;
  private whole: Patch = [];
  private readonly changes: ChangeList;

  constructor(count: number, changes: ChangeList, unchanged?: PatchList) {
    this.bounds = new Float64Array(count);
    this.changes = changes;
    this.unchanged = unchanged;
  }

  begin(entry: number, whole: Patch): void {
    this.whole = whole;
    this.entry = entry;
    this.hasChanged = false;
  }

  end(): void {
    const { kept, unchanged, whole } = this;
    if (unchanged)
      for (const patch of this.hasChanged ? [...kept, ...kept.flat().flatMap(seamsAt)] : [whole]) unchanged.add(patch);
    if (kept.length > 0) kept.length = 0;
  }

  report(change: Change): void {
    this.hasChanged = true;
    this.changes.add(change);
  }

  bound(distance: number): void {
    this.bounds[this.entry] = Math.max(this.bounds[this.entry], distance);
  }

  keep(patch: Patch, bound: number): void {
    this.kept.push(patch);
    this.bound(bound);
  }

  /** Simpson's rule on a line, and its like on a triangle. Both are exact for quadratics. */
  add(patch: Patch, distances: readonly number[], atCenter: number): void {
    const sums = this.sums[dimensionOf(patch)];
    // A polygon is taken as a fan of triangles, with the bulge that its center shows.
    const bulge = atCenter - meanOver(patch, distances);
    const size = Math.min(patch.length, 3);
    for (let last = size - 1; last < patch.length; last++) {
      const extent = size < 3 ? sizeOfPatch(patch) : cornersArea(patch[0], patch[last - 1], patch[last]);
      let sum = distances[0];
      let squares = sum ** 2;
      for (let i = last + 2 - size; i <= last; i++) {
        sum += distances[i];
        squares += distances[i] ** 2;
      }
      const mean = Math.max(0, sum / size + (bulge * size) / (size + 1));
      const variance = (squares / size - (sum / size) ** 2) / (size + 1);
      sums.extent += extent;
      sums.distance += extent * mean;
      sums.squared += extent * (mean ** 2 + variance);
    }
  }
}
