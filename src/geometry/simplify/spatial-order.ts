import { boundsOfPoints, sizeOf } from '../../math/bounds.ts';
import { sequence } from '../arrays.ts';
import type { Range } from '../mesh.ts';

const CODE_BITS = 30;
const CELLS_PER_SIDE = 1 << (CODE_BITS / 3);
const DIGIT_BITS = 10;

/** Items along a Z-order curve (Morton, 1966): those whose codes start with the same bits lie in one box. */
export interface SpatialOrder {
  readonly items: Uint32Array;
  readonly codes: Uint32Array;
  /** The side of the cube that a whole code names. */
  readonly cellSize: number;
}

/** Puts two zeros between the ten bits of a number. */
function spread(bits: number): number {
  bits = (bits | (bits << 16)) & 0x030000ff;
  bits = (bits | (bits << 8)) & 0x0300f00f;
  bits = (bits | (bits << 4)) & 0x030c30c3;
  return (bits | (bits << 2)) & 0x09249249;
}

/** Item i lies at the position that `vertices[i * stride]` names. */
export function spatialOrder(
  positions: Float32Array,
  vertices: Uint32Array,
  stride: number,
  leastCellSize = 0,
): SpatialOrder {
  const bounds = boundsOfPoints(positions);
  const [x, y, z] = bounds.min;
  const cellSize = Math.max(Math.max(...sizeOf(bounds)) / (CELLS_PER_SIDE - 1), leastCellSize) || 1;
  const codes = new Uint32Array(vertices.length / stride);
  for (let item = 0; item < codes.length; item++) {
    const at = vertices[item * stride] * 3;
    codes[item] =
      spread(((positions[at] - x) / cellSize) | 0) |
      (spread(((positions[at + 1] - y) / cellSize) | 0) << 1) |
      (spread(((positions[at + 2] - z) / cellSize) | 0) << 2);
  }
  let order: SpatialOrder = { items: sequence(codes.length), codes, cellSize };
  let spare: SpatialOrder = { items: new Uint32Array(codes.length), codes: new Uint32Array(codes.length), cellSize };
  for (let shift = 0; shift < CODE_BITS; shift += DIGIT_BITS) {
    sortByDigit(order, spare, shift);
    [order, spare] = [spare, order];
  }
  return order;
}

/** One pass of a radix sort. */
function sortByDigit({ items, codes }: SpatialOrder, sorted: SpatialOrder, shift: number): void {
  const mask = (1 << DIGIT_BITS) - 1;
  const starts = new Uint32Array(mask + 2);
  for (let i = 0; i < codes.length; i++) starts[((codes[i] >> shift) & mask) + 1]++;
  for (let digit = 0; digit < mask; digit++) starts[digit + 1] += starts[digit];
  for (let i = 0; i < codes.length; i++) {
    const to = starts[(codes[i] >> shift) & mask]++;
    sorted.items[to] = items[i];
    sorted.codes[to] = codes[i];
  }
}

/** Cuts sorted codes into runs of at most `most`, each within as small a box as can be. */
export function boxesOf(codes: Uint32Array, most: number, start = 0, end = codes.length): Range[] {
  if (end - start <= most) return [{ start, end }];
  const differing = codes[start] ^ codes[end - 1];
  const bit = 1 << (31 - Math.clz32(differing));
  let middle = differing === 0 ? (start + end) >> 1 : start;
  while (differing !== 0 && (codes[middle] & bit) === 0) middle++;
  return [...boxesOf(codes, most, start, middle), ...boxesOf(codes, most, middle, end)];
}

/** The numbers of the triangles, in compact groups of at most `most`. */
export function trianglesByPlace(positions: Float32Array, triangles: Uint32Array, most: number): Uint32Array[] {
  if (triangles.length <= 3 * most) return [sequence(triangles.length / 3)];
  const { items, codes } = spatialOrder(positions, triangles, 3);
  return boxesOf(codes, most).map(({ start, end }) => items.subarray(start, end));
}
