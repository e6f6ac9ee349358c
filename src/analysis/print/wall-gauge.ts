// The thickness at one point of the surface: straight in, to where the material ends.
import { toRadians } from '../../math/scalar.ts';
import { add, dot, normalize, scale, type Vec3, vectorAt } from '../../math/vector.ts';
import { cosineOfEntry } from '../spatial/entries.ts';
import { nearestPoint } from '../spatial/nearest.ts';
import { firstHit } from '../spatial/rays.ts';
import { SurfaceHit } from '../spatial/spatial-index.ts';
import { isBuried, type PrintSolid } from './solid.ts';

/** Cosines of the angle between the two sides. Up to the first they are a wall, even if it tapers to nothing. */
const PARALLEL = Math.cos(toRadians(9));
/** Up to this they are a wall unless they meet in an edge. Threads and gear teeth are blunter. */
export const TAPERED = Math.cos(toRadians(26));
/** Up to this they may be sides of a pin that has an edge across from each face, such as one with three or five. */
const PRISMATIC = Math.cos(toRadians(62));
/** A taper that grows to this many times the thickness of its tip is a blade, and the tip is its edge. */
const BLADE = 30;

/** The way from a face through the material. */
export interface Passage {
  /** On the face. */
  readonly point: Vec3;
  readonly normal: Vec3;
  readonly depth: number;
  /** The triangle on the other side, and the cosine of its angle to the face. */
  readonly exit: number;
  readonly cosine: number;
}

const hit = new SurfaceHit();
const [origin, inward] = [new Float64Array(3), new Float64Array(3)];

/** Passes through the faces of bodies that touch or overlap. There is no passage if it leaves through a hole. */
export function passageFrom(solid: PrintSolid, point: Vec3, normal: Vec3): Passage | undefined {
  const { index, normals, tolerance, bodyCount } = solid;
  const leaves = (entry: number): boolean => cosineOfEntry(normals, entry, normal) < 0;
  for (let depth = tolerance; ; depth += 2 * tolerance) {
    for (let axis = 0; axis < 3; axis++) {
      origin[axis] = point[axis] - depth * normal[axis];
      inward[axis] = -normal[axis];
    }
    if (!firstHit(index, origin, inward, hit, Infinity, leaves)) return undefined;
    depth += hit.distance;
    const exit = hit.entry;
    if (bodyCount === 1 || !isBuried(solid, vectorAt(hit.point), vectorAt(normals, exit)))
      return { point, normal, depth, exit, cosine: -cosineOfEntry(normals, exit, normal) };
  }
}

/** The direction along the face in which the other side comes nearer. */
const narrowing = ({ normals }: PrintSolid, { normal, exit, cosine }: Passage): Vec3 =>
  normalize(add(vectorAt(normals, exit), scale(normal, cosine)));

const slopeOf = ({ cosine }: Passage): number => Math.sqrt(1 - cosine * cosine) / cosine;

/** Whether the face goes on to the line where the planes of the two sides meet, or stops only just short of it. */
function endsInEdge(solid: PrintSolid, passage: Passage): boolean {
  const { index, normals, tolerance } = solid;
  const [run, toward] = [passage.depth / slopeOf(passage), narrowing(solid, passage)];
  const apex = add(passage.point, scale(toward, run));
  const isAlike = (entry: number): boolean => cosineOfEntry(normals, entry, passage.normal) > TAPERED;
  nearestPoint(index, apex, hit, run + tolerance, isAlike);
  const missing = Math.min(hit.distance, run);
  if (missing < run / 2 + 2 * tolerance) return true;
  return nearestPoint(index, add(apex, scale(toward, -BLADE * missing)), hit, missing, isAlike);
}

/** The depth of the edge across from a face, if the other side falls away from that edge both ways. */
function depthOfRidge(solid: PrintSolid, passage: Passage): number {
  const toward = narrowing(solid, passage);
  for (const share of [0.25, 0.5]) {
    const step = share * passage.depth;
    const point = add(passage.point, scale(toward, -step));
    if (!nearestPoint(solid.index, point, hit, 4 * solid.tolerance)) break;
    const beyond = passageFrom(solid, point, passage.normal);
    if (!beyond || beyond.cosine < PRISMATIC || dot(narrowing(solid, beyond), toward) > -PARALLEL) continue;
    const [rise, fall] = [slopeOf(passage), slopeOf(beyond)];
    const run = (beyond.depth - passage.depth + step * fall) / (rise + fall);
    if (run >= 0 && run <= step) return passage.depth + run * rise;
  }
  return Number.NaN;
}

/** NaN if the passage crosses no wall, but a corner or a sharp edge. */
export function wallThickness(solid: PrintSolid, passage: Passage): number {
  if (passage.cosine >= PARALLEL) return passage.depth;
  if (passage.cosine >= TAPERED) return endsInEdge(solid, passage) ? Number.NaN : passage.depth;
  return passage.cosine >= PRISMATIC ? depthOfRidge(solid, passage) : Number.NaN;
}
