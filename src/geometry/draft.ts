import type { Attribute } from './mesh.ts';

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
export interface MeshDraft {
  readonly positions: Float32Array | Float64Array;
  /** Saves looking for unused positions. */
  readonly usesAllPositions?: boolean;
  /** The position indices of all faces, one face after another. */
  readonly corners?: Uint32Array;
  /** How many corners each face has. Without it, all are triangles. Faces with under three are left out. */
  readonly faceSizes?: Uint32Array;
  readonly lines?: Uint32Array;
  readonly points?: Uint32Array;
  /** The first one starts at 0. Without them, there is one part with material 0. */
  readonly runs?: readonly Run[];

  readonly normals?: Attribute;
  readonly uvs?: Attribute;
  readonly bodyColors?: Attribute;
}

/** 0, 1, 2 and so on: the `points` of a point cloud, or the `corners` of triangles that share no positions. */
export function sequence(length: number): Uint32Array {
  const indices = new Uint32Array(length);
  for (let i = 0; i < length; i++) indices[i] = i;
  return indices;
}

/** The entries of `values` at each of `places`. `gathered` may be `places` itself. */
export function gather(
  values: Uint32Array,
  places: Uint32Array,
  gathered: Uint32Array = new Uint32Array(places.length),
): Uint32Array {
  for (let i = 0; i < places.length; i++) gathered[i] = values[places[i]];
  return gathered;
}

/** Repeats each face's value for each of its corners. */
export function perCorner(valueOfFace: Uint32Array, faceSizes: Uint32Array): Uint32Array {
  const values = new Uint32Array(faceSizes.reduce((sum, size) => sum + size, 0));
  for (let face = 0, at = 0; face < faceSizes.length; face++) {
    for (let k = 0; k < faceSizes[face]; k++) values[at++] = valueOfFace[face];
  }
  return values;
}

/** Columns `first` to `first + count` of these rows of a table that is `width` wide. Rows past its end are zero. */
export function pickRows(
  table: Float32Array,
  width: number,
  rows: Uint32Array,
  first = 0,
  count = width,
): Float32Array {
  const picked = new Float32Array(rows.length * count);
  for (let row = 0; row < rows.length; row++) {
    const from = rows[row] * width + first;
    if (from < table.length) for (let k = 0; k < count; k++) picked[row * count + k] = table[from + k];
  }
  return picked;
}
