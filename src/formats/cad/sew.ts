// Sews loose faces into solids. The kernel meshes each face alone, so two faces divide the curve between them differently.
import { getOrCreate } from '../../base/cached.ts';
import { type Bounds, boundsOfPoints, sizeOf } from '../../math/bounds.ts';
import { add, cross, dot, length, normalize, scale, subtract, type Vec3, vectorAt } from '../../math/vector.ts';
import type { KernelMesh } from './kernel.ts';

/** As shares of the body's diagonal: how near two points are if they are one, and how far a facet strays from a curve. */
const [SAME_POINT, WIDEST_GAP] = [2e-5, 1e-3];
/** A chord also strays by at most this share of its own length, given the angles that the kernel meshes with. */
const GAP_OF_CHORD = 0.05;

interface Point {
  readonly id: number;
  readonly at: Vec3;
}
interface Corner {
  readonly point: Point;
  readonly normal: Vec3;
}
interface Triangle {
  readonly face: number;
  readonly corners: readonly Corner[];
}
/** From a triangle's corner `k` to its next. */
interface Side {
  readonly triangle: Triangle;
  readonly k: number;
}

const endsOf = ({ triangle: { corners }, k }: Side): Point[] => [corners[k].point, corners[(k + 1) % 3].point];

/** For each edge, the sides that lie on it. */
function edgesOf(triangles: readonly Triangle[]): Side[][] {
  const edges = new Map<string, Side[]>();
  for (const side of triangles.flatMap((triangle) => [0, 1, 2].map((k) => ({ triangle, k })))) {
    const [{ id: a }, { id: b }] = endsOf(side);
    getOrCreate(edges, a < b ? `${a} ${b}` : `${b} ${a}`, () => []).push(side);
  }
  return [...edges.values()];
}

/** Points in cubes, to find those in a box. */
class PointGrid {
  private readonly cubes = new Map<string, Point[]>();
  private readonly side: number;

  constructor(side: number) {
    this.side = side;
  }

  add(point: Point): Point {
    getOrCreate(this.cubes, String(this.cubeOf(point.at, 0)), () => []).push(point);
    return point;
  }

  /** All points that are within `reach` of `at`, and some more. */
  near(at: Vec3, reach: number): Point[] {
    const [low, high] = [this.cubeOf(at, -reach), this.cubeOf(at, reach)];
    const found: Point[][] = [];
    for (let x = low[0]; x <= high[0]; x++)
      for (let y = low[1]; y <= high[1]; y++)
        for (let z = low[2]; z <= high[2]; z++) found.push(this.cubes.get(`${x},${y},${z}`) ?? []);
    return found.flat();
  }

  private cubeOf(at: Vec3, shift: number): number[] {
    return at.map((value) => Math.floor((value + shift) / this.side));
  }
}

function weldedTriangles({ attributes, index, brep_faces }: KernelMesh, reach: number): Triangle[] {
  const grid = new PointGrid(16 * reach);
  const corners = Array.from({ length: attributes.position.array.length / 3 }, (_, id) => {
    const at = vectorAt(attributes.position.array, id);
    const twin = grid.near(at, reach).find((point) => length(subtract(point.at, at)) <= reach);
    return { point: twin ?? grid.add({ id, at }), normal: vectorAt(attributes.normal?.array ?? [], id) };
  });
  return brep_faces
    .flatMap(({ first, last }, face) =>
      Array.from({ length: last - first + 1 }, (_, i) => ({
        face,
        corners: vectorAt(index.array, first + i).map((vertex) => corners[vertex]),
      })),
    )
    .filter((triangle) => new Set(triangle.corners.map(({ point }) => point)).size === 3);
}

/** Where a point of one face's rim lies along a side of another's. */
interface Stitch {
  readonly point: Point;
  readonly side: Side;
  readonly along: number;
  readonly gap: number;
}

/** For each point of an open rim, the nearest open side of a face that does not have that point. */
function findStitches(triangles: readonly Triangle[], diagonal: number): Stitch[] {
  const open = edgesOf(triangles).flatMap((sides) => (sides.length === 1 ? sides : []));
  const facesAt = new Map<Point, number[]>();
  for (const side of open) for (const end of endsOf(side)) getOrCreate(facesAt, end, () => []).push(side.triangle.face);
  const step = 8 * WIDEST_GAP * diagonal;
  const grid = new PointGrid(2 * step);
  for (const point of facesAt.keys()) grid.add(point);
  const nearest = new Map<Point, Stitch>();
  for (const side of open) {
    const [from, to] = endsOf(side).map(({ at }) => at);
    const chord = subtract(to, from);
    const reach = Math.min(GAP_OF_CHORD * length(chord) + SAME_POINT * diagonal, WIDEST_GAP * diagonal);
    const count = Math.ceil(length(chord) / step);
    const stops = Array.from({ length: count }, (_, i) => add(from, scale(chord, (i + 0.5) / count)));
    for (const point of new Set(stops.flatMap((stop) => grid.near(stop, step / 2 + reach)))) {
      const offset = subtract(point.at, from);
      const along = dot(offset, chord) / dot(chord, chord);
      const gap = length(subtract(offset, scale(chord, along)));
      const isNearest = along > 0 && along < 1 && gap < (nearest.get(point)?.gap ?? Infinity) && gap < reach;
      if (isNearest && !facesAt.get(point)?.includes(side.triangle.face))
        nearest.set(point, { point, side, along, gap });
    }
  }
  return [...nearest.values()];
}

/** Splits a triangle at the stitches on its sides, which are in their order along each. */
function split({ face, corners }: Triangle, stitches: readonly Stitch[]): Triangle[] {
  if (stitches.length === 0) return [{ face, corners }];
  const outline = corners.flatMap((from, k) => [
    from,
    ...stitches
      .filter(({ side }) => side.k === k)
      .map(({ point, along }) => ({
        point,
        normal: normalize(add(scale(from.normal, 1 - along), scale(corners[(k + 1) % 3].normal, along))),
      })),
  ]);
  // A fan from a corner would have flat triangles on that corner's own sides, so it is from the middle.
  const sum = (vectors: Vec3[]): Vec3 => vectors.reduce(add);
  const middle = {
    point: { id: -1 - stitches[0].point.id, at: scale(sum(corners.map(({ point }) => point.at)), 1 / 3) },
    normal: normalize(sum(corners.map(({ normal }) => normal))),
  };
  return outline.map((corner, i) => ({ face, corners: [corner, outline[(i + 1) % outline.length], middle] }));
}

/** Each shell's triangles, with -1 for those to turn over so that all agree. Undefined if any shell is open or one-sided. */
function closedShells(triangles: readonly Triangle[]): Map<Triangle, number>[] | undefined {
  const neighbors = new Map(triangles.map((triangle): [Triangle, [Triangle, number][]] => [triangle, []]));
  for (const sides of edgesOf(triangles)) {
    if (sides.length !== 2) return undefined;
    const sign = endsOf(sides[0])[0] === endsOf(sides[1])[0] ? -1 : 1;
    for (const i of [0, 1]) neighbors.get(sides[i].triangle)?.push([sides[1 - i].triangle, sign]);
  }
  const shells: Map<Triangle, number>[] = [];
  for (const first of neighbors.keys()) {
    const signs = new Map([[first, 1]]);
    for (const [triangle, own] of signs) {
      for (const [other, sign] of neighbors.get(triangle) ?? [])
        if (getOrCreate(signs, other, () => own * sign) !== own * sign) return undefined;
      neighbors.delete(triangle);
    }
    shells.push(signs);
  }
  return shells;
}

function facingOut(shell: ReadonlyMap<Triangle, number>): Triangle[] {
  let volume = 0;
  for (const [{ corners }, sign] of shell) {
    const [a, b, c] = corners.map(({ point }) => point.at);
    volume += sign * dot(a, cross(subtract(b, a), subtract(c, a)));
  }
  const backs = new Map<Corner, Corner>();
  const back = (corner: Corner): Corner =>
    getOrCreate(backs, corner, () => ({ ...corner, normal: scale(corner.normal, -1) }));
  const turned = ({ face, corners }: Triangle): Triangle => ({ face, corners: corners.map(back).reverse() });
  return Array.from(shell, ([triangle, sign]) => (sign * volume < 0 ? turned(triangle) : triangle));
}

const boundsOfShell = (shell: readonly Triangle[]): Bounds =>
  boundsOfPoints(Float64Array.from(shell.flatMap(({ corners }) => corners.flatMap(({ point }) => point.at))));

const encloses = (outer: Bounds, inner: Bounds): boolean =>
  [0, 1, 2].every((k) => outer.min[k] < inner.min[k] && inner.max[k] < outer.max[k]);

function withTriangles(body: KernelMesh, triangles: readonly Triangle[]): KernelMesh {
  const byFace = body.brep_faces.map((): Triangle[] => []);
  for (const triangle of triangles) byFace[triangle.face].push(triangle);
  const vertices = new Map<Corner, number>();
  const indices: number[] = [];
  const brep_faces = body.brep_faces.map(({ color }, face) => {
    const first = indices.length / 3;
    for (const { corners } of byFace[face])
      indices.push(...corners.map((corner) => getOrCreate(vertices, corner, () => vertices.size)));
    return { first, last: indices.length / 3 - 1, color };
  });
  const list = (pick: (corner: Corner) => Vec3): { array: number[] } => ({ array: [...vertices.keys()].flatMap(pick) });
  const attributes = { position: list(({ point }) => point.at), normal: list(({ normal }) => normal) };
  return { ...body, brep_faces, attributes, index: { array: indices } };
}

/** The body as solids, if all its faces close up. Otherwise it stays as it is. */
export function sewn(body: KernelMesh): KernelMesh {
  const bounds = boundsOfPoints(Float64Array.from(body.attributes.position.array));
  const diagonal = length(sizeOf(bounds));
  // Far from the origin, rounding is coarser than the gaps.
  if (!(length(bounds.min) < 1e9 * diagonal && diagonal < Infinity) || !body.attributes.normal) return body;
  const loose = weldedTriangles(body, SAME_POINT * diagonal);
  const stitches = new Map<Triangle, Stitch[]>();
  for (const stitch of findStitches(loose, diagonal).sort((a, b) => a.along - b.along))
    getOrCreate(stitches, stitch.side.triangle, () => []).push(stitch);
  const shells = closedShells(loose.flatMap((each) => split(each, stitches.get(each) ?? [])))?.map(facingOut);
  if (!shells) return body;
  // Loose faces do not say whether a shell inside another is a cavity or a part.
  const boxes = shells.map(boundsOfShell);
  if (boxes.some((outer) => boxes.some((inner) => encloses(outer, inner)))) return body;
  return withTriangles(body, shells.flat());
}
