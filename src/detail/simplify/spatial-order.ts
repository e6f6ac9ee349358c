import { radixSort } from '../../base/radix-sort.ts';
import { finish, inRuns } from '../../base/steps.ts';
import { sequence } from '../../geometry/arrays.ts';
import { boundsInSteps } from '../../geometry/bounds-in-steps.ts';
import { sizeOf } from '../../math/bounds.ts';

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

/** Item i lies at the position that `vertices[i * stride]` names. They are not in order yet. */
function coded(positions: Float32Array, vertices: Uint32Array, stride: number, leastCellSize: number): SpatialOrder {
  const bounds = finish(boundsInSteps(positions));
  const min = Float64Array.from(bounds.min);
  const cellSize = Math.max(Math.max(...sizeOf(bounds)) / (CELLS_PER_SIDE - 1), leastCellSize) || 1;
  const codes = new Uint32Array(vertices.length / stride);
  finish(
    inRuns(codes.length, (start, end) => {
      for (let item = start; item < end; item++) {
        const at = vertices[item * stride] * 3;
        codes[item] =
          spread(((positions[at] - min[0]) / cellSize) | 0) |
          (spread(((positions[at + 1] - min[1]) / cellSize) | 0) << 1) |
          (spread(((positions[at + 2] - min[2]) / cellSize) | 0) << 2);
      }
    }),
  );
  return { items: sequence(codes.length), codes, cellSize };
}

export function spatialOrder(positions: Float32Array, vertices: Uint32Array, leastCellSize: number): SpatialOrder {
  const { items, codes, cellSize } = coded(positions, vertices, 1, leastCellSize);
  const spare = { items: new Uint32Array(codes.length), keys: new Uint32Array(codes.length) };
  const sorted = finish(radixSort({ items, keys: codes }, spare, CODE_BITS / DIGIT_BITS, DIGIT_BITS));
  return { items: sorted.items, codes: sorted.keys, cellSize };
}

/**
 * The numbers of points or triangles, which have 1 or 3 `vertices` each, in compact groups of at most `most`.
 * Halving in place takes half the memory of a full sort.
 */
export function byPlace(positions: Float32Array, vertices: Uint32Array, stride: number, most: number): Uint32Array[] {
  if (vertices.length <= stride * most) return [sequence(vertices.length / stride)];
  const { items, codes } = coded(positions, vertices, stride, 0);
  function boxes(start: number, end: number, bit: number): Uint32Array[] {
    if (end - start <= most) return start < end ? [items.subarray(start, end)] : [];
    const middle = bit === 0 ? (start + end) >> 1 : halve(items, codes, start, end, bit);
    return [...boxes(start, middle, bit >> 1), ...boxes(middle, end, bit >> 1)];
  }
  return boxes(0, items.length, 1 << (CODE_BITS - 1));
}

/** Moves the items whose codes lack the bit to the front, and gives where the others start. */
function halve(items: Uint32Array, codes: Uint32Array, start: number, end: number, bit: number): number {
  for (end--; ; start++, end--) {
    while (start <= end && (codes[start] & bit) === 0) start++;
    while (start < end && (codes[end] & bit) !== 0) end--;
    if (start >= end) return start;
    const item = items[start];
    const code = codes[start];
    items[start] = items[end];
    codes[start] = codes[end];
    items[end] = item;
    codes[end] = code;
  }
}
