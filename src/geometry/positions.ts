import { sharedArray } from '../base/shared-memory.ts';
import { inRuns, type Steps } from '../base/steps.ts';
import { boundsOfPoints, centerOf, sizeOf } from '../math/bounds.ts';
import type { Vec3 } from '../math/vector.ts';
import type { FieldValues } from './attributes.ts';
import { boundsInSteps } from './bounds-in-steps.ts';

type Positions = Float32Array | Float64Array;

// Leaves room to take an origin off, and to add lengths, within float32.
export const LARGEST_COORDINATE = 1e37;

/** A model is far from zero if its center is this many diagonals away. */
const FAR = 4;
const SAMPLES = 16;

/** A 1 for each position that is not a usable number, or undefined if all are. */
export function* findBadPositions(positions: Positions): Steps<Uint8Array | undefined> {
  let isBad: Uint8Array | undefined;
  yield* inRuns(positions.length / 3, (from, to) => {
    for (let i = from * 3; i < to * 3; i++) {
      if (Math.abs(positions[i]) < LARGEST_COORDINATE) continue;
      isBad ??= new Uint8Array(positions.length / 3);
      isBad[Math.floor(i / 3)] = 1;
    }
  });
  return isBad;
}

/** A 1 for each position that some index list uses, or undefined if that is all `count` of them. */
export function* findUsedPositions(count: number, indexLists: readonly Uint32Array[]): Steps<Uint8Array | undefined> {
  const isUsed = new Uint8Array(count);
  for (const indices of indexLists)
    yield* inRuns(Math.ceil(indices.length / 3), (from, to) =>
      mark(isUsed, indices, from * 3, Math.min(to * 3, indices.length)),
    );
  return isUsed.includes(0) ? isUsed : undefined;
}

function mark(isUsed: Uint8Array, indices: Uint32Array, from: number, to: number): void {
  for (let i = from; i < to; i++) isUsed[indices[i]] = 1;
}

/** Sets a coordinate to zero if it is only rounding beside the others, as sin 2π is on the seam of a round grid. */
export const zeroRounding = (positions: Float32Array): Steps =>
  inRuns(positions.length / 3, (from, to) => {
    for (let at = from * 3; at < to * 3; at += 3) {
      const least = 1e-12 * (Math.abs(positions[at]) + Math.abs(positions[at + 1]) + Math.abs(positions[at + 2]));
      for (let i = at; i < at + 3; i++) if (Math.abs(positions[i]) < least) positions[i] = 0;
    }
  });

/** Keeps the marked rows of a table that is `width` numbers wide. It is compacted in place. */
export function keepRows<T extends Positions | FieldValues>(values: T, width: number, isKept: Uint8Array): T {
  let length = 0;
  for (let first = isKept.indexOf(1); first >= 0; ) {
    const gap = isKept.indexOf(0, first);
    const end = gap < 0 ? isKept.length : gap;
    values.copyWithin(length, first * width, end * width);
    length += (end - first) * width;
    first = isKept.indexOf(1, end);
  }
  return values.subarray(0, length) as T;
}

/** A few positions prove it for most models, as the center lies within half a diagonal of each. */
function isSurelyNear(positions: Positions): boolean {
  const rowOf = (sample: number): number => Math.floor((sample * positions.length) / 3 / SAMPLES);
  const samples = new Float64Array(SAMPLES * 3).map((_, i) => positions[rowOf(Math.floor(i / 3)) * 3 + (i % 3)]);
  return Math.hypot(...samples.subarray(0, 3)) <= (FAR - 0.5) * Math.hypot(...sizeOf(boundsOfPoints(samples)));
}

function* originOf(positions: Positions): Steps<Vec3> {
  if (isSurelyNear(positions)) return [0, 0, 0];
  const bounds = yield* boundsInSteps(positions);
  const center = centerOf(bounds);
  return Math.hypot(...center) > FAR * Math.hypot(...sizeOf(bounds)) ? center : [0, 0, 0];
}

interface Placed {
  readonly origin: Vec3;
  readonly positions: Float32Array;
}

/** Narrows finite positions to float32. Those that lie far from zero for their size are measured from their center. */
export function* narrowPositions(wide: Positions): Steps<Placed> {
  return wide instanceof Float32Array ? { origin: [0, 0, 0], positions: wide } : yield* centerIfFar(wide);
}

/** As `narrowPositions`, but float32 ones are centered too, which makes room for new points between them. */
export function* centerIfFar(given: Positions): Steps<Placed> {
  const origin = yield* originOf(given);
  const isNear = origin.every((value) => value === 0);
  if (isNear && given instanceof Float32Array) return { origin, positions: given };
  const positions = sharedArray(Float32Array, given.length);
  if (isNear) {
    positions.set(given);
    return { origin, positions };
  }
  yield* inRuns(given.length / 3, (from, to) => {
    for (let i = from * 3; i < to * 3; i++) positions[i] = given[i] - origin[i % 3];
  });
  return { origin, positions };
}
