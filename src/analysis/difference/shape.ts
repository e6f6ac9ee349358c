// A model as the comparison sees it: primitives to go through, and distances to ask for.
import { cachedSteps, type Steps } from '../../base/steps.ts';
import { createMesh, type Mesh } from '../../geometry/mesh.ts';
import { mixBits } from '../../geometry/weld.ts';
import { type Vec3, vectorAt } from '../../math/vector.ts';
import { forEachInstance } from '../../scene/instances.ts';
import { DEFAULT_POSE } from '../../scene/keyframes.ts';
import { createNode, createScene, type Scene, type SceneNode } from '../../scene/scene.ts';
import { entryNormal } from '../spatial/entries.ts';
import { nearestOnEntry, nearestPoint } from '../spatial/nearest.ts';
import { isInsideSolid } from '../spatial/rays.ts';
import { type SpatialIndex, SurfaceHit, spatialIndexOf } from '../spatial/spatial-index.ts';
import { Vicinity } from '../spatial/vicinity.ts';
import { boundsOverFace, type FlatFace, flatFacesOf, isOverFace } from './flat-faces.ts';
import { atCorners, centroidOf, type Patch, PatchCorner, radiusOfPatch, squaredSpan } from './patch.ts';
import type { Scales } from './precision.ts';

/** The latest corners are remembered in a table with this many bits of address. */
const RECENT_BITS = 14;

/** So many of the latest corners whose side is known are asked before a ray is cast. */
const SIDED = 32;

const point = new Float64Array(3);
const scratch = new Float64Array(3);

function coordinatesOf({ x, y, z }: PatchCorner): Float64Array {
  point[0] = x;
  point[1] = y;
  point[2] = z;
  return point;
}

/** Lines and points become triangles with repeated corners, which lets one index hold all three. */
export function asTriangles({ origin, positions, triangles, lines, points }: Mesh): Mesh {
  const all = new Uint32Array(triangles.length + 1.5 * lines.length + 3 * points.length);
  all.set(triangles);
  let at = triangles.length;
  for (let i = 0; i < lines.length; i += 2, at += 3) all.fill(lines[i + 1], at, at + 3)[at] = lines[i];
  for (let i = 0; i < points.length; i++, at += 3) all.fill(points[i], at, at + 3);
  return createMesh({ origin, positions, triangles: all });
}

/** The scene itself, unless its index would leave something out. */
const completeSceneOf = cachedSteps(function* (scene: Scene): Steps<Scene> {
  const index = yield* spatialIndexOf(scene);
  const isLeftOut = (mesh: Mesh): boolean => mesh.lines.length > 0 || (mesh.points.length > 0 && !index.isCloud);
  if (!index.instances.some(({ mesh }) => isLeftOut(mesh))) return scene;
  const children: SceneNode[] = [];
  forEachInstance(scene, DEFAULT_POSE, (mesh, matrix) => {
    children.push(createNode({ mesh: { ...asTriangles(mesh), origin: [0, 0, 0] }, matrix: matrix.slice() }));
  });
  return createScene(createNode({ children }));
});

export function* completeIndexOf(scene: Scene): Steps<SpatialIndex> {
  return yield* spatialIndexOf(yield* completeSceneOf(scene));
}

export function* comparedShapeOf(scene: Scene, scales: Scales, hasInside = false): Steps<ComparedShape> {
  const faces = yield* flatFacesOf(yield* completeSceneOf(scene), scales);
  return new ComparedShape(yield* completeIndexOf(scene), faces, hasInside);
}

/** It serves one comparison, as its corners keep their distances to the other shape. */
export class ComparedShape {
  readonly index: SpatialIndex;
  readonly count: number;
  private readonly faces: ReadonlyMap<number, FlatFace>;
  private readonly hasInside: boolean;
  private readonly hit = new SurfaceHit();
  private readonly vicinity: Vicinity;
  private readonly sided: PatchCorner[] = [];
  private sidedCount = 0;
  private readonly bits: Int32Array;
  private readonly recent = new Array<PatchCorner>(2 ** RECENT_BITS).fill(new PatchCorner(Number.NaN, 0, 0));

  constructor(index: SpatialIndex, faces: ReadonlyMap<number, FlatFace>, hasInside: boolean) {
    this.faces = faces;
    this.index = index;
    this.count = index.count;
    this.hasInside = hasInside;
    this.vicinity = new Vicinity(index);
    this.bits = new Int32Array(index.corners.buffer, index.corners.byteOffset, 2 * index.corners.length);
  }

  /** The primitives come in the order of the index, so that neighbors follow each other and share their corners. */
  patchOf(number: number): Patch {
    const { order, stride } = this.index;
    const patch: PatchCorner[] = [];
    for (let at = order[number] * stride, end = at + stride; at < end; at += 3) {
      const corner = this.cornerAt(at);
      if (!patch.includes(corner)) patch.push(corner);
    }
    return patch;
  }

  /** Speeds up measuring over a patch, wherever it is no farther from this shape than `distance`. */
  focusOn(patch: Patch, distance: number): void {
    const center = centroidOf(patch);
    this.vicinity.moveTo(coordinatesOf(center), radiusOfPatch(patch, center) + distance);
  }

  /** The distance from a corner to this shape, which the corner then keeps. */
  measure(corner: PatchCorner): number {
    if (corner.nearest >= 0) return corner.distance;
    const place = coordinatesOf(corner);
    if (!this.vicinity.findNearest(place, this.hit)) nearestPoint(this.index, place, this.hit);
    corner.nearest = this.hit.entry;
    corner.distance = this.hit.distance;
    return corner.distance;
  }

  distanceTo(entry: number, corner: PatchCorner): number {
    return Math.sqrt(nearestOnEntry(this.index, entry, coordinatesOf(corner), scratch));
  }

  /** Tighter bounds than those from the entry nearest to a patch's `center`, if the patch is over that entry's flat face. */
  tighten(patch: Patch, center: PatchCorner, bounds: readonly number[]): number[] | undefined {
    const face = this.faces.get(center.nearest);
    if (!face) return undefined;
    const tighter = boundsOverFace(patch, face);
    const isWorth = tighter.some((bound, i) => bound + face.doubt < bounds[i]);
    return isWorth && isOverFace(patch, center, face, this.index.corners) ? tighter : undefined;
  }

  /** The point of this shape that is nearest to a measured corner. */
  footOf(corner: PatchCorner): Vec3 {
    nearestOnEntry(this.index, corner.nearest, coordinatesOf(corner), scratch);
    return vectorAt(scratch);
  }

  sideOf(corner: PatchCorner): number {
    if (!this.hasInside) return 1;
    if (corner.side !== 0) return corner.side;
    // Each measured corner has a ball around it that the surface keeps out of. Balls that overlap are on one side.
    const { sided } = this;
    const isMeasured = corner.nearest >= 0;
    for (let i = 0; isMeasured && corner.side === 0 && i < sided.length; i++)
      if (squaredSpan(corner, sided[i]) < 0.99 * (corner.distance + sided[i].distance) ** 2)
        corner.side = sided[i].side;
    corner.side ||= isInsideSolid(this.index, coordinatesOf(corner)) ? -1 : 1;
    if (isMeasured) sided[this.sidedCount++ % SIDED] = corner;
    return corner.side;
  }

  /** How far each corner is in front of an entry's plane. All are zero if it has none. */
  heightsOver(entry: number, patch: Patch): number[] {
    const { corners, isCloud } = this.index;
    if (isCloud) return atCorners(patch, () => 0);
    entryNormal(corners, entry, scratch);
    const at = entry * 9;
    return atCorners(
      patch,
      ({ x, y, z }) =>
        (x - corners[at]) * scratch[0] + (y - corners[at + 1]) * scratch[1] + (z - corners[at + 2]) * scratch[2],
    );
  }

  /**
   * The planes that stand upright on a triangle's edges, or across a line's ends. Each is four numbers of `walls`: an
   * outward normal and an offset. Returns how many there are.
   */
  findWalls(entry: number, walls: Float64Array): number {
    const { corners, isCloud } = this.index;
    if (isCloud) return 0;
    const count = entryNormal(corners, entry, scratch) === 0 ? 2 : 3;
    for (let k = 0; k < count; k++) {
      const from = entry * 9 + k * 3;
      const to = entry * 9 + ((k + 1) % count) * 3;
      // biome-ignore format: one vector to a line
      const bx = corners[from] - corners[to], by = corners[from + 1] - corners[to + 1], bz = corners[from + 2] - corners[to + 2],
        x = count === 2 ? bx : scratch[1] * bz - scratch[2] * by,
        y = count === 2 ? by : scratch[2] * bx - scratch[0] * bz,
        z = count === 2 ? bz : scratch[0] * by - scratch[1] * bx;
      const size = Math.sqrt(x * x + y * y + z * z) || 1;
      walls[k * 4] = x / size;
      walls[k * 4 + 1] = y / size;
      walls[k * 4 + 2] = z / size;
      walls[k * 4 + 3] = (x * corners[from] + y * corners[from + 1] + z * corners[from + 2]) / size;
    }
    return count;
  }

  private cornerAt(at: number): PatchCorner {
    const { corners } = this.index;
    let hash = 0;
    for (let i = 2 * at; i < 2 * at + 6; i++) hash = mixBits(hash, this.bits[i]);
    const slot = hash >>> (32 - RECENT_BITS);
    const known = this.recent[slot];
    if (known.x === corners[at] && known.y === corners[at + 1] && known.z === corners[at + 2]) return known;
    this.recent[slot] = new PatchCorner(corners[at], corners[at + 1], corners[at + 2]);
    return this.recent[slot];
  }
}
