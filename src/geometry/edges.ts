import { edgeRings, nextCorner, previousCorner, triangleOfCorner } from './corners.ts';
import { CREASE_COSINE, cosineBetween, faceNormals } from './face-normals.ts';
import { type Mesh, NO_VALUE } from './mesh.ts';
import { firstAtSamePosition } from './weld.ts';

/** The cosine between the halves of a polygon that counts as flat. */
const FLAT = 0.99999;

/** The edges of a mesh's polygons, each once. */
export interface Edges {
  /** Two position indices each. */
  readonly ends: Uint32Array;
  /** The third vertex of the triangle on either side. The second is NO_VALUE at a crease or a border. */
  readonly wings: Uint32Array;
  /** The corner at which each edge starts. */
  readonly corners: Uint32Array;
  /** 1 for a diagonal that splits a warped polygon. It is no edge, but an outline may run along it. */
  readonly isDiagonal: Uint8Array;
  /** Where each part's edges start, and after that where the last one's end. */
  readonly partStarts: Uint32Array;
}

/** `creases` has a bit for each edge, as `diagonals` has. It says which are creases or borders, in place of angles. */
export function polygonEdges(mesh: Mesh, creases?: Uint8Array): Edges {
  const { triangles, diagonals, parts } = mesh;
  const sameVertex = firstAtSamePosition(mesh.positions);
  const rings = edgeRings(triangles, sameVertex);
  const faces = faceNormals(mesh);
  const isAdded = (edge: number): boolean => hasBit(diagonals, edge) && hasBit(diagonals, rings[edge]);
  const isLeftOut = (edge: number): boolean =>
    creases
      ? rings[edge] === edge && !hasBit(creases, edge)
      : isAdded(edge) && Math.abs(cosineBetween(faces, triangleOfCorner(edge), triangleOfCorner(rings[edge]))) > FLAT;

  const kept = new Uint32Array(triangles.length);
  const partStarts = new Uint32Array(parts.length + 1);
  let count = 0;
  parts.forEach((part, index) => {
    for (let edge = part.triangles.start * 3; edge < part.triangles.end * 3; edge++) {
      if (rings[edge] <= edge && !isLeftOut(edge)) kept[count++] = edge;
    }
    partStarts[index + 1] = count;
  });

  const corners = kept.slice(0, count);
  const ends = new Uint32Array(count * 2);
  const wings = new Uint32Array(count * 2);
  const isDiagonal = new Uint8Array(count);
  for (let i = 0; i < count; i++) {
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
  return { ends, wings, corners, isDiagonal, partStarts };
}

const hasBit = (bits: Uint8Array | undefined, edge: number): boolean =>
  ((bits?.[triangleOfCorner(edge)] ?? 0) & (1 << (edge % 3))) !== 0;
