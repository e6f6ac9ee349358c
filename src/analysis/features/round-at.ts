// The bore or the shaft that a place belongs to.
import type { Steps } from '../../base/steps.ts';
import { nextCorner, previousCorner, triangleOfCorner } from '../../geometry/corners.ts';
import { NO_VALUE } from '../../geometry/mesh.ts';
import { dot, length, subtract, type Vec3, vectorAt } from '../../math/vector.ts';
import type { Scene } from '../../scene/scene.ts';
import { type FoundBores, findBores } from './bores.ts';
import { distanceFromAxis } from './cylinder.ts';
import type { RoundFeature } from './feature.ts';
import { bendAt, cornerAt, edgeLength, type JoinedSurface, joinedSurfaceOf, spreadFrom } from './joined.ts';
import { LEAST_BEND } from './roundness.ts';
import { shaftAt } from './shafts.ts';
import { fanAround } from './sharp.ts';
import { guessWall } from './strips.ts';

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

export class RoundFinder {
  private readonly surface: JoinedSurface;
  private readonly boreOf: FoundBores['boreOf'];

  constructor(surface: JoinedSurface, boreOf: FoundBores['boreOf'] = new Map()) {
    this.surface = surface;
    this.boreOf = boreOf;
  }

  *ofTriangle(triangle: number): Steps<RoundFeature | undefined> {
    return this.boreOf.get(triangle) ?? (yield* shaftAt(this.surface, triangle));
  }

  /** What an edge is the rim of. The outer rim of a chamfer or a countersink counts for its bore. */
  *ofRim(edge: number): Steps<RoundFeature | undefined> {
    const twin = this.surface.twins[edge];
    const sides = twin === NO_VALUE ? [edge] : [edge, twin];
    for (const side of sides) {
      const round = (yield* this.ofTriangle(triangleOfCorner(side))) ?? this.beyondChamfer(side);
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

export function* roundFinderOf(scene: Scene): Steps<RoundFinder> {
  return new RoundFinder(yield* joinedSurfaceOf(scene), (yield* findBores(scene)).boreOf);
}
