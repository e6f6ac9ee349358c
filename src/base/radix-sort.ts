import { inRuns, type Steps } from './steps.ts';

/** Items, each with a whole number to be sorted by. */
export interface Keyed {
  readonly items: Uint32Array;
  readonly keys: Uint32Array;
}

/** Sorts by keys of so many digits, the lowest first. The result is in `given` or in `spare`. */
export function* radixSort(given: Keyed, spare: Keyed, digits: number, digitBits: number): Steps<Keyed> {
  const count = given.keys.length;
  const mask = (1 << digitBits) - 1;
  for (let shift = 0; shift < digits * digitBits; shift += digitBits) {
    const starts = new Int32Array(mask + 2);
    yield* inRuns(count, (start, end) => countDigits(given.keys, start, end, shift, mask, starts));
    for (let digit = 0; digit < mask; digit++) starts[digit + 1] += starts[digit];
    yield* inRuns(count, (start, end) => deal(given, start, end, shift, mask, starts, spare));
    [given, spare] = [spare, given];
  }
  return given;
}

function countDigits(keys: Uint32Array, start: number, end: number, shift: number, mask: number, counts: Int32Array) {
  for (let i = start; i < end; i++) counts[((keys[i] >> shift) & mask) + 1]++;
}

function deal(from: Keyed, start: number, end: number, shift: number, mask: number, starts: Int32Array, to: Keyed) {
  const { items, keys } = from;
  for (let i = start; i < end; i++) {
    const place = starts[(keys[i] >> shift) & mask]++;
    to.items[place] = items[i];
    to.keys[place] = keys[i];
  }
}
