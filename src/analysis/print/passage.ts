// The way from a point of the surface straight in, to where the material ends.
import { toRadians } from '../../math/scalar.ts';
import { add, normalize, scale, type Vec3, vectorAt } from '../../math/vector.ts';
import { cosineOfEntry } from '../spatial/entries.ts';
import { firstHit } from '../spatial/rays.ts';
import { SurfaceHit } from '../spatial/spatial-index.ts';
import { isBuried, type PrintSolid } from './solid.ts';

/** Cosines of the angle between the two sides. Up to the first they are a wall, a blade or a feather edge. */
export const PARALLEL = Math.cos(toRadians(9));
/** Up to this they are a wall unless they meet in an edge. Threads and gear teeth are blunter. */
export const TAPERED = Math.cos(toRadians(26));
/** Up to this they may be sides of a pin that has an edge across from each face, such as one with three or five. */
export const PRISMATIC = Math.cos(toRadians(62));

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
export const narrowing = ({ normals }: PrintSolid, { normal, exit, cosine }: Passage): Vec3 =>
  normalize(add(vectorAt(normals, exit), scale(normal, cosine)));

export const slopeOf = ({ cosine }: Pick<Passage, 'cosine'>): number =>
  Math.sqrt(Math.max(0, 1 - cosine * cosine)) / cosine;
