import {
  add,
  cross,
  dot,
  length,
  normalize,
  pointBetween,
  scale,
  subtract,
  type Vec3,
  vectorAt,
} from '../../math/vector.ts';
import { hasCorner } from './fans.ts';
import { clipToPrism, cornersOfEntry } from './polygons.ts';
import { type PrintSolid, solidsAround } from './solid.ts';

export type CrossingLine = readonly [from: Vec3, to: Vec3];

/** How a triangle lies to another's plane. */
const [APART, ON_EDGE, THROUGH] = [0, 1, 2];
/** In tolerances: how far from a touching edge its face is probed, and the shortest contact that is. */
const PROBE_REACH = 8;

function poseOf({ index: { corners }, normals, tolerance }: PrintSolid, entry: number, plane: number): number {
  let above = 0;
  let below = 0;
  for (let at = entry * 9, from = plane * 9; at < entry * 9 + 9; at += 3) {
    const height =
      normals[plane * 3] * (corners[at] - corners[from]) +
      normals[plane * 3 + 1] * (corners[at + 1] - corners[from + 1]) +
      normals[plane * 3 + 2] * (corners[at + 2] - corners[from + 2]);
    if (height > tolerance) above++;
    if (height < -tolerance) below++;
  }
  return above > 0 && below > 0 ? THROUGH : above + below === 1 ? ON_EDGE : APART;
}

/** How far one triangle must move to come free of the other, by the separating axis theorem. */
function penetration(one: Vec3[], other: Vec3[], tolerance: number): number {
  let least = Infinity;
  for (let k = 0; k < 9 && least > tolerance; k++) {
    const [i, j] = [k % 3, Math.floor(k / 3)];
    const axis = normalize(cross(subtract(one[(i + 1) % 3], one[i]), subtract(other[(j + 1) % 3], other[j])));
    if (length(axis) === 0) continue;
    const [a, b] = [one, other].map((triangle) => triangle.map((corner) => dot(subtract(corner, one[0]), axis)));
    least = Math.min(least, Math.max(...a) - Math.min(...b), Math.max(...b) - Math.min(...a));
  }
  return least;
}

function segmentThrough(solid: PrintSolid, entry: number, other: number): CrossingLine | undefined {
  const [one, plane] = [cornersOfEntry(solid.index.corners, entry), cornersOfEntry(solid.index.corners, other)];
  if (penetration(one, plane, solid.tolerance) <= solid.tolerance) return undefined;
  const normal = vectorAt(solid.normals, other);
  const heights = one.map((corner) => dot(subtract(corner, plane[0]), normal));
  const cut = one.flatMap((corner, k) => {
    const [here, next] = [heights[k], heights[(k + 1) % 3]];
    return here > 0 === next > 0 ? [] : [pointBetween(corner, one[(k + 1) % 3], here / (here - next))];
  });
  const [from, to] = clipToPrism(cut, plane, normal, 0);
  return to && [from, to];
}

/**
 * Solids with sides in one plane overlap though no triangle passes through another: an edge only lies in a face.
 * That is a crossing if the material beside the edge belongs to two solids.
 */
function segmentAlong(solid: PrintSolid, entry: number, other: number): CrossingLine | undefined {
  const { index, normals, tolerance } = solid;
  const [one, plane] = [cornersOfEntry(index.corners, entry), cornersOfEntry(index.corners, other)];
  const normal = vectorAt(normals, other);
  const far = one.findIndex((corner) => Math.abs(dot(subtract(corner, plane[0]), normal)) > tolerance);
  const [from, to] = clipToPrism([one[(far + 1) % 3], one[(far + 2) % 3]], plane, normal, tolerance);
  if (!to || length(subtract(to, from)) < PROBE_REACH * tolerance) return undefined;
  const middle = pointBetween(from, to, 0.5);
  const own = vectorAt(normals, entry);
  const inward = normalize(cross(own, subtract(one[(far + 2) % 3], one[(far + 1) % 3])));
  const probe = add(middle, add(scale(inward, PROBE_REACH * tolerance), scale(own, -2 * tolerance)));
  return solidsAround(solid, probe) > 1 ? [from, to] : undefined;
}

/** Where two triangles cross, if they do. */
export function crossingOf(solid: PrintSolid, entry: number, other: number): CrossingLine | undefined {
  const first = poseOf(solid, entry, other);
  if (first === APART) return undefined;
  const second = poseOf(solid, other, entry);
  if (second === APART) return undefined;
  const { corners } = solid.index;
  let shared = 0;
  for (let at = other * 9; at < other * 9 + 9; at += 3) if (hasCorner(corners, entry, at)) shared++;
  if (first === THROUGH && second === THROUGH) return shared < 2 ? segmentThrough(solid, entry, other) : undefined;
  if (shared > 0 && solid.bodyOf[entry] === solid.bodyOf[other]) return undefined;
  return (
    (first === ON_EDGE ? segmentAlong(solid, entry, other) : undefined) ??
    (second === ON_EDGE ? segmentAlong(solid, other, entry) : undefined)
  );
}
