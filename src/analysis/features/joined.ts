// The triangles of the spatial index, joined along their edges. As in `geometry/corners.ts`, a corner also names the
// edge from there to the triangle's next corner.
import { cachedSteps, finish, inRuns, type Steps } from '../../base/steps.ts';
import { nextCorner, previousCorner, triangleOfCorner } from '../../geometry/corners.ts';
import { Growable } from '../../geometry/growable.ts';
import { type Mesh, NO_VALUE } from '../../geometry/mesh.ts';
import { OrientedUnionFind } from '../../geometry/union-find.ts';
import { samePositionSteps } from '../../geometry/weld.ts';
import { centerOf } from '../../math/bounds.ts';
import { largestScale } from '../../math/matrix.ts';
import { meanOfPoints, type Vec3, vectorAt } from '../../math/vector.ts';
import type { Scene } from '../../scene/scene.ts';
import { type Entries, entryNormal, instanceOfEntry } from '../spatial/entries.ts';
import { type SpatialIndex, spatialIndexOf } from '../spatial/spatial-index.ts';
import { matchEdges } from '../topology/match.ts';
import { firstNearby } from '../topology/weld-near.ts';
import { faceOutward } from './outward.ts';
import { precisionOf } from './precision.ts';

export interface JoinedSurface {
  readonly index: SpatialIndex;
  /** For each corner. Corners in one place have one vertex. */
  readonly vertices: Uint32Array;
  /** For each edge, the same edge of the triangle on its other side, or NO_VALUE. */
  readonly twins: Uint32Array;
  /** For each triangle: its unit normal, which points out of the solid however the triangle is wound. */
  readonly normals: Float64Array;
  readonly areas: Float64Array;
  /** For each triangle, which of the connected surfaces it is in. */
  readonly bodies: Uint32Array;
}

const sameVerticesOf = cachedSteps(({ positions }: Mesh) => samePositionSteps(positions));

function* verticesOfCorners({ count, instances }: SpatialIndex) {
  const vertices = new Uint32Array(count * 3);
  let vertexCount = 0;
  for (const { mesh, start, end, isMirrored } of instances) {
    if (start === end) continue;
    const same = yield* sameVerticesOf(mesh);
    const order = isMirrored ? [0, 2, 1] : [0, 1, 2];
    yield* inRuns(end - start, (first, last) => {
      for (let at = first * 3; at < last * 3; at += 3)
        for (let k = 0; k < 3; k++) vertices[start * 3 + at + k] = vertexCount + same[mesh.triangles[at + order[k]]];
    });
    vertexCount += same.length;
  }
  return { vertices, vertexCount };
}

function* pairEdges(index: SpatialIndex, vertices: Uint32Array, vertexCount: number) {
  const [from, to, twins] = [0, 1, 2].map(() => new Uint32Array(vertices.length).fill(NO_VALUE));
  yield* inRuns(index.count, (start, end) => {
    for (let at = start * 3; at < end * 3; at += 3) {
      // The neighbors of a triangle with two corners in one place meet without it.
      if (vertices[at] === vertices[at + 1] || vertices[at + 1] === vertices[at + 2]) continue;
      if (vertices[at] === vertices[at + 2]) continue;
      for (let edge = at; edge < at + 3; edge++) from[edge] = to[previousCorner(edge)] = vertices[edge];
    }
  });
  const pieces = new OrientedUnionFind(index.count);
  const { open } = yield* matchEdges({
    from,
    to,
    vertexCount,
    owners: [(edge) => instanceOfEntry(index, triangleOfCorner(edge)).start],
    cornerOf: (edge, corner) => vectorAt(index.corners, edge - (edge % 3) + ((edge + corner) % 3)),
    join(a, b, turn) {
      twins[a] = b;
      twins[b] = a;
      pieces.join(triangleOfCorner(a), triangleOfCorner(b), turn);
    },
  });
  return { twins, open, grouping: yield* pieces.grouped() };
}

/** Only the ends of open edges are welded, so closed bodies that touch stay apart. Returns whether any were. */
function weldOpenEdges(index: SpatialIndex, vertices: Uint32Array, vertexCount: number, open: Uint32Array): boolean {
  const ends = new Map<number, number>();
  for (const edge of open) ends.set(vertices[edge], edge).set(vertices[nextCorner(edge)], nextCorner(edge));
  const points = new Growable(Float64Array);
  for (const corner of ends.values()) points.append(index.corners.subarray(corner * 3), 3);
  const first = firstNearby(points.view(), 8 * index.rounding, centerOf(index.bounds));
  if (first.every((other, end) => other === end)) return false;
  const welded = new Uint32Array(vertexCount).map((_, vertex) => vertex);
  const loose = [...ends.keys()];
  for (const [end, vertex] of loose.entries()) welded[vertex] = loose[first[end]];
  for (let corner = 0; corner < vertices.length; corner++) vertices[corner] = welded[vertices[corner]];
  return true;
}

/** Of a scene with triangles. Built when it is first asked for, and kept as long as the scene is. */
export const joinedSurfaceOf = cachedSteps(function* (scene: Scene): Steps<JoinedSurface> {
  const index = yield* spatialIndexOf(scene);
  const { vertices, vertexCount } = yield* verticesOfCorners(index);
  let paired = yield* pairEdges(index, vertices, vertexCount);
  if (weldOpenEdges(index, vertices, vertexCount, paired.open)) paired = yield* pairEdges(index, vertices, vertexCount);

  const normals = new Float64Array(index.count * 3);
  const areas = new Float64Array(index.count);
  yield* inRuns(index.count, (start, end) => {
    for (let i = start; i < end; i++) areas[i] = entryNormal(index.corners, i, normals, i * 3);
  });
  yield* faceOutward(index, paired.grouping, paired.open, normals, areas);
  return { index, vertices, twins: paired.twins, normals, areas, bodies: paired.grouping.groupOf };
});

/** How far rounding may have moved the corners of a triangle and its neighbors. */
export function precisionAt(index: Entries, triangle: number): number {
  const { mesh, matrix } = instanceOfEntry(index, triangle);
  return precisionOf(mesh) * largestScale(matrix);
}

export const cornerAt = ({ index }: JoinedSurface, corner: number): Vec3 => vectorAt(index.corners, corner);

export function edgeLength({ index: { corners } }: JoinedSurface, edge: number): number {
  const a = edge * 3;
  const b = nextCorner(edge) * 3;
  return Math.sqrt(
    (corners[a] - corners[b]) ** 2 + (corners[a + 1] - corners[b + 1]) ** 2 + (corners[a + 2] - corners[b + 2]) ** 2,
  );
}

/** How far a triangle reaches from one of its edges. */
export const heightOver = (surface: JoinedSurface, edge: number): number =>
  (2 * surface.areas[triangleOfCorner(edge)]) / edgeLength(surface, edge);

/** Rounding may have tilted a triangle by as much as its precision over this. */
export const thinnestOf = (surface: JoinedSurface, triangle: number): number =>
  (2 * surface.areas[triangle]) /
  Math.max(
    edgeLength(surface, triangle * 3),
    edgeLength(surface, triangle * 3 + 1),
    edgeLength(surface, triangle * 3 + 2),
  );

export const cosineOf = ({ normals }: JoinedSurface, a: number, b: number): number =>
  normals[a * 3] * normals[b * 3] + normals[a * 3 + 1] * normals[b * 3 + 1] + normals[a * 3 + 2] * normals[b * 3 + 2];

/** The angle by which the surface turns across an edge that has a twin, in radians: positive in a hollow. */
export function bendAt(surface: JoinedSurface, edge: number): number {
  const { index, twins, normals } = surface;
  const triangle = triangleOfCorner(edge);
  const apex = previousCorner(twins[edge]);
  let rise = 0;
  for (let k = 0; k < 3; k++)
    rise += normals[triangle * 3 + k] * (index.corners[apex * 3 + k] - index.corners[edge * 3 + k]);
  const angle = Math.acos(Math.max(-1, Math.min(1, cosineOf(surface, triangle, triangleOfCorner(apex)))));
  return rise < 0 ? -angle : angle;
}

/** So many triangles of a feature take a few milliseconds. */
const TRIANGLES_IN_A_STEP = 2048;

/** It also visits those that are added meanwhile. */
export function* forEachTriangle(triangles: ReadonlySet<number>, visit: (triangle: number) => void): Steps {
  const rest = triangles.values();
  function visitSome(): boolean {
    for (let i = 0; i < TRIANGLES_IN_A_STEP; i++) {
      const next = rest.next();
      if (next.done) return false;
      visit(next.value);
    }
    return true;
  }
  while (visitSome()) yield;
}

/** The triangles that can be reached from one without leaving those that `accepts`. It may be asked twice about one. */
export function* spreadInSteps(
  { twins }: JoinedSurface,
  seed: number,
  accepts: (triangle: number) => boolean,
): Steps<Set<number>> {
  const reached = new Set([seed]);
  yield* forEachTriangle(reached, (triangle) => {
    for (let edge = triangle * 3; edge < triangle * 3 + 3; edge++) {
      const other = triangleOfCorner(twins[edge]);
      if (twins[edge] !== NO_VALUE && !reached.has(other) && accepts(other)) reached.add(other);
    }
  });
  return reached;
}

/** The same at once, for a few. */
export const spreadFrom = (surface: JoinedSurface, seed: number, accepts: (triangle: number) => boolean): Set<number> =>
  finish(spreadInSteps(surface, seed, accepts));

/** The edges around some triangles. */
export function* borderOf({ twins }: JoinedSurface, triangles: ReadonlySet<number>): Steps<number[]> {
  const border: number[] = [];
  yield* forEachTriangle(triangles, (triangle) => {
    for (let edge = triangle * 3; edge < triangle * 3 + 3; edge++)
      if (twins[edge] === NO_VALUE || !triangles.has(triangleOfCorner(twins[edge]))) border.push(edge);
  });
  return border;
}

/** Six numbers for each edge. */
export function segmentsOf({ index: { corners } }: JoinedSurface, edges: readonly number[]): Float64Array {
  const ends = new Float64Array(6 * edges.length);
  for (let i = 0; i < edges.length; i++) {
    for (let k = 0; k < 3; k++) {
      ends[6 * i + k] = corners[edges[i] * 3 + k];
      ends[6 * i + 3 + k] = corners[nextCorner(edges[i]) * 3 + k];
    }
  }
  return ends;
}

/** The middle of the largest of some triangles, which is well within them. */
export function pointWithin(surface: JoinedSurface, triangles: Iterable<number>): Vec3 {
  let largest = -1;
  for (const triangle of triangles)
    if (largest < 0 || surface.areas[triangle] > surface.areas[largest]) largest = triangle;
  return meanOfPoints([0, 1, 2].map((k) => cornerAt(surface, largest * 3 + k)));
}
