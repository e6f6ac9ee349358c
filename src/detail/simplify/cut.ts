import { getOrCreate } from '../../base/cached.ts';
import { gather, pickRows } from '../../geometry/arrays.ts';
import { type VertexData, vertexDataOf } from '../../geometry/attributes.ts';
import { cornersOf, edgeRings, nextCorner, renumber, triangleOfCorner } from '../../geometry/corners.ts';
import { CREASE_COSINE, cosineBetween, faceNormals } from '../../geometry/face-normals.ts';
import { createMesh, type Mesh } from '../../geometry/mesh.ts';
import { firstAtSamePosition } from '../../geometry/weld.ts';
import { clamp } from '../../math/scalar.ts';
import {
  isDeformable,
  isOnCut,
  KIND,
  KINDS_PER_MATERIAL,
  positionsOf,
  type RowLayout,
  SOURCE,
  type SurfacePatch,
} from './patch.ts';
import { PIECE_SIZE, type Piece, sphereAround } from './pieces.ts';
import { byPlace } from './spatial-order.ts';

export const createPiece = (mesh: Mesh): Piece => ({ mesh, sphere: sphereAround(mesh.positions) });

/** Sorts items by a key, and otherwise keeps their order. */
export function byKey(items: Uint32Array, keyOf: (item: number) => number): [number, Uint32Array][] {
  const key = keyOf(items[0]);
  if (items.every((item) => keyOf(item) === key)) return items.length > 0 ? [[key, items]] : [];
  const groups = new Map<number, number[]>();
  const create = (): number[] => [];
  for (const item of items) getOrCreate(groups, keyOf(item), create).push(item);
  return [...groups].sort(([a], [b]) => a - b).map(([key, group]) => [key, Uint32Array.from(group)]);
}

/** Cuts a patch by place and by kind. */
export function piecesOf(patch: SurfacePatch, layout: RowLayout, diagonals?: Uint8Array): Piece[] {
  const { rows, triangles } = patch;
  const { width } = layout;
  const positions = positionsOf(patch, width);
  const sameVertex = firstAtSamePosition(positions);
  const creases = findCreases(patch, width, positions, sameVertex);
  const kindOf = (triangle: number): number => rows[triangles[triangle * 3] * width + KIND];

  return byPlace(positions, triangles, 3, triangles.length > 6 * PIECE_SIZE ? PIECE_SIZE : Infinity)
    .flatMap((some) => byKey(some, kindOf))
    .map(([kind, chosen]) => {
      const indices = cornersOf(triangles, chosen);
      // A position at a crease or a seam has several rows, but is projected once. A pose needs a position for each.
      const corners = isDeformable(layout) ? indices.slice() : gather(sameVertex, indices);
      const places = renumber(corners, sameVertex.length);
      const used = renumber(indices, sameVertex.length);
      const attributes = attributesOf(rows, layout, kind, used, used.length > places.length ? indices : undefined);
      const given = { ...attributes, triangles: corners, diagonals: diagonals && bytesAt(diagonals, chosen) };
      const material = Math.floor(kind / KINDS_PER_MATERIAL);
      return {
        ...createPiece(createMesh({ ...given, positions: pickRows(positions, 3, places) }, material)),
        creases: bytesAt(creases, chosen),
        sources: isDeformable(layout) ? new Uint32Array(pickRows(rows, width, used, SOURCE, 1)) : undefined,
      };
    });
}

function attributesOf(
  rows: Float32Array,
  layout: RowLayout,
  kind: number,
  used: Uint32Array,
  indices?: Uint32Array,
): VertexData {
  const attributes = layout.columns.flatMap((column, i) => {
    const { key, first, width, limits, low, span } = column;
    if (key === 'poseSignatures' || (key !== 'fields' && kind & (1 << i))) return [];
    const values = pickRows(rows, layout.width, used, first, width);
    for (let at = 0; limits && at < values.length; at++) {
      const isMissing = key === 'fields' && rows[used[(at / width) | 0] * layout.width + first + width] === 1;
      // The best fit can overshoot.
      values[at] = isMissing ? NaN : low + span * clamp(values[at], limits[0], limits[1]);
    }
    return { ...column, values, indices };
  });
  return vertexDataOf(attributes);
}

export function bytesAt(bytes: Uint8Array, places: Uint32Array): Uint8Array {
  const picked = new Uint8Array(places.length);
  for (let i = 0; i < places.length; i++) picked[i] = bytes[places[i]];
  return picked;
}

export const surfaceOf = (patch: SurfacePatch, width: number): Mesh =>
  createMesh({ positions: positionsOf(patch, width), triangles: patch.triangles });

/** Coarse triangles meet at sharp angles on a smooth surface too. At a true crease their normals differ as well. */
function findCreases(patch: SurfacePatch, width: number, positions: Float32Array, sameVertex: Uint32Array): Uint8Array {
  const { triangles } = patch;
  const rings = edgeRings(triangles, sameVertex);
  const faces = faceNormals(createMesh({ positions, triangles }));
  const creases = new Uint8Array(triangles.length / 3);
  for (let edge = 0; edge < triangles.length; edge++) {
    const twin = rings[edge];
    const from = triangles[edge];
    const to = triangles[nextCorner(edge)];
    const isCrease =
      twin === edge
        ? !(isOnCut(patch, width, from) && isOnCut(patch, width, to))
        : from !== triangles[nextCorner(twin)] &&
          to !== triangles[twin] &&
          cosineBetween(faces, triangleOfCorner(edge), triangleOfCorner(twin)) < CREASE_COSINE;
    if (isCrease) creases[triangleOfCorner(edge)] |= 1 << (edge % 3);
  }
  return creases;
}
