// A slot or another hole can cut a bore's wall into pieces. This puts them together again.

import type { Steps } from '../../base/steps.ts';
import { nextCorner, triangleOfCorner } from '../../geometry/corners.ts';
import { NO_VALUE } from '../../geometry/mesh.ts';
import { OrientedUnionFind } from '../../geometry/union-find.ts';
import { BOX } from '../../math/boxes.ts';
import { toRadians } from '../../math/scalar.ts';
import { add, cross, dot, length, scale, subtract } from '../../math/vector.ts';
import { BoxTree } from '../spatial/box-tree.ts';
import { distanceFromAxis, fitCylinder, heightAlong } from './cylinder.ts';
import { bendAt, borderOf, cornerAt, edgeLength, type JoinedSurface } from './joined.ts';
import { heightRange, type Wall } from './walls.ts';

/** A short piece of an arc tells its circle less well than its corners do, by about this factor. */
const ARC_DOUBT = 8;
const FLOOR_BEND = toRadians(20);

/** A wall, with what lies at its ends. */
function describePiece(surface: JoinedSurface, wall: Wall, wallOf: ReadonlyMap<number, Wall>) {
  const [low, high] = heightRange(surface, wall);
  const floors = [0, 0];
  const neighbors = new Set<Wall | undefined>();
  for (const edge of wall.border) {
    if (surface.twins[edge] === NO_VALUE) continue;
    neighbors.add(wallOf.get(triangleOfCorner(surface.twins[edge])));
    const [from, to] = [cornerAt(surface, edge), cornerAt(surface, nextCorner(edge))];
    const size = edgeLength(surface, edge);
    const isAround = Math.abs(dot(subtract(to, from), wall.axis)) < size / 2;
    if (isAround && bendAt(surface, edge) > FLOOR_BEND) floors[+(2 * heightAlong(wall, from) > low + high)] += size;
  }
  const ends = [low, high].map((height) => add(wall.center, scale(wall.axis, height)));
  const [triangle] = wall.triangles;
  return { wall, ends, hasFloor: floors.map((size) => size > wall.radius), neighbors, body: surface.bodies[triangle] };
}

type Piece = ReturnType<typeof describePiece>;

function areOneBore(a: Piece, b: Piece): boolean {
  const { radius, axis } = a.wall;
  const doubt = ARC_DOUBT * Math.max(a.wall.tolerance, b.wall.tolerance);
  if (Math.abs(radius - b.wall.radius) > doubt || length(cross(axis, b.wall.axis)) > 0.02) return false;
  if (b.ends.some((end) => distanceFromAxis(a.wall, end) > doubt)) return false;
  const [low, high] = a.ends.map((end) => heightAlong(a.wall, end));
  const others = b.ends.map((end) => heightAlong(a.wall, end));
  const [above, below] = [Math.min(...others) - high, low - Math.max(...others)];
  const gap = Math.max(above, below);
  if (gap < -doubt) return true;
  // End to end, they are one hole only in one body, and only if one can see from the one into the other.
  const isAbove = above > below;
  if (a.body !== b.body || a.hasFloor[+isAbove] || b.hasFloor[+(isAbove === others[0] > others[1])]) return false;
  const crosses = (other?: Wall): boolean =>
    other !== undefined && b.neighbors.has(other) && Math.abs(dot(other.axis, axis)) < 0.98;
  return gap <= 2 * radius || [...a.neighbors].some(crosses);
}

function* asOneWall(surface: JoinedSurface, group: readonly Wall[]): Steps<Wall> {
  const largest = group.reduce((a, b) => (b.corners.length > a.corners.length ? b : a));
  const corners = group.flatMap((wall) => wall.corners);
  const triangles = new Set(group.flatMap((wall) => [...wall.triangles]));
  return {
    ...largest,
    ...fitCylinder(largest, corners),
    corners,
    triangles,
    border: yield* borderOf(surface, triangles),
  };
}

/** Walls that are pieces of one bore become one wall. */
export function* joinPieces(surface: JoinedSurface, walls: readonly Wall[]): Steps<Wall[]> {
  if (walls.length === 0) return [];
  const wallOf = new Map<number, Wall>();
  for (const wall of walls) for (const triangle of wall.triangles) wallOf.set(triangle, wall);
  const pieces: Piece[] = [];
  const boxes = new Float64Array(walls.length * BOX);
  for (const [i, wall] of walls.entries()) {
    const piece = describePiece(surface, wall, wallOf);
    const reach = [...piece.neighbors].reduce((most, other) => Math.max(most, other?.radius ?? 0), wall.radius);
    const [from, to] = piece.ends.map((end, k) => add(end, scale(wall.axis, k === 0 ? -reach : reach)));
    const margin = ARC_DOUBT * wall.tolerance;
    for (let k = 0; k < 3; k++) {
      boxes[i * BOX + k] = Math.min(from[k], to[k]) - margin;
      boxes[i * BOX + 3 + k] = Math.max(from[k], to[k]) + margin;
    }
    pieces.push(piece);
    yield;
  }

  const tree = new BoxTree(boxes);
  const joined = new OrientedUnionFind(walls.length);
  for (const [i, piece] of pieces.entries()) {
    tree.search(boxes.subarray(i * BOX, (i + 1) * BOX), (other) => {
      if (other !== i && areOneBore(piece, pieces[other])) joined.join(i, other, 0);
    });
    yield;
  }
  const { count, groupOf } = yield* joined.grouped();
  const groups = Array.from({ length: count }, (): Wall[] => []);
  for (const [i, wall] of walls.entries()) groups[groupOf[i]].push(wall);
  const bores: Wall[] = [];
  for (const group of groups) bores.push(group.length === 1 ? group[0] : yield* asOneWall(surface, group));
  return bores;
}
