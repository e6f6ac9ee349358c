import { inRuns, type Steps } from '../base/steps.ts';
import { edgeRingSteps, nextCorner, previousCorner, triangleOfCorner } from './corners.ts';
import { CREASE_COSINE, cosineBetween, faceNormalSteps } from './face-normals.ts';
import { type Mesh, NO_VALUE } from './mesh.ts';
import { samePositionSteps } from './weld.ts';

/** The cosine between the halves of a polygon that counts as flat. */
const FLAT = 0.99999;

/** The edges of a mesh's polygons, each once. */
export interface Edges {
  /** Two position indices each. */
  readonly ends: Uint32Array;
  /**
   * The third vertex of the triangle on either side. The second is NO_VALUE at a crease or a border, and the same as
   * the first where a piece was cut from a larger surface.
   */
  readonly wings: Uint32Array;
  /** The corner at which each edge starts. */
  readonly corners: Uint32Array;
  /** 1 for a diagonal that splits a warped polygon. It is no edge, but an outline may run along it. */
  readonly isDiagonal: Uint8Array;
  /** Where each part's edges start, and after that where the last one's end. */
  readonly partStarts: Uint32Array;
}

/** `creases` has a bit for each edge, as `diagonals` has. It says which are creases or borders, in place of angles. */
export function* polygonEdges(mesh: Mesh, creases?: Uint8Array): Steps<Edges> {
  const { triangles, diagonals, parts } = mesh;
  const sameVertex = yield* samePositionSteps(mesh.positions);
  const rings = yield* edgeRingSteps(triangles, sameVertex);
  const faces = yield* faceNormalSteps(mesh);
  const isAdded = (edge: number): boolean => hasBit(diagonals, edge) && hasBit(diagonals, rings[edge]);
  const isLeftOut = (edge: number): boolean =>
    isAdded(edge) && Math.abs(cosineBetween(faces, triangleOfCorner(edge), triangleOfCorner(rings[edge]))) > FLAT;

  const kept = new Uint32Array(triangles.length);
  const partStarts = new Uint32Array(parts.length + 1);
  let count = 0;
  for (const [index, { triangles: range }] of parts.entries()) {
    yield* inRuns(range.end - range.start, (start, end) => {
      for (let edge = (range.start + start) * 3; edge < (range.start + end) * 3; edge++) {
        if (rings[edge] <= edge && !isLeftOut(edge)) kept[count++] = edge;
      }
    });
    partStarts[index + 1] = count;
  }

  const corners = kept.subarray(0, count);
  const ends = new Uint32Array(count * 2);
  const wings = new Uint32Array(count * 2);
  const isDiagonal = new Uint8Array(count);
  function describe(i: number): void {
    const edge = corners[i];
    const twin = rings[edge];
    const winding = sameVertex[triangles[edge]] === sameVertex[triangles[twin]] ? -1 : 1;
    const cosine = winding * cosineBetween(faces, triangleOfCorner(edge), triangleOfCorner(twin));
    ends[i * 2] = triangles[edge];
    ends[i * 2 + 1] = triangles[nextCorner(edge)];
    wings[i * 2] = triangles[previousCorner(edge)];
    isDiagonal[i] = +isAdded(edge);
    const isCrease = creases ? hasBit(creases, edge) : cosine < CREASE_COSINE && !isDiagonal[i];
    wings[i * 2 + 1] = isCrease ? NO_VALUE : triangles[previousCorner(twin)];
  }
  yield* inRuns(count, (start, end) => {
    for (let i = start; i < end; i++) describe(i);
  });
  return { ends, wings, corners, isDiagonal, partStarts };
}

const hasBit = (bits: Uint8Array | undefined, edge: number): boolean =>
  ((bits?.[triangleOfCorner(edge)] ?? 0) & (1 << (edge % 3))) !== 0;
