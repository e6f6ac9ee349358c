import { boundsOfPoints, centerOf, sizeOf } from '../../math/bounds.ts';
import { length, type Vec3 } from '../../math/vector.ts';
import { cached, remembered } from '../cached.ts';
import { edgeEnds, triangleOfCorner } from '../corners.ts';
import { type Mesh, NO_VALUE } from '../mesh.ts';
import { firstAtSamePosition } from '../weld.ts';
import { type Mismatches, matchEdges } from './match.ts';
import { type Grouping, Pieces } from './pieces.ts';

/** Lengths below this share of a model's diagonal count as nothing. */
export const TOLERANCE = 1e-7;

// The sums that are kept for each shell, all doubled or, for the volume, times six.
/** Of the cone from the mesh's center to the shell. */
export const VOLUME = 0;
/** Three numbers: the faces' areas times their normals, which tell how the volume changes with the cone's tip. */
export const VECTOR_AREA = 1;
/** Two numbers: of the faces that are wound as the shell's first one, and of the others. */
export const AREAS = 4;
export const SUMS_PER_SHELL = 6;

/** How one mesh hangs together where its positions are exactly equal. Edges are named by their corners. */
export interface Survey extends Mismatches {
  /** The triangles, grouped by the edges that they share. */
  readonly shells: Grouping;
  readonly sums: Float64Array;
  readonly center: Vec3;
  /** The largest coordinate, which tells how coarsely positions were rounded. */
  readonly reach: number;
  readonly degenerateCount: number;
}

/** A triangle with two corners in one place has no inside, and its neighbors meet without it. */
function leaveOutCollapsed(from: Uint32Array, to: Uint32Array): void {
  for (let corner = 0; corner < from.length; corner += 3) {
    if (from[corner] !== to[corner] && from[corner + 1] !== to[corner + 1] && from[corner + 2] !== to[corner + 2])
      continue;
    from.fill(NO_VALUE, corner, corner + 3);
    to.fill(NO_VALUE, corner, corner + 3);
  }
}

/** Parts of one name are one object. */
function objectsOfTriangles({ parts, triangles }: Mesh): Uint32Array {
  const objects = new Uint32Array(triangles.length / 3);
  const numbers = new Map<string, number>();
  for (const { name, triangles: range } of parts) {
    const object = remembered(numbers, name, () => numbers.size);
    objects.fill(object, range.start, range.end);
  }
  return objects;
}

/** Adds a triangle to its shell's sums. Returns false, and adds no area, if it is thinner than `tolerance`. */
function addTriangle(
  mesh: Mesh,
  triangle: number,
  center: Vec3,
  tolerance: number,
  shells: Grouping,
  sums: Float64Array,
): boolean {
  const { positions, triangles } = mesh;
  const a = triangles[triangle * 3] * 3;
  const b = triangles[triangle * 3 + 1] * 3;
  const c = triangles[triangle * 3 + 2] * 3;
  const ux = positions[b] - positions[a];
  const uy = positions[b + 1] - positions[a + 1];
  const uz = positions[b + 2] - positions[a + 2];
  const vx = positions[c] - positions[a];
  const vy = positions[c + 1] - positions[a + 1];
  const vz = positions[c + 2] - positions[a + 2];
  const x = uy * vz - uz * vy;
  const y = uz * vx - ux * vz;
  const z = ux * vy - uy * vx;
  const at = shells.groupOf[triangle] * SUMS_PER_SHELL;
  sums[at + VOLUME] +=
    (positions[a] - center[0]) * x + (positions[a + 1] - center[1]) * y + (positions[a + 2] - center[2]) * z;
  sums[at + VECTOR_AREA] += x;
  sums[at + VECTOR_AREA + 1] += y;
  sums[at + VECTOR_AREA + 2] += z;
  const doubleArea = Math.sqrt(x * x + y * y + z * z);
  const third = (ux - vx) ** 2 + (uy - vy) ** 2 + (uz - vz) ** 2;
  const longest = Math.sqrt(Math.max(ux * ux + uy * uy + uz * uz, vx * vx + vy * vy + vz * vz, third));
  if (doubleArea <= tolerance * longest) return false;
  sums[at + AREAS + shells.turns[triangle]] += doubleArea;
  return true;
}

export const surveyOf = cached((mesh: Mesh): Survey => {
  const triangleCount = mesh.triangles.length / 3;
  const [from, to] = edgeEnds(mesh.triangles, firstAtSamePosition(mesh.positions));
  leaveOutCollapsed(from, to);
  const pieces = new Pieces(triangleCount);
  const objects = objectsOfTriangles(mesh);
  const mismatches = matchEdges({
    from,
    to,
    vertexCount: mesh.positions.length / 3,
    ownerOf: (edge) => objects[triangleOfCorner(edge)],
    join: (a, b, turn) => pieces.join(triangleOfCorner(a), triangleOfCorner(b), turn),
  });
  const shells = pieces.finish();

  const bounds = boundsOfPoints(mesh.positions);
  const center = centerOf(bounds);
  const tolerance = TOLERANCE * length(sizeOf(bounds));
  const sums = new Float64Array(shells.count * SUMS_PER_SHELL);
  let degenerateCount = 0;
  for (let triangle = 0; triangle < triangleCount; triangle++) {
    if (!addTriangle(mesh, triangle, center, tolerance, shells, sums)) degenerateCount++;
  }
  const reach = Math.max(...[...bounds.min, ...bounds.max].map(Math.abs));
  return { ...mismatches, shells, sums, center, reach, degenerateCount };
});
