// There are three ways to weld, for three needs. This one says which of a mesh's vertices coincide, and changes nothing.
// `weld-soup.ts` makes shared positions straight from a file's bytes, and `topology/weld-near.ts` allows a tolerance.
import { finish, inRuns, type Steps } from '../base/steps.ts';

const SLOTS_IN_A_STEP = 1 << 19;

/** For each vertex, the first vertex at exactly the same position. */
export const firstAtSamePosition = (positions: Float32Array): Uint32Array => finish(samePositionSteps(positions));

export function* samePositionSteps(positions: Float32Array): Steps<Uint32Array> {
  const count = positions.length / 3;
  const bits = new Int32Array(positions.buffer, positions.byteOffset, positions.length);
  const first = new Uint32Array(count);
  // An open-addressed table of vertex + 1, at most two thirds full.
  const shift = Math.clz32(count * 1.5 + 1);
  const slots = new Uint32Array(2 ** (32 - shift));
  const mask = slots.length - 1;

  // Fresh memory is mapped as it is first touched, which at random would all fall into the first step.
  for (let at = 0; at < slots.length; at += SLOTS_IN_A_STEP) {
    slots.fill(0, at, at + SLOTS_IN_A_STEP);
    yield;
  }
  yield* inRuns(count, (start, end) => {
    for (let vertex = start; vertex < end; vertex++) {
      const at = vertex * 3;
      let slot = mixBits(mixBits(mixBits(0, bits[at]), bits[at + 1]), bits[at + 2]) >>> shift;
      for (; slots[slot] !== 0; slot = (slot + 1) & mask) {
        const other = (slots[slot] - 1) * 3;
        const isSame =
          positions[other] === positions[at] &&
          positions[other + 1] === positions[at + 1] &&
          positions[other + 2] === positions[at + 2];
        if (isSame) break;
      }
      if (slots[slot] === 0) slots[slot] = vertex + 1;
      first[vertex] = slots[slot] - 1;
    }
  });
  return first;
}

/** Folds a float's bits into a hash. Negative zero counts as zero. */
export function mixBits(hash: number, bits: number): number {
  const value = bits << 1 === 0 ? 0 : bits;
  return Math.imul(hash ^ (hash >>> 15) ^ value ^ (value >>> 17), 0x9e3779b1);
}
