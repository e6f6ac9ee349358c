import { cached } from '../../base/cached.ts';
import type { Mesh } from '../../geometry/mesh.ts';
import { boundsOfPoints, centerOf } from '../../math/bounds.ts';

/** The center's x, y and z, and the radius. */
export type BoundingSphere = readonly [number, number, number, number];

/** A compact bit of a level of detail, with one material, that is drawn or skipped as a whole. */
export interface Piece {
  readonly mesh: Mesh;
  readonly sphere: BoundingSphere;
  /** For each triangle, bit k says that the edge from corner k stands for a crease or a border of the full mesh. */
  readonly creases?: Uint8Array;
  /** In a level of a mesh with pose signatures: which of that mesh's vertices each position is. */
  readonly sources?: Uint32Array;
}

/** Levels are handed over a few pieces at a time, from the finest level to the coarsest. */
export interface LevelChunk {
  readonly pieces: Piece[];
  /** How far the level strays from the full mesh, in the mesh's units. */
  readonly error: number;
  readonly endsLevel: boolean;
}

/** The most triangles or points in a piece. */
export const PIECE_SIZE = 4096;

export function sphereAround(positions: Float32Array): BoundingSphere {
  const [x, y, z] = centerOf(boundsOfPoints(positions));
  let squared = 0;
  for (let at = 0; at < positions.length; at += 3) {
    const distance = (positions[at] - x) ** 2 + (positions[at + 1] - y) ** 2 + (positions[at + 2] - z) ** 2;
    if (distance > squared) squared = distance;
  }
  return [x, y, z, Math.sqrt(squared)];
}

/** The number of triangles or, without any, of points. */
export const primitiveCount = (mesh: Mesh): number => mesh.triangles.length / 3 || mesh.points.length;

export const sphereOf = cached(({ positions }: Mesh) => sphereAround(positions));
