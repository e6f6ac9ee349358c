// VTK's arrays of numbers, as text and as bytes.
import { InputError } from '../../base/errors.ts';
import { finish, inRuns } from '../../base/steps.ts';
import type { ReadContext } from '../reader.ts';
import { NINE, SPACE, ZERO } from '../text/ascii.ts';
import { latin1 } from '../text/encoding.ts';
import type { Scanner } from '../text/scanner.ts';

const ARRAY_TYPES = {
  int8: Int8Array,
  uint8: Uint8Array,
  int16: Int16Array,
  uint16: Uint16Array,
  int32: Int32Array,
  uint32: Uint32Array,
  float32: Float32Array,
  float64: Float64Array,
};

export type VtkReals = Float64Array | Float32Array;
/** Text becomes doubles. The commonest binary types stay as they are, so that they need no copy. */
export type VtkNumbers = VtkReals | Int32Array;

export type VtkNumberType = keyof typeof ARRAY_TYPES | 'int64' | 'uint64' | 'bit';

export const isVtkNumberType = (name: string): name is VtkNumberType =>
  Object.hasOwn(ARRAY_TYPES, name) || /^(u?int64|bit)$/.test(name);

export const bytesPerNumber = (type: VtkNumberType): number => Number(/\d+/.exec(type) ?? 1) / 8;

/** As many numbers as the bytes hold. It takes over the bytes, which must start at a multiple of the type's size. */
export function decodeVtkNumbers(bytes: Uint8Array, type: VtkNumberType, isBigEndian: boolean): VtkNumbers {
  const size = bytesPerNumber(type);
  const count = Math.floor(bytes.length / size);
  if (type === 'bit') return new Int32Array(count).map((_, i) => (bytes[i >> 3] >> (7 - (i & 7))) & 1);
  const [buffer, start] = [bytes.buffer as ArrayBuffer, bytes.byteOffset];
  if (isBigEndian && size > 1)
    Buffer.from(buffer, start, count * size)[size === 2 ? 'swap16' : size === 4 ? 'swap32' : 'swap64']();
  if (type === 'int64' || type === 'uint64') return narrowInt64(new Int32Array(buffer, start, count * 2), type);
  const values = new ARRAY_TYPES[type](buffer, start, count);
  if (type === 'int32' || type === 'float32' || type === 'float64') return values as VtkNumbers;
  return type === 'uint32' ? new Float64Array(values) : new Int32Array(values);
}

/** VTK's ids have 64 bits, but almost always fit in 32. */
function narrowInt64(halves: Int32Array, type: 'int64' | 'uint64'): VtkNumbers {
  const narrow = new Int32Array(halves.length / 2);
  let excess = 0;
  finish(
    inRuns(narrow.length, (start, end) => {
      let bits = 0;
      for (let i = start; i < end; i++) {
        narrow[i] = halves[2 * i];
        bits |= halves[2 * i + 1] | (halves[2 * i] >> 31);
      }
      excess |= bits;
    }),
  );
  if (excess === 0) return narrow;
  const highOf = (i: number): number => (type === 'int64' ? halves[2 * i + 1] : halves[2 * i + 1] >>> 0);
  return new Float64Array(narrow.length).map((_, i) => highOf(i) * 2 ** 32 + (narrow[i] >>> 0));
}

export const realsOf = (values: VtkNumbers): VtkReals =>
  values instanceof Int32Array ? new Float64Array(values) : values;

const FIRST_LETTER = 0x41;
/** A whole array may be on one line. */
const MOST_AT_ONCE = 4096;

/** Reads up to `most` numbers on any number of lines. It stops early at a word. */
export async function scanVtkNumbers(scanner: Scanner, most: number, context: ReadContext): Promise<Float64Array> {
  const { bytes } = scanner;
  // Each number but the last takes at least two bytes.
  const values = new Float64Array(Math.max(0, Math.min(most, Math.ceil((bytes.length - scanner.at) / 2))));
  const isAtWord = (): boolean =>
    bytes[scanner.at] >= FIRST_LETTER &&
    !/^(nan|inf(inity)?)\b/i.test(latin1(bytes.subarray(scanner.at, scanner.at + 9)));
  let count = 0;
  await scanner.inSlices(context, (end) => {
    while (scanner.at < end && count < values.length) {
      const before = count;
      count = scanIndices(scanner, values, count, Math.min(count + MOST_AT_ONCE, values.length));
      if (count > before) continue;
      if (!scanner.findRecord() || isAtWord()) return true;
      count += scanner.numbers(values, count, Math.min(MOST_AT_ONCE, values.length - count));
    }
    return count === values.length;
  });
  return values.subarray(0, count);
}

/**
 * Most of a file is short whole numbers, often one to a line. This fills `values` from `first` for as long as those
 * come, and returns how far it got.
 */
function scanIndices(scanner: Scanner, values: Float64Array, first: number, end: number): number {
  const { bytes } = scanner;
  const last = bytes.length - 1;
  let done = scanner.at | 0;
  let count = first;
  for (; count < end; count++) {
    let at = done;
    while (at < last && bytes[at] <= SPACE) at++;
    const start = at;
    let value = 0;
    for (; at < last && bytes[at] >= ZERO && bytes[at] <= NINE; at++) value = (value * 10 + bytes[at] - ZERO) | 0;
    if (at === start || at - start > 9 || bytes[at] > SPACE) break;
    values[count] = value;
    done = at;
  }
  scanner.at = done;
  return count;
}

/** `what` names the values for an error. A negative one becomes huge, for the check of its range to find. */
export function indicesOf(values: VtkNumbers, what: string): Uint32Array {
  if (values instanceof Int32Array) return new Uint32Array(values.buffer, values.byteOffset, values.length);
  const indices = new Uint32Array(values);
  finish(
    inRuns(values.length, (start, end) => {
      for (let i = start; i < end; i++)
        if ((indices[i] | 0) !== values[i]) throw new InputError(`${values[i]} is not valid among the ${what}`);
    }),
  );
  return indices;
}
