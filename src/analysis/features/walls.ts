// A wall is a connected piece of a cylinder. Its facets' corners lie on the cylinder. Other vertices, where something
// was cut out of a facet, lie a little inside, and take no part in the fit.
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
  heightOver,
  type JoinedSurface,
  spreadFrom,
  thinnestOf,
} from './joined.ts';
import { type Arc, arcThrough, goesAround, ROUNDNESS, WIDEST_UNEVEN_FACET } from './roundness.ts';
import { guessWall, isCrease, type WallGuess, type WallSide } from './strips.ts';

export interface Wall extends WallGuess {
  readonly triangles: ReadonlySet<number>;
  /** The corners of its facets. */
  readonly corners: readonly Vec3[];
}

const MOST_REFITS = 4;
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
  for (const triangle of triangles) {
    for (let edge = triangle * 3; edge < triangle * 3 + 3; edge++) {
      const twin = surface.twins[edge];
      if (twin > edge || !triangles.has(triangleOfCorner(twin))) continue;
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

/** The wall that starts at an edge. Each fit is better than the last, and so lets the wall reach farther. */
export function wallFrom(surface: JoinedSurface, seed: number, side: WallSide, tried?: Uint8Array): Wall | undefined {
  const start = guessWall(surface, seed, side, tried);
  if (!start) return undefined;
  let wall: Wall | undefined;
  for (let i = 0, { guess } = start; i < MOST_REFITS; i++) {
    const accepts = wallTest(surface, guess);
    if (!accepts(start.triangle)) break;
    const triangles = spreadFrom(surface, start.triangle, (each) => wall?.triangles.has(each) || accepts(each));
    if (triangles.size === wall?.triangles.size) break;
    const { guess: better, corners } = refit(guess, facetCorners(surface, triangles, guess));
    if (corners.length === 0) break;
    guess = better;
    wall = { ...guess, triangles, corners };
    // Corners that fill the tolerance are of a surface that only passes through the cylinder.
    if (rmsOffset(wall, corners) > Math.max(wall.precision, 0.3 * wall.tolerance)) break;
  }
  return wall;
}

/** The least and the greatest height of some triangles along an axis. */
export function heightRange(surface: JoinedSurface, cylinder: Cylinder, triangles: Iterable<number>): [number, number] {
  let [low, high] = [Infinity, -Infinity];
  for (const triangle of triangles) {
    for (let corner = triangle * 3; corner < triangle * 3 + 3; corner++) {
      const height = heightAlong(cylinder, cornerAt(surface, corner));
      [low, high] = [Math.min(low, height), Math.max(high, height)];
    }
  }
  return [low, high];
}

/** A ring of a ball's or a torus's facets fits a cylinder too. It goes on smoothly both ways, in rings much like it. */
function isBelt(surface: JoinedSurface, wall: Wall): boolean {
  let [whole, smooth, beyond] = [0, 0, 0];
  for (const edge of borderOf(surface, wall.triangles)) {
    const size = edgeLength(surface, edge);
    whole += size;
    if (surface.twins[edge] === NO_VALUE || Math.abs(bendAt(surface, edge)) > SMOOTH_RIM) continue;
    smooth += size;
    beyond += size * heightOver(surface, surface.twins[edge]);
  }
  if (smooth < 0.8 * whole) return false;
  const [low, high] = heightRange(surface, wall, wall.triangles);
  const isUneven = rmsOffset(wall, wall.corners) > wall.precision + 0.02 * ROUNDNESS * wall.radius;
  return isUneven || high - low < Math.max((1.5 * beyond) / smooth, 0.2 * wall.radius);
}

/** Whether a wall is enough of a cylinder to be called one, or of a hexagonal prism. */
export function isRoundWall(surface: JoinedSurface, wall: Wall): boolean {
  const arcs = [...wall.triangles].map(arcsOf(surface, wall));
  return goesAround(arcs) && !isBelt(surface, wall);
}
