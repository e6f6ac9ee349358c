import { getOrCreate } from '../../base/cached.ts';
import { inRuns, type Steps } from '../../base/steps.ts';
import { OrientedUnionFind } from '../../geometry/union-find.ts';
import type { Vec3 } from '../../math/vector.ts';
import type { SpatialIndex } from '../spatial/spatial-index.ts';

/** A place that fails a check. Each check says what its value and its size measure. */
export interface Finding {
  /** Where it is worst, in the file's coordinates. */
  readonly position: Vec3;
  /** The triangle there, in the scene's spatial index. */
  readonly entry: number;
  readonly value: number;
  readonly size: number;
}

/** What one triangle adds to a finding. `partner` is another triangle of the same finding. */
export interface FaultySpot extends Finding {
  readonly partner?: number;
}

/** Joins spots whose triangles share a corner. */
export function* groupSpots<Spot extends FaultySpot>(
  { corners, count }: SpatialIndex,
  spots: readonly Spot[],
): Steps<Spot[][]> {
  if (spots.length === 0) return [];
  const places = new OrientedUnionFind(count);
  const firstAt = new Map<number, number>();
  function join(entry: number, to: number): void {
    for (let at = entry * 9; at < entry * 9 + 9; at += 3) {
      // Irrational weights give each position a number of its own.
      const key = corners[at] + Math.PI * corners[at + 1] + Math.E * corners[at + 2];
      const first = firstAt.get(key);
      if (first === undefined) firstAt.set(key, to);
      else places.join(first, to, 0);
    }
  }
  yield* inRuns(spots.length, (first, last) => {
    for (const { entry, partner } of spots.slice(first, last)) {
      join(entry, entry);
      if (partner !== undefined) join(partner, entry);
    }
  });
  const { groupOf } = yield* places.grouped();
  const groups = new Map<number, Spot[]>();
  for (const spot of spots) getOrCreate(groups, groupOf[spot.entry], () => []).push(spot);
  return [...groups.values()];
}

type IsWorse = (spot: Finding, other: Finding) => boolean;

/** `isWorse` chooses the spot that stands for them all. */
export function findingOfSpots(spots: readonly FaultySpot[], isWorse: IsWorse): Finding {
  const { position, entry, value } = spots.reduce((worst, spot) => (isWorse(spot, worst) ? spot : worst));
  return { position, entry, value, size: spots.reduce((sum, { size }) => sum + size, 0) };
}

export function* gatherFindings(index: SpatialIndex, spots: readonly FaultySpot[], isWorse: IsWorse): Steps<Finding[]> {
  return (yield* groupSpots(index, spots)).map((group) => findingOfSpots(group, isWorse));
}
