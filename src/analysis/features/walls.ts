// A wall is a connected piece of a cylinder. Its facets' corners lie on the cylinder. Other vertices, where something
// was cut out of a facet, lie a little inside, and take no part in the fit.
import type { Steps } from '../../base/steps.ts';
import { nextCorner, triangleOfCorner } from '../../geometry/corners.ts';
import { NO_VALUE } from '../../geometry/mesh.ts';
import { toRadians } from '../../math/scalar.ts';
import { dot, meanOfPoints, normalize, type Vec3, vectorAt } from '../../math/vector.ts';
import { axesAround, type Cylinder, fitCylinder, heightAlong, offsetFrom, radialOf, rmsOffset } from './cylinder.ts';
import {
  bendAt,
  borderOf,
  cornerAt,
  edgeLength,
  forEachTriangle,
  heightOver,
  type JoinedSurface,
  spreadInSteps,
  thinnestOf,
} from './joined.ts';
import { type Arc, arcThrough, goesAround, ROUNDNESS, WIDEST_UNEVEN_FACET } from './roundness.ts';
import { isCrease, type WallGuess, type WallStart } from './strips.ts';

export interface Wall extends WallGuess {
  readonly triangles: ReadonlySet<number>;
  /** The edges around them. */
  readonly border: readonly number[];
  /** The corners of its facets, or a sample of them. */
  readonly corners: readonly Vec3[];
}

const MOST_REFITS = 4;
/** A wall is fitted to the corners of so many of its triangles. All are held to the fit. */
const MOST_SAMPLED = 1000;
/** So many triangles show whether a larger wall is a belt. */
const FIRST_FEW = 2500;
/** Arcs that start in one of so many parts of the circle count as one. */
const ARC_BINS = 1024;
/** Across a rim that bends less than this, the surface goes on smoothly. */
const SMOOTH_RIM = toRadians(38);

const pointsOf = (surface: JoinedSurface, triangle: number): Vec3[] => [
  cornerAt(surface, triangle * 3),
  cornerAt(surface, triangle * 3 + 1),
  cornerAt(surface, triangle * 3 + 2),
];

function arcsOf(surface: JoinedSurface, cylinder: Cylinder): (triangle: number) => Arc {
  const [u, v] = axesAround(cylinder.axis);
  const angleOf = (radial: Vec3): number => Math.atan2(dot(radial, v), dot(radial, u));
  return (triangle) => arcThrough(pointsOf(surface, triangle).map((point) => angleOf(radialOf(cylinder, point))));
}

function wallTest(surface: JoinedSurface, guess: WallGuess): (triangle: number) => boolean {
  const { radius, axis, side, facetAngle, tolerance, precision } = guess;
  const widest = Math.max(1.05 * facetAngle, Math.min(4 * facetAngle, WIDEST_UNEVEN_FACET));
  const deepest = radius * (1 - Math.cos(widest / 2)) + tolerance;
  const arcOf = arcsOf(surface, guess);
  return (triangle) => {
    const points = pointsOf(surface, triangle);
    const [a, b, c] = [offsetFrom(guess, points[0]), offsetFrom(guess, points[1]), offsetFrom(guess, points[2])];
    if (!(Math.max(a, b, c) <= tolerance && Math.min(a, b, c) >= -deepest)) return false;
    const thinnest = thinnestOf(surface, triangle);
    const doubt = (2 * precision) / thinnest;
    if (!(doubt < 1)) return true;
    const normal = vectorAt(surface.normals, triangle);
    const facing = -side * dot(normal, normalize(radialOf(guess, meanOfPoints(points))));
    if (facing < Math.cos(Math.max(widest / 2, toRadians(25))) - doubt) return false;
    const isSmall = surface.areas[triangle] < 0.25 * widest * radius * thinnest;
    if (!isSmall && arcOf(triangle)[1] > widest + tolerance / radius) return false;
    if (Math.min(a, b, c) >= -tolerance) return true;
    // What is left of a facet runs along the axis, in a plane that cuts the circle.
    const distance = -side * dot(normal, radialOf(guess, points[0]));
    return Math.abs(dot(normal, axis)) < 0.01 + doubt && distance >= (radius - deepest) * (1 - doubt);
  };
}

function facetCorners(surface: JoinedSurface, triangles: ReadonlySet<number>, guess: WallGuess): Vec3[] {
  const corners = new Map<number, Vec3>();
  // An odd step meets both triangles of a facet.
  const step = Math.ceil(triangles.size / MOST_SAMPLED) | 1;
  let count = 0;
  for (const triangle of triangles) {
    if (count++ % step > 0) continue;
    for (let edge = triangle * 3; edge < triangle * 3 + 3; edge++) {
      const twin = surface.twins[edge];
      if ((step === 1 && twin > edge) || twin === NO_VALUE || !triangles.has(triangleOfCorner(twin))) continue;
      if (!isCrease(surface, edge, bendAt(surface, edge), guess.precision)) continue;
      for (const end of [edge, nextCorner(edge)]) corners.set(surface.vertices[end], cornerAt(surface, end));
    }
  }
  return [...corners.values()];
}

/** Fits the corners that lie on a cylinder, and again if that brings more of them onto it. */
function refit(guess: WallGuess, candidates: readonly Vec3[]): { guess: WallGuess; corners: Vec3[] } {
  let best = { guess, corners: [] as Vec3[] };
  for (let i = 0; i < MOST_REFITS; i++) {
    const corners = candidates.filter((corner) => Math.abs(offsetFrom(best.guess, corner)) <= guess.tolerance);
    if (corners.length < 6 || corners.length <= best.corners.length) break;
    best = { guess: { ...guess, ...fitCylinder(best.guess, corners) }, corners };
  }
  return best;
}

/** The wall that a guess leads to. Each fit is better than the last, and so lets the wall reach farther. */
export function* growWall(surface: JoinedSurface, start: WallStart): Steps<Wall | undefined> {
  let wall: Omit<Wall, 'border'> | undefined;
  for (let i = 0, { guess } = start; i < MOST_REFITS; i++) {
    const accepts = wallTest(surface, guess);
    if (!accepts(start.triangle)) break;
    const triangles = yield* spreadInSteps(
      surface,
      start.triangle,
      (each) => wall?.triangles.has(each) || accepts(each),
    );
    if (triangles.size === wall?.triangles.size) break;
    const { guess: better, corners } = refit(guess, facetCorners(surface, triangles, guess));
    if (corners.length === 0) break;
    guess = better;
    wall = { ...guess, triangles, corners };
    // Corners that fill the tolerance are of a surface that only passes through the cylinder.
    if (rmsOffset(wall, corners) > Math.max(wall.precision, 0.3 * wall.tolerance)) break;
  }
  return wall && { ...wall, border: yield* borderOf(surface, wall.triangles) };
}

/** The least and the greatest height of a wall along its axis. Both are on its border. */
export function heightRange(surface: JoinedSurface, wall: Wall): [number, number] {
  let [low, high] = [Infinity, -Infinity];
  for (const edge of wall.border) {
    const height = heightAlong(wall, cornerAt(surface, edge));
    low = Math.min(low, height);
    high = Math.max(high, height);
  }
  return [low, high];
}

/** The corners of a true cylinder are nearer to it than this. */
const unevennessOf = ({ precision, radius }: WallGuess): number => precision + 0.02 * ROUNDNESS * radius;

/** A ring of a ball's or a torus's facets fits a cylinder too. It goes on smoothly both ways, in rings much like it. */
function isBelt(surface: JoinedSurface, wall: Wall): boolean {
  let [whole, smooth, beyond] = [0, 0, 0];
  for (const edge of wall.border) {
    const size = edgeLength(surface, edge);
    whole += size;
    if (surface.twins[edge] === NO_VALUE || Math.abs(bendAt(surface, edge)) > SMOOTH_RIM) continue;
    smooth += size;
    beyond += size * heightOver(surface, surface.twins[edge]);
  }
  if (smooth < 0.8 * whole) return false;
  const [low, high] = heightRange(surface, wall);
  const isUneven = rmsOffset(wall, wall.corners) > unevennessOf(wall);
  return isUneven || high - low < Math.max((1.5 * beyond) / smooth, 0.2 * wall.radius);
}

/** On a fine ball or cone a belt has very many triangles, but its first few show what it is. */
export function* startsLargeBelt(surface: JoinedSurface, start: WallStart): Steps<boolean> {
  const accepts = wallTest(surface, start.guess);
  let count = 0;
  const triangles = yield* spreadInSteps(
    surface,
    start.triangle,
    (each) => count < FIRST_FEW && accepts(each) && ++count > 0,
  );
  if (count < FIRST_FEW) return false;
  const { guess, corners } = refit(start.guess, facetCorners(surface, triangles, start.guess));
  const isEnd = (edge: number): boolean =>
    surface.twins[edge] === NO_VALUE || !accepts(triangleOfCorner(surface.twins[edge]));
  const border = (yield* borderOf(surface, triangles)).filter(isEnd);
  // Most corners must be off, as a few are where a fillet begins.
  const off = corners.filter((corner) => Math.abs(offsetFrom(guess, corner)) > unevennessOf(guess));
  return (
    border.length > 0 && 2 * off.length > corners.length && isBelt(surface, { ...guess, triangles, border, corners })
  );
}

/** Whether a wall is enough of a cylinder to be called one, or of a hexagonal prism. */
export function* isRoundWall(surface: JoinedSurface, wall: Wall): Steps<boolean> {
  if (wall.border.length === 0 || isBelt(surface, wall)) return false;
  const arcOf = arcsOf(surface, wall);
  const arcs = new Map<number, Arc>();
  yield* forEachTriangle(wall.triangles, (triangle) => {
    const arc = arcOf(triangle);
    const bin = Math.floor((arc[0] * ARC_BINS) / (2 * Math.PI));
    const other = arcs.get(bin) ?? arc;
    const start = Math.min(arc[0], other[0]);
    arcs.set(bin, [start, Math.max(arc[0] + arc[1], other[0] + other[1]) - start]);
  });
  return goesAround([...arcs.values()]);
}
