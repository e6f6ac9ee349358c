// Sharp edges, and the corners where they meet.
import { nextCorner, previousCorner, triangleOfCorner } from '../../geometry/corners.ts';
import { NO_VALUE } from '../../geometry/mesh.ts';
import { toRadians } from '../../math/scalar.ts';
import { dot, length, meanOfPoints, normalize, subtract, type Vec3 } from '../../math/vector.ts';
import { squareTo, steadyDirection } from './cylinder.ts';
import type { EdgeFeature } from './feature.ts';
import { cornerAt, cosineOf, edgeLength, type JoinedSurface, spreadFrom, thinnestOf } from './joined.ts';

/** A chamfer of 30° has edges, and a curve of 16 facets to the turn has none. */
const SHARP_COSINE = Math.cos(toRadians(25));
/** The faces around the tip of a cone take less than this. */
const TIP_ANGLE = toRadians(300);
const MOST_SLIVERS = 8;

/** The triangle on the other side of an edge, or NO_VALUE. Slivers, which face no way, are passed over. */
export function triangleAcross(surface: JoinedSurface, edge: number, precision: number): number {
  let twin = surface.twins[edge];
  for (let i = 0; i < MOST_SLIVERS && twin !== NO_VALUE; i++) {
    if (thinnestOf(surface, triangleOfCorner(twin)) > precision) return triangleOfCorner(twin);
    const [next, previous] = [nextCorner(twin), previousCorner(twin)];
    twin = surface.twins[edgeLength(surface, next) > edgeLength(surface, previous) ? next : previous];
  }
  return NO_VALUE;
}

/** The border of an open surface is sharp too. */
export function isSharp(surface: JoinedSurface, edge: number, precision: number): boolean {
  const [triangle, other] = [triangleOfCorner(edge), triangleAcross(surface, edge, precision)];
  if (other !== NO_VALUE && cosineOf(surface, triangle, other) > SHARP_COSINE) return false;
  return thinnestOf(surface, triangle) > precision;
}

/** The corners of all the triangles that meet at a corner. */
export function fanAround(surface: JoinedSurface, corner: number): number[] {
  const { vertices } = surface;
  const placeIn = (triangle: number): number =>
    vertices.subarray(triangle * 3, triangle * 3 + 3).indexOf(vertices[corner]);
  const triangles = spreadFrom(surface, triangleOfCorner(corner), (triangle) => placeIn(triangle) >= 0);
  return [...triangles].map((triangle) => triangle * 3 + placeIn(triangle));
}

/** The far ends of the sharp edges that meet at a corner. Most come twice, once for each side. */
const sharpEndsFrom = (surface: JoinedSurface, corner: number, precision: number): number[] =>
  fanAround(surface, corner).flatMap((here) => [
    ...(isSharp(surface, here, precision) ? [nextCorner(here)] : []),
    ...(isSharp(surface, previousCorner(here), precision) ? [previousCorner(here)] : []),
  ]);

/** Whether sharp edges meet there at an angle, or the surface comes to a point. */
export function isCorner(surface: JoinedSurface, corner: number, precision: number): boolean {
  const toward = (end: number): Vec3 => normalize(subtract(cornerAt(surface, end), cornerAt(surface, corner)));
  const directions = sharpEndsFrom(surface, corner, precision).map(toward);
  if (directions.length > 0) return directions.some((each) => Math.abs(dot(each, directions[0])) < SHARP_COSINE);
  const angleAt = (here: number): number => Math.acos(dot(toward(nextCorner(here)), toward(previousCorner(here))));
  return fanAround(surface, corner).reduce((sum, here) => sum + angleAt(here), 0) < TIP_ANGLE;
}

/** A sharp edge with all that go on from it in a straight line. */
export function straightEdge(surface: JoinedSurface, edge: number, precision: number): EdgeFeature {
  let longest = [cornerAt(surface, edge), cornerAt(surface, nextCorner(edge))];
  function follow(start: Vec3, first: number): Vec3 {
    for (let corner = first; ; ) {
      const here = cornerAt(surface, corner);
      const sofar = subtract(here, start);
      const next = sharpEndsFrom(surface, corner, precision).find((end) => {
        const whole = subtract(cornerAt(surface, end), start);
        const isFarther = dot(whole, sofar) > dot(sofar, sofar);
        return isFarther && length(squareTo(sofar, normalize(whole))) <= 1.5 * precision;
      });
      if (next === undefined) return here;
      const there = cornerAt(surface, next);
      if (length(subtract(there, here)) > length(subtract(longest[1], longest[0]))) longest = [here, there];
      corner = next;
    }
  }
  const last = follow(cornerAt(surface, edge), nextCorner(edge));
  const ends = [follow(last, edge), last];
  const span = subtract(ends[1], ends[0]);
  const [from, to] = dot(steadyDirection(normalize(span)), span) > 0 ? ends : ends.toReversed();
  // The middle of the whole may be a corner, where another edge joins it.
  const position = meanOfPoints(longest);
  return { kind: 'edge', from, to, length: length(span), position, outline: Float64Array.of(...from, ...to) };
}
