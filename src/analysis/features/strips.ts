// The first guess at a round wall: a walk across its facets, and the cylinder through the edges on the way.
import { nextCorner, previousCorner, triangleOfCorner } from '../../geometry/corners.ts';
import { NO_VALUE } from '../../geometry/mesh.ts';
import { toRadians } from '../../math/scalar.ts';
import { cross, dot, length, meanOfPoints, normalize, subtract, type Vec3, vectorAt } from '../../math/vector.ts';
import { type Cylinder, cylinderAlong, fitCylinder, offsetFrom, rmsOffset } from './cylinder.ts';
import { bendAt, cornerAt, heightOver, type JoinedSurface, precisionAt } from './joined.ts';
import { LEAST_BEND, ROUNDNESS, turnsEvenly, WIDEST_FACET, WIDEST_UNEVEN_FACET } from './roundness.ts';

/** 1 for the wall of a hole, and -1 for that of a shaft. */
export type WallSide = 1 | -1;

export interface WallGuess extends Cylinder {
  readonly side: WallSide;
  /** The angle around the axis that the widest facet takes. */
  readonly facetAngle: number;
  /** How far from the cylinder a corner may be and still lie on it. */
  readonly tolerance: number;
  readonly precision: number;
}

/** A guess, and a triangle of the wall that it is for. */
export interface WallStart {
  readonly guess: WallGuess;
  readonly triangle: number;
}

/** A walk ends once it has turned this far and crossed this many creases, and is of no use with less than the least. */
const [ENOUGH_TURN, LEAST_TURN] = [toRadians(60), toRadians(40)];
const [ENOUGH_CREASES, LEAST_CREASES] = [6, 3];
const MOST_STEPS = 4000;
/** How many creases are fitted, so that a fine wall costs no more than a coarse one. */
const MOST_FITTED = 10;
/** An uneven triangulation has edges that bend the wrong way, but by less than this. */
const MOST_BACKWARD = toRadians(12);

/** Facets that are narrower than this many times a file's precision bend by less than its rounding does. */
const FINE_FACET = 50;

/** Whether an edge is between two facets: it bends by more than rounding explains, or they are too fine to tell. */
export function isCrease(surface: JoinedSurface, edge: number, bend: number, precision: number): boolean {
  if (Math.abs(bend) <= LEAST_BEND) return false;
  const one = heightOver(surface, edge);
  const other = heightOver(surface, surface.twins[edge]);
  const narrower = Math.min(one, other);
  if (Math.abs(bend) * narrower > precision / 2) return true;
  return narrower > 2 * precision && Math.max(one, other) < FINE_FACET * precision;
}

/** Follows the plane that halves an edge, away from the edge's triangle, for as long as the surface curves one way. */
function walkFrom(surface: JoinedSurface, seed: number, side: WallSide, precision: number, tried?: Uint8Array) {
  const { twins } = surface;
  const { corners } = surface.index;
  const [from, to] = [cornerAt(surface, seed), cornerAt(surface, nextCorner(seed))];
  const along = subtract(to, from);
  // A little off the middle, where an even triangulation has its vertices.
  const level = dot(from, along) + 0.47 * dot(along, along);
  const isAbove = (corner: number): boolean =>
    corners[corner * 3] * along[0] + corners[corner * 3 + 1] * along[1] + corners[corner * 3 + 2] * along[2] > level;
  const creases: number[] = [];
  const bends: number[] = [];
  let [turn, mostTurn] = [0, 0];
  for (let edge = seed, step = 0; step < MOST_STEPS && twins[edge] !== NO_VALUE; step++) {
    const bend = side * bendAt(surface, edge);
    if (isCrease(surface, edge, bend, precision)) {
      if (bend > WIDEST_FACET || turn + bend < mostTurn - MOST_BACKWARD) break;
      if (
        bends.length >= LEAST_CREASES &&
        Math.max(bends[0], bend) > WIDEST_UNEVEN_FACET &&
        !turnsEvenly([bends[0], bend])
      )
        break;
      creases.push(edge);
      bends.push(bend);
      turn += bend;
      mostTurn = Math.max(turn, mostTurn);
      if (tried && turn < ENOUGH_TURN / 2) tried[edge] = 1;
      if (turn >= ENOUGH_TURN && creases.length >= (bends[0] > ENOUGH_TURN / 3 ? 4 : ENOUGH_CREASES)) break;
    }
    const twin = twins[edge];
    edge = isAbove(previousCorner(twin)) === isAbove(twin) ? nextCorner(twin) : previousCorner(twin);
    if (edge === seed) break;
  }
  return turn >= LEAST_TURN && creases.length >= LEAST_CREASES ? { creases, bends } : undefined;
}

/** The cylinder that starts at an edge, if one does. Edges from which a walk would find no more are marked in `tried`. */
export function guessWall(
  surface: JoinedSurface,
  seed: number,
  side: WallSide,
  tried?: Uint8Array,
): WallStart | undefined {
  if (surface.twins[seed] === NO_VALUE) return undefined;
  const bend = side * bendAt(surface, seed);
  if (bend < LEAST_BEND || bend > WIDEST_FACET) return undefined;
  const precision = precisionAt(surface.index, triangleOfCorner(seed));
  const walk = isCrease(surface, seed, bend, precision) && walkFrom(surface, seed, side, precision, tried);
  if (!walk || !turnsEvenly(walk.bends)) return undefined;

  const stride = Math.ceil(walk.creases.length / MOST_FITTED);
  const creases = walk.creases.filter((_, i) => i % stride === 0);
  const ends = new Map<number, Vec3>();
  for (const edge of creases)
    for (const corner of [edge, nextCorner(edge)]) ends.set(surface.vertices[corner], cornerAt(surface, corner));
  const points = [...ends.values()];
  // Any five points lie on some cylinder.
  if (points.length < 6) return undefined;
  const [before, after] = [seed, surface.twins[creases[creases.length - 1]]].map(triangleOfCorner);
  const [first, last] = [before, after].map((triangle) => vectorAt(surface.normals, triangle));
  const seedAxis = subtract(cornerAt(surface, nextCorner(seed)), cornerAt(surface, seed));
  // Where the walk has turned half way round, the normals at its ends no longer tell the axis.
  const rough = cylinderAlong(normalize(dot(first, last) > -0.5 ? cross(first, last) : seedAxis), points);
  if (!(rmsOffset(rough, points) < 2 * precision + 0.02 * rough.radius)) return undefined;

  const fitted = fitCylinder(rough, points);
  // A nearly straight run fits a huge cylinder, whose radius is no measure of it.
  const size = Math.min(fitted.radius, 2 * length(subtract(points[0], meanOfPoints(points))));
  const loosest = 1.5 * precision + ROUNDNESS * size;
  if (!points.every((point) => Math.abs(offsetFrom(fitted, point)) <= loosest)) return undefined;
  const tolerance = Math.min(loosest, 1.5 * precision + 0.2 * ROUNDNESS * size + 4 * rmsOffset(fitted, points));
  const guess: WallGuess = { ...fitted, side, facetAngle: Math.max(...walk.bends), tolerance, precision };
  return { guess, triangle: triangleOfCorner(surface.twins[seed]) };
}
