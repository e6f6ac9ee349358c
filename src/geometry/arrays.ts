// Flat arrays made from indices.

/** 0, 1, 2 and so on: the `points` of a point cloud, or the `corners` of triangles that share no positions. */
export function sequence(length: number, indices: Uint32Array = new Uint32Array(length)): Uint32Array {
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
  table: ArrayLike<number>,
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

export function concatenated<T extends Uint8Array | Uint32Array | Float64Array>(
  Type: new (length: number) => T,
  arrays: readonly ArrayLike<number>[],
): T {
  const all = new Type(arrays.reduce((sum, { length }) => sum + length, 0));
  let at = 0;
  for (const array of arrays) {
    all.set(array, at);
    at += array.length;
  }
  return all;
}
