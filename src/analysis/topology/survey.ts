import { getOrCreate } from '../../base/cached.ts';
import { cachedSteps, inRuns, type Steps } from '../../base/steps.ts';
import { boundsInSteps } from '../../geometry/bounds-in-steps.ts';
import { edgeEnds, nextCorner, triangleOfCorner } from '../../geometry/corners.ts';
import { triangleCross } from '../../geometry/face-normals.ts';
import { type Mesh, NO_VALUE } from '../../geometry/mesh.ts';
import { type Grouping, OrientedUnionFind } from '../../geometry/union-find.ts';
import { samePositionSteps } from '../../geometry/weld.ts';
import { centerOf, diagonalOf } from '../../math/bounds.ts';
import { type Vec3, vectorAt } from '../../math/vector.ts';
import { type Mismatches, matchEdges } from './match.ts';

/** Lengths below this share of a model's diagonal count as nothing. */
export const TOLERANCE = 1e-7;

/** The widest gap between neighboring float32 numbers, as a share of their size. */
export const FLOAT32_STEP = 2 ** -23;

// A shell is a set of triangles joined by edges. These are the offsets of its sums: areas doubled, volume times six.
/** The signed volume of the tetrahedra from the mesh's center to the shell's faces. */
export const VOLUME = 0;
/** Three numbers: the sum of area times normal. It tells how the volume changes if another point is the apex. */
export const VECTOR_AREA = 1;
/** Two numbers: the area of the faces that are wound like the shell's first one, and that of the others. */
export const AREAS = 4;
export const SUMS_PER_SHELL = 6;

/**
 * How one mesh's triangles connect at exactly equal positions. An edge is named by its first corner. Edges that do
 * not pair count as open, since the face that is missing may be in another mesh.
 */
export interface MeshTopology extends Mismatches {
  /** The triangles, grouped by the edges that they share. */
  readonly shells: Grouping;
  readonly sums: Float64Array;
  readonly center: Vec3;
  /** It tells how coarsely the positions were rounded. */
  readonly largestCoordinate: number;
  readonly degenerateCount: number;
  readonly area: number;
}

/** A triangle with two corners in one place has no inside, and its neighbors meet without it. */
function leaveOutCollapsed(from: Uint32Array, to: Uint32Array, start: number, end: number): void {
  for (let corner = start * 3; corner < end * 3; corner += 3) {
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
    const object = getOrCreate(numbers, name, () => numbers.size);
    if (object > 0) objects.fill(object, range.start, range.end);
  }
  return objects;
}

/** One number for the two vertices of an edge as the file gives them, before welding. */
function ownIndicesOf({ positions, triangles }: Mesh, edge: number): number {
  const [a, b] = [triangles[edge], triangles[nextCorner(edge)]];
  return Math.min(a, b) * (positions.length / 3) + Math.max(a, b);
}

function longestSide({ positions, triangles }: Mesh, triangle: number): number {
  let longest = 0;
  for (let corner = triangle * 3; corner < triangle * 3 + 3; corner++) {
    const from = triangles[corner] * 3;
    const to = triangles[nextCorner(corner)] * 3;
    let squared = 0;
    for (let axis = 0; axis < 3; axis++) squared += (positions[to + axis] - positions[from + axis]) ** 2;
    if (squared > longest) longest = squared;
  }
  return Math.sqrt(longest);
}

/** Triangles that are thinner than the tolerance are counted, and add no area. */
function* sumShells(mesh: Mesh, { count, groupOf, flips }: Grouping, center: Vec3, diagonal: number) {
  const tolerance = TOLERANCE * diagonal;
  const { positions, triangles } = mesh;
  const sums = new Float64Array(count * SUMS_PER_SHELL);
  const cross = new Float64Array(3);
  let degenerateCount = 0;
  // In an array, as a captured number would be boxed at every change.
  const total = new Float64Array(1);

  function add(triangle: number): void {
    triangleCross(mesh, triangle, cross);
    const at = groupOf[triangle] * SUMS_PER_SHELL;
    const corner = triangles[triangle * 3] * 3;
    for (let axis = 0; axis < 3; axis++) {
      sums[at + VOLUME] += (positions[corner + axis] - center[axis]) * cross[axis];
      sums[at + VECTOR_AREA + axis] += cross[axis];
    }
    const doubleArea = Math.sqrt(cross[0] * cross[0] + cross[1] * cross[1] + cross[2] * cross[2]);
    total[0] += doubleArea;
    // No side is longer than the diagonal, which spares most triangles the measuring.
    if (doubleArea <= tolerance * diagonal && doubleArea <= tolerance * longestSide(mesh, triangle)) degenerateCount++;
    else sums[at + AREAS + flips[triangle]] += doubleArea;
  }

  yield* inRuns(groupOf.length, (start, end) => {
    for (let triangle = start; triangle < end; triangle++) add(triangle);
  });
  return { sums, degenerateCount, area: total[0] / 2 };
}

export const surveyOf = cachedSteps(function* (mesh: Mesh): Steps<MeshTopology> {
  const triangleCount = mesh.triangles.length / 3;
  const [from, to] = yield* edgeEnds(mesh.triangles, yield* samePositionSteps(mesh.positions));
  yield* inRuns(triangleCount, (start, end) => leaveOutCollapsed(from, to, start, end));
  const pieces = new OrientedUnionFind(triangleCount);
  const objects = objectsOfTriangles(mesh);
  const { triangles, positions } = mesh;
  const { unpaired, ...mismatches } = yield* matchEdges({
    from,
    to,
    vertexCount: mesh.positions.length / 3,
    isPartial: true,
    owners: [(edge) => ownIndicesOf(mesh, edge), (edge) => objects[triangleOfCorner(edge)]],
    cornerOf: (edge, corner) => vectorAt(positions, triangles[edge - (edge % 3) + ((edge + corner) % 3)]),
    join: (a, b, flip) => pieces.join(triangleOfCorner(a), triangleOfCorner(b), flip),
  });
  const open =
    unpaired.length > 0 ? Uint32Array.from([...mismatches.open, ...unpaired.flat()]).sort() : mismatches.open;
  const shells = yield* pieces.grouped();

  const bounds = yield* boundsInSteps(mesh.positions);
  const center = centerOf(bounds);
  const measures = yield* sumShells(mesh, shells, center, diagonalOf(bounds));
  const largestCoordinate = Math.max(...[...bounds.min, ...bounds.max].map(Math.abs));
  return { ...mismatches, open, shells, center, largestCoordinate, ...measures };
});
