import earcut from 'earcut';

type Positions = Float32Array | Float64Array;

/** The polygon in its own plane, counterclockwise: x and y of each corner. Reused from one polygon to the next. */
let outline = new Float64Array(64);

/**
 * Splits the polygon whose position indices are the `size` entries of `corners` from `start`. Writes triples of places
 * in `corners` into `out` from `at`, wound as the polygon is, and returns where they end. There are `size` − 2
 * triangles, or fewer if some would have no area.
 */
export function triangulate(
  positions: Positions,
  corners: Uint32Array,
  start: number,
  size: number,
  out: Uint32Array,
  at: number,
): number {
  if (size > 3) {
    flatten(positions, corners, start, size);
    const ears = fanCovers(size) ? [] : earcut(outline.subarray(0, size * 2));
    if (ears.length > 0) return writeEars(ears, start, out, at);
  }
  for (let corner = start + 2; corner < start + size; corner++) {
    out[at++] = start;
    out[at++] = corner - 1;
    out[at++] = corner;
  }
  return at;
}

/** Bit k says that the edge from corner k of this triangle of `triangulate` to the next is no side of the polygon. */
export function diagonalsOf(triangles: Uint32Array, at: number, size: number): number {
  let bits = 0;
  for (let k = 0; k < 3; k++) {
    const gap = Math.abs(triangles[at + k] - triangles[at + ((k + 1) % 3)]);
    if (gap !== 1 && gap !== size - 1) bits |= 1 << k;
  }
  return bits;
}

/** Fills `outline` by dropping the axis along which the polygon's normal is longest. */
function flatten(positions: Positions, corners: Uint32Array, start: number, size: number): void {
  if (outline.length < size * 2) outline = new Float64Array(size * 4);
  // Measuring from the first corner keeps the precision of a small polygon far from the origin.
  const first = corners[start] * 3;
  let normalX = 0;
  let normalY = 0;
  let normalZ = 0;
  for (let i = start + 2; i < start + size; i++) {
    const a = corners[i - 1] * 3;
    const b = corners[i] * 3;
    const ax = positions[a] - positions[first];
    const ay = positions[a + 1] - positions[first + 1];
    const az = positions[a + 2] - positions[first + 2];
    const bx = positions[b] - positions[first];
    const by = positions[b + 1] - positions[first + 1];
    const bz = positions[b + 2] - positions[first + 2];
    normalX += ay * bz - az * by;
    normalY += az * bx - ax * bz;
    normalZ += ax * by - ay * bx;
  }
  const longest = Math.max(Math.abs(normalX), Math.abs(normalY), Math.abs(normalZ));
  const dropped = longest === Math.abs(normalZ) ? 2 : longest === Math.abs(normalY) ? 1 : 0;
  const isReversed = (dropped === 2 ? normalZ : dropped === 1 ? normalY : normalX) < 0;
  const across = (dropped + (isReversed ? 2 : 1)) % 3;
  const up = 3 - dropped - across;
  for (let i = 0; i < size; i++) {
    const corner = corners[start + i] * 3;
    outline[i * 2] = positions[corner + across] - positions[first + across];
    outline[i * 2 + 1] = positions[corner + up] - positions[first + up];
  }
}

/** Twice the signed area of a triangle of `outline`. */
const areaOf = (a: number, b: number, c: number): number =>
  (outline[b * 2] - outline[a * 2]) * (outline[c * 2 + 1] - outline[a * 2 + 1]) -
  (outline[b * 2 + 1] - outline[a * 2 + 1]) * (outline[c * 2] - outline[a * 2]);

/** A fan from the first corner tiles the polygon if none of its triangles is turned over. */
function fanCovers(size: number): boolean {
  for (let i = 2; i < size; i++) if (areaOf(0, i - 1, i) < 0) return false;
  return true;
}

function writeEars(ears: number[], start: number, out: Uint32Array, at: number): number {
  for (let i = 0; i < ears.length; i += 3) {
    const isReversed = areaOf(ears[i], ears[i + 1], ears[i + 2]) < 0;
    out[at++] = start + ears[i];
    out[at++] = start + ears[i + (isReversed ? 2 : 1)];
    out[at++] = start + ears[i + (isReversed ? 1 : 2)];
  }
  return at;
}
