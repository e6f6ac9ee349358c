import { inRuns, type Steps } from '../../base/steps.ts';
import type { Vec3 } from '../../math/vector.ts';
import type { SpatialIndex } from '../spatial/spatial-index.ts';
import { OrientedUnionFind } from '../topology/union-find.ts';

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

/** Joins spots whose triangles share a corner. `isWorse` chooses the spot that stands for them all. */
export function* gatherFindings(
  { corners, count }: SpatialIndex,
  spots: readonly FaultySpot[],
  isWorse: (spot: Finding, other: Finding) => boolean,
): Steps<Finding[]> {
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
  const groups = new Map<number, { worst: FaultySpot; size: number }>();
  for (const spot of spots) {
    const group = groups.get(groupOf[spot.entry]) ?? { worst: spot, size: 0 };
    groups.set(groupOf[spot.entry], group);
    group.size += spot.size;
    if (isWorse(spot, group.worst)) group.worst = spot;
  }
  return [...groups.values()].map(({ worst: { position, entry, value }, size }) => ({ position, entry, value, size }));
}
