import type { VertexData } from './attributes.ts';

/** From here on, until the next run, primitives belong to this part. Parts with one name and material are merged. */
export interface Run {
  readonly name: string;
  readonly material: number;
  readonly smoothingGroup?: number;
  readonly firstFace: number;
  readonly firstLine: number;
  readonly firstPoint: number;
}

/**
 * A mesh as a file has it: polygons of any size, parts in any order, and positions that may be unused, not finite or
 * far from the origin. Indices are in range. An attribute's `indices` run alongside `corners`.
 */
export interface MeshDraft extends VertexData {
  readonly positions: Float32Array | Float64Array;
  /** Saves looking for unused positions. */
  readonly usesAllPositions?: boolean;
  /** Saves looking for positions that are no usable numbers. */
  readonly hasGoodPositions?: boolean;
  /** The position indices of all faces, one face after another. */
  readonly corners?: Uint32Array;
  /** How many corners each face has. Without it, all are triangles. Faces with under three are left out. */
  readonly faceSizes?: Uint32Array;
  readonly lines?: Uint32Array;
  readonly points?: Uint32Array;
  /** The first one starts at 0. Without them, there is one part with material 0. */
  readonly runs?: readonly Run[];
}
