// The place, size and largest distance of each change.
import { inRuns, type Steps } from '../../base/steps.ts';
import { Growable } from '../../geometry/growable.ts';
import { type Bounds, centerOf, sizeOf } from '../../math/bounds.ts';
import { emptyBoxes } from '../../math/boxes.ts';
import { type Vec3, vectorAt } from '../../math/vector.ts';
import { FarthestSearch } from './farthest.ts';
import { gatherScattered, groupPatches, type Sides } from './patch-groups.ts';
import { PATCHES_IN_A_STEP } from './patch-list.ts';

export interface ChangedRegion {
  readonly kind: 'added' | 'removed' | 'moved';
  /** The middle of the box around it, and that box's sides. */
  readonly center: Vec3;
  readonly size: Vec3;
  readonly maxDistance: number;
  /** Only where scattered changes are gathered into one region: how many there are. */
  readonly scattered?: number;
  /** A place on each model, across from each other, where the change is about at its largest. */
  readonly peak: readonly [first: Vec3, second: Vec3];
}

export function* findRegions(sides: Sides, hasInside: boolean, tolerance: number): Steps<ChangedRegion[]> {
  if (sides.every(({ changes }) => changes.patches.count === 0)) return [];
  const { regionOf, counts } = yield* gatherScattered(sides, yield* groupPatches(sides));
  const count = counts.length;
  const [distances, signs] = [new Float64Array(count), new Int8Array(count)];
  const boxes = emptyBoxes(count);
  const peaks = new Uint32Array(count);
  const split = sides[0].changes.patches.count;
  const regionsOfSides = [regionOf.subarray(0, split), regionOf.subarray(split)];
  for (const [side, { changes }] of sides.entries()) {
    yield* inRuns(changes.patches.count, (start, end) => {
      for (let patch = start; patch < end; patch++) {
        const region = regionsOfSides[side][patch];
        if (changes.peakOf(patch) > distances[region]) {
          distances[region] = changes.peakOf(patch);
          peaks[region] = side * split + patch;
        }
        signs[region] = changes.signOf(patch);
        changes.patches.growBox(boxes, region, patch);
      }
    });
  }
  // Those distances were estimates. The true ones are searched for, at each region's peak first, which rules out most.
  distances.fill(tolerance);
  const searches = sides.map(({ changes }) => new FarthestSearch(changes.other, tolerance));
  const sideOf = (number: number): number => (number < split ? 0 : 1);
  function mayGrow(number: number): boolean {
    const side = sideOf(number);
    searches[side].distance = distances[regionOf[number]];
    return searches[side].mayGrowTo(sides[side].changes.mostOf(number - side * split));
  }
  function* cover(numbers: Uint32Array): Steps {
    for (const number of numbers) {
      const side = sideOf(number);
      if (mayGrow(number)) yield* searches[side].cover(sides[side].changes.patches.at(number - side * split));
      distances[regionOf[number]] = searches[side].distance;
    }
  }
  yield* cover(peaks);
  const doubtful = new Growable(Uint32Array);
  yield* inRuns(regionOf.length, (start, end) => {
    for (let number = start; number < end; number++) if (mayGrow(number)) doubtful.push(number);
  });
  yield* cover(doubtful.view());
  const regions: ChangedRegion[] = [];
  for (const [region, maxDistance] of distances.entries()) {
    if (maxDistance === tolerance) continue;
    const bounds: Bounds = { min: vectorAt(boxes, 2 * region), max: vectorAt(boxes, 2 * region + 1) };
    const kind = !hasInside ? 'moved' : signs[region] > 0 ? 'added' : 'removed';
    const side = sideOf(peaks[region]);
    const [own, across] = sides[side].changes.spanAt(peaks[region] - side * split);
    const peak = side === 0 ? ([own, across] as const) : ([across, own] as const);
    regions.push({
      kind,
      center: centerOf(bounds),
      size: sizeOf(bounds),
      maxDistance,
      ...(counts[region] > 1 && { scattered: counts[region] }),
      peak,
    });
    if (regions.length % PATCHES_IN_A_STEP === 0) yield;
  }
  return regions.sort((one, other) => other.maxDistance - one.maxDistance);
}
