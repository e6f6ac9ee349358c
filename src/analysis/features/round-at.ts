// The bore or the shaft that a place belongs to.
import { cached } from '../../base/cached.ts';
import { cachedSteps, type Steps } from '../../base/steps.ts';
import { nextCorner, previousCorner, triangleOfCorner } from '../../geometry/corners.ts';
import { NO_VALUE } from '../../geometry/mesh.ts';
import { dot, length, subtract, type Vec3, vectorAt } from '../../math/vector.ts';
import type { Scene } from '../../scene/scene.ts';
import { type FoundBores, findBores, roundFeature } from './bores.ts';
import { distanceFromAxis } from './cylinder.ts';
import type { RoundFeature } from './feature.ts';
import { bendAt, cornerAt, cosineOf, edgeLength, type JoinedSurface, joinedSurfaceOf, spreadFrom } from './joined.ts';
import { isHexagonal, LEAST_BEND } from './roundness.ts';
import { fanAround } from './sharp.ts';
import { guessWall } from './strips.ts';
import { isRoundWall, wallFrom } from './walls.ts';

/** How many triangles are searched for an edge of a shaft's facet. */
const MOST_TRIED = 12;
/** How many walls are grown for one triangle. */
const MOST_GROWN = 2;

/** How many triangles show what a place is like, and how many of their edges bend if it is curved all over. */
const [NEIGHBORHOOD, LEAST_BENT] = [64, 48];

/** Whether the surface curves all around a triangle, as a scan's does, and no hollow wall starts there. */
export function isFreeForm(surface: JoinedSurface, triangle: number): boolean {
  let count = 0;
  const bent = [...spreadFrom(surface, triangle, () => count++ < NEIGHBORHOOD)]
    .flatMap((near) => [near * 3, near * 3 + 1, near * 3 + 2])
    .filter((edge) => surface.twins[edge] !== NO_VALUE && Math.abs(bendAt(surface, edge)) > LEAST_BEND);
  return bent.length >= LEAST_BENT && !bent.some((edge) => guessWall(surface, edge, 1));
}

/** The bore that has a position nearer to its axis than to its wall. */
export function boreAround({ bores }: FoundBores, position: Vec3, snapRadius: number): RoundFeature | undefined {
  const fromCenter = ({ center }: RoundFeature): number => length(subtract(position, center));
  const holds = (bore: RoundFeature): boolean =>
    distanceFromAxis(bore, position) < bore.diameter / 4 &&
    Math.abs(dot(subtract(position, bore.center), bore.axis)) <= bore.depth / 2 + snapRadius;
  const rank = (bore: RoundFeature): number => distanceFromAxis(bore, position) + 1e-3 * fromCenter(bore);
  return bores.filter(holds).sort((a, b) => rank(a) - rank(b))[0];
}

/** Shafts are not listed beforehand, but grown from where they are picked. */
function shaftAt(surface: JoinedSurface, triangle: number) {
  let count = 0;
  const isAlike = (other: number): boolean => cosineOf(surface, triangle, other) > 0.9 && count++ < MOST_TRIED;
  let grown = 0;
  for (const near of spreadFrom(surface, triangle, isAlike)) {
    for (let edge = near * 3; edge < near * 3 + 3 && grown < MOST_GROWN; edge++) {
      const wall = wallFrom(surface, edge, -1);
      if (wall?.triangles.has(triangle) && !isHexagonal(wall.facetAngle) && isRoundWall(surface, wall)) return wall;
      if (wall) grown++;
    }
  }
  return undefined;
}

/** Remembers the shafts that it has found. */
export class RoundFinder {
  private readonly shaftOf = new Map<number, RoundFeature | undefined>();
  private readonly surface: JoinedSurface;
  private readonly boreOf: FoundBores['boreOf'];

  constructor(surface: JoinedSurface, { boreOf }: FoundBores) {
    this.surface = surface;
    this.boreOf = boreOf;
  }

  ofTriangle(triangle: number): RoundFeature | undefined {
    const { surface, shaftOf, boreOf } = this;
    if (!boreOf.has(triangle) && !shaftOf.has(triangle)) {
      const wall = shaftAt(surface, triangle);
      const shaft = wall && roundFeature(surface, wall);
      for (const each of wall?.triangles ?? [triangle]) shaftOf.set(each, shaft);
    }
    return boreOf.get(triangle) ?? shaftOf.get(triangle);
  }

  /** What an edge is the rim of. The outer rim of a chamfer or a countersink counts for its bore. */
  ofRim(edge: number): RoundFeature | undefined {
    const twin = this.surface.twins[edge];
    const sides = twin === NO_VALUE ? [edge] : [edge, twin];
    for (const side of sides) {
      const round = this.ofTriangle(triangleOfCorner(side)) ?? this.beyondChamfer(side);
      if (round) return round;
    }
    return undefined;
  }

  private beyondChamfer(edge: number): RoundFeature | undefined {
    const { surface, boreOf } = this;
    const fan = fanAround(surface, previousCorner(edge));
    const bore = fan.map((corner) => boreOf.get(triangleOfCorner(corner))).find(Boolean);
    if (!bore) return undefined;
    const [from, to] = [edge, nextCorner(edge)].map((corner) => distanceFromAxis(bore, cornerAt(surface, corner)));
    const slope = Math.abs(dot(vectorAt(surface.normals, triangleOfCorner(edge)), bore.axis));
    const goesAround = Math.abs(from - to) < 0.01 * from && edgeLength(surface, edge) < 1.2 * from;
    return goesAround && slope > 0.05 && slope < 0.95 ? bore : undefined;
  }
}

export const roundFinderOf = cachedSteps(function* (scene: Scene): Steps<RoundFinder> {
  return new RoundFinder(yield* joinedSurfaceOf(scene), yield* findBores(scene));
});

/** For free-form places. It knows no bores, and so need not wait for the search, which is slowest on just such models. */
export const shaftFinderOf = cached(
  (surface: JoinedSurface) => new RoundFinder(surface, { bores: [], boreOf: new Map() }),
);
