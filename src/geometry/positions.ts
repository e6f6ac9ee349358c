import { boundsOfPoints, centerOf, sizeOf } from '../math/bounds.ts';
import type { Vec3 } from '../math/vector.ts';

type Positions = Float32Array | Float64Array;

// Leaves room to take an origin off, and to add lengths, within float32.
const LARGEST_COORDINATE = 1e37;

/** A 1 for each position that is not a usable number, or undefined if all are. */
export function findBadPositions(positions: Positions): Uint8Array | undefined {
  let isBad: Uint8Array | undefined;
  for (let i = 0; i < positions.length; i++) {
    if (Math.abs(positions[i]) < LARGEST_COORDINATE) continue;
    isBad ??= new Uint8Array(positions.length / 3);
    isBad[Math.floor(i / 3)] = 1;
  }
  return isBad;
}

/** The positions that some index list uses, in order, or undefined if that is all `count` of them. */
export function findUsedPositions(count: number, indexLists: readonly Uint32Array[]): Uint32Array | undefined {
  const isUsed = new Uint8Array(count);
  for (const indices of indexLists) mark(isUsed, indices);
  if (!isUsed.includes(0)) return undefined;
  const used = new Uint32Array(count);
  let usedCount = 0;
  for (let i = 0; i < count; i++) if (isUsed[i]) used[usedCount++] = i;
  return used.subarray(0, usedCount);
}

function mark(isUsed: Uint8Array, indices: Uint32Array): void {
  for (let i = 0; i < indices.length; i++) isUsed[indices[i]] = 1;
}

/** Keeps these rows, in ascending order, of a table that is `width` numbers wide. It is compacted in place. */
export function keepRows<T extends Positions>(values: T, width: number, rows: Uint32Array): T {
  for (let row = 0, end = 0; row < rows.length; ) {
    const first = rows[row];
    let count = 1;
    while (++row < rows.length && rows[row] === first + count) count++;
    values.copyWithin(end, first * width, (first + count) * width);
    end += count * width;
  }
  return values.subarray(0, rows.length * width) as T;
}

/** Narrows finite positions to float32. Those that lie far from zero for their size are measured from their center. */
export function narrowPositions(wide: Positions): { origin: Vec3; positions: Float32Array } {
  if (wide instanceof Float32Array) return { origin: [0, 0, 0], positions: wide };
  const bounds = boundsOfPoints(wide);
  const center = centerOf(bounds);
  const isFar = Math.hypot(...center) > 4 * Math.hypot(...sizeOf(bounds));
  if (!isFar) return { origin: [0, 0, 0], positions: new Float32Array(wide) };
  const positions = new Float32Array(wide.length);
  for (let i = 0; i < wide.length; i++) positions[i] = wide[i] - center[i % 3];
  return { origin: center, positions };
}
