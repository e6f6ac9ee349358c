// Shafts are not listed beforehand, but grown from where they are asked for, and remembered.
import { cached } from '../../base/cached.ts';
import type { Steps } from '../../base/steps.ts';
import { roundFeature } from './bores.ts';
import type { RoundFeature } from './feature.ts';
import { cosineOf, type JoinedSurface, spreadFrom } from './joined.ts';
import { isHexagonal } from './roundness.ts';
import { guessWall } from './strips.ts';
import { growWall, isRoundWall, startsLargeBelt, type Wall } from './walls.ts';

/** How many triangles are searched for an edge of a shaft's facet. */
const MOST_TRIED = 12;
/** How many walls are grown for one triangle. */
const MOST_GROWN = 2;

const knownOf = cached((_: JoinedSurface) => ({
  shafts: [] as { triangles: ReadonlySet<number>; shaft: RoundFeature }[],
  /** Triangles that are of no shaft. */
  others: new Set<number>(),
}));

function* wallAt(surface: JoinedSurface, triangle: number): Steps<Wall | undefined> {
  let count = 0;
  const isAlike = (other: number): boolean => cosineOf(surface, triangle, other) > 0.9 && count++ < MOST_TRIED;
  let grown = 0;
  for (const near of spreadFrom(surface, triangle, isAlike)) {
    for (let edge = near * 3; edge < near * 3 + 3 && grown < MOST_GROWN; edge++) {
      const start = guessWall(surface, edge, -1);
      if (start && (yield* startsLargeBelt(surface, start))) {
        grown++;
        continue;
      }
      const wall = start && (yield* growWall(surface, start));
      if (wall?.triangles.has(triangle) && !isHexagonal(wall.facetAngle) && (yield* isRoundWall(surface, wall)))
        return wall;
      if (wall) grown++;
    }
  }
  return undefined;
}

/** The shaft that a triangle is part of. */
export function* shaftAt(surface: JoinedSurface, triangle: number): Steps<RoundFeature | undefined> {
  const { shafts, others } = knownOf(surface);
  const known = (): RoundFeature | undefined => shafts.find(({ triangles }) => triangles.has(triangle))?.shaft;
  if (known() || others.has(triangle)) return known();
  const wall = yield* wallAt(surface, triangle);
  // Other work may have found it between two steps.
  if (wall && !known()) shafts.push({ triangles: wall.triangles, shaft: roundFeature(surface, wall) });
  if (!wall) others.add(triangle);
  return known();
}
