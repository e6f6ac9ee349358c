// CAD programs fill a flat face with long slivers, and after any edit with other ones. Each of those crosses many of the
// first, so cutting one model along the other's edges takes the square of their number. But inside a face the edges mean
// nothing: what lies over it, and clear of its border, is no farther from it than from its plane.
import type { Steps } from '../../base/steps.ts';
import { BOX } from '../../math/boxes.ts';
import { dot, type Vec3, vectorAt } from '../../math/vector.ts';
import type { Scene } from '../../scene/scene.ts';
import { axesAround } from '../features/cylinder.ts';
import { coplanarFrom } from '../features/flat.ts';
import {
  borderOf,
  cornerAt,
  forEachTriangle,
  type JoinedSurface,
  joinedSurfaceOf,
  segmentsOf,
} from '../features/joined.ts';
import { spatialIndexOf } from '../spatial/spatial-index.ts';
import { buildHierarchy, type Hierarchy } from '../spatial/tree.ts';
import { atCorners, type Patch, type PatchCorner, radiusOfPatch } from './patch.ts';
import type { Scales } from './precision.ts';

/** A face with fewer is cut along its edges as quickly. */
const LEAST_TRIANGLES = 12;
/** How much of a patch's rim may pass the border, as a share of the rounding. */
const RIM = 0.05;
const MOST_CORNERS = 32;

const along = (axis: Vec3, { x, y, z }: PatchCorner): number => axis[0] * x + axis[1] * y + axis[2] * z;

/** The patch at hand in a face's plane, as pairs of numbers, and the lines that fence it in, as threes. */
const polygon = new Float64Array(2 * MOST_CORNERS);
const fences = new Float64Array(3 * (MOST_CORNERS + 4));
const middle = new Float64Array(2);
let cornerCount = 0;

/** The largest dot product of a direction with a corner of the polygon. */
function reachAlong(u: number, v: number): number {
  let reach = -Infinity;
  for (let at = 0; at < 2 * cornerCount; at += 2) reach = Math.max(reach, u * polygon[at] + v * polygon[at + 1]);
  return reach;
}

function setFence(fence: number, u: number, v: number): void {
  fences[3 * fence] = u;
  fences[3 * fence + 1] = v;
  fences[3 * fence + 2] = reachAlong(u, v);
}

/** Along its sides and its box. A fence holds whatever its direction, so a side that rounding has turned does no harm. */
function fenceIn(): void {
  let area = 0;
  for (let at = 4; at < 2 * cornerCount; at += 2)
    area +=
      (polygon[at - 2] - polygon[0]) * (polygon[at + 1] - polygon[1]) -
      (polygon[at - 1] - polygon[1]) * (polygon[at] - polygon[0]);
  const turn = area < 0 ? -1 : 1;
  for (let i = 0; i < cornerCount; i++) {
    const next = (i + 1) % cornerCount;
    setFence(i, turn * (polygon[2 * next + 1] - polygon[2 * i + 1]), turn * (polygon[2 * i] - polygon[2 * next]));
  }
  for (let side = 0; side < 4; side++) setFence(cornerCount + side, (1 - side) % 2, (2 - side) % 2);
}

/** Whether a fence keeps out the segment between two points, or else the box that has them as corners. */
function isFencedOut(points: Float64Array, at: number, isBox: boolean): boolean {
  for (let fence = 0; fence < 3 * (cornerCount + 4); fence += 3) {
    // biome-ignore format: the terms of two dot products
    const u0 = fences[fence] * points[at], v0 = fences[fence + 1] * points[at + 1],
      u1 = fences[fence] * points[at + 3], v1 = fences[fence + 1] * points[at + 4];
    if ((isBox ? Math.min(u0, u1) + Math.min(v0, v1) : Math.min(u0 + v0, u1 + v1)) > fences[fence + 2]) return true;
  }
  return false;
}

export interface FlatFace {
  /** Two directions in its plane, and its normal. */
  readonly axes: readonly Vec3[];
  /** The plane's place along the normal, and by how much the distance to the face may exceed that to the plane. */
  readonly level: number;
  readonly doubt: number;
  /** How far a patch may pass the border. */
  readonly rim: number;
  /** The border's segments along `axes`, and a tree over them. */
  readonly border: Float64Array;
  readonly tree: Hierarchy;
}

/** Whether the polygon's middle is over a triangle. */
function isOver({ axes: [u, v] }: FlatFace, corners: Float64Array, entry: number): boolean {
  const flat = (axis: Vec3, corner: number): number => {
    const at = entry * 9 + (corner % 3) * 3;
    return axis[0] * corners[at] + axis[1] * corners[at + 1] + axis[2] * corners[at + 2] - middle[axis === u ? 0 : 1];
  };
  let turns = 0;
  for (let k = 0; k < 3; k++) turns += Math.sign(flat(u, k) * flat(v, k + 1) - flat(v, k) * flat(u, k + 1));
  return Math.abs(turns) >= 2;
}

/** For each corner, a bound on the distance to a face, which holds for all of a patch that is over the face. */
export const boundsOverFace = (patch: Patch, { axes, level, doubt }: FlatFace): number[] =>
  atCorners(patch, (corner) => Math.abs(along(axes[2], corner) - level) + doubt);

/** Whether all of a patch is over a face. The entry nearest to its `center` is one of the face's. */
export function isOverFace(patch: Patch, center: PatchCorner, face: FlatFace, corners: Float64Array): boolean {
  if (patch.length > MOST_CORNERS) return false;
  // Shrinking it a little frees the corners that are on the border.
  const share = Math.max(0, 1 - face.rim / radiusOfPatch(patch, center));
  cornerCount = patch.length;
  for (let axis = 0; axis < 2; axis++) {
    middle[axis] = along(face.axes[axis], center);
    for (let i = 0; i < cornerCount; i++)
      polygon[2 * i + axis] = middle[axis] + share * (along(face.axes[axis], patch[i]) - middle[axis]);
  }
  fenceIn();
  return isOver(face, corners, center.nearest) && !meetsBorder(face, 0);
}

function meetsBorder(face: FlatFace, node: number): boolean {
  const { border, tree } = face;
  if (isFencedOut(tree.boxes, node * BOX, true)) return false;
  const child = tree.children[node];
  if (child > 0) return meetsBorder(face, child) || meetsBorder(face, child + 1);
  for (let i = tree.starts[node]; i < tree.ends[node]; i++) {
    const at = tree.order[i] * BOX;
    if (isFencedOut(border, at, false)) continue;
    const [u, v] = [border[at + 4] - border[at + 1], border[at] - border[at + 3]];
    const level = u * border[at] + v * border[at + 1];
    if (reachAlong(u, v) >= level && reachAlong(-u, -v) >= -level) return true;
  }
  return false;
}

function* faceOf(surface: JoinedSurface, triangles: ReadonlySet<number>, normal: Vec3, rim: number): Steps<FlatFace> {
  const axes = [...axesAround(normal), normal];
  let [low, high] = [Infinity, -Infinity];
  yield* forEachTriangle(triangles, (triangle) => {
    for (let corner = triangle * 3; corner < triangle * 3 + 3; corner++) {
      const height = dot(cornerAt(surface, corner), normal);
      low = Math.min(low, height);
      high = Math.max(high, height);
    }
  });
  const border = segmentsOf(surface, yield* borderOf(surface, triangles));
  for (let end = 0; end < border.length / 3; end++) {
    const point = vectorAt(border, end);
    for (let axis = 0; axis < 3; axis++) border[end * 3 + axis] = dot(point, axes[axis]);
  }
  const tree = yield* buildHierarchy({ corners: border, stride: BOX });
  return { axes, level: (low + high) / 2, doubt: (high - low) / 2 + rim, rim, border, tree };
}

/** The face that each triangle is in, where the index has found a crowd of slivers. */
export function* flatFacesOf(scene: Scene, { rounding, negligible }: Scales): Steps<Map<number, FlatFace>> {
  const { count, order, starts, children, slabsAt } = yield* spatialIndexOf(scene);
  const faces = new Map<number, FlatFace>();
  const isSeen = new Uint8Array(count);
  for (let node = 0; node < children.length; node++) {
    if (slabsAt[node] === 0 || children[node] > 0 || isSeen[order[starts[node]]]) continue;
    const surface = yield* joinedSurfaceOf(scene);
    const { triangles, normal } = yield* coplanarFrom(surface, order[starts[node]], rounding / 2);
    const face =
      triangles.size >= LEAST_TRIANGLES ? yield* faceOf(surface, triangles, normal, RIM * rounding) : undefined;
    for (const triangle of triangles) isSeen[triangle] = 1;
    if (face && face.doubt <= negligible) for (const triangle of triangles) faces.set(triangle, face);
    yield;
  }
  return faces;
}
