// VTK's arrays of numbers, as text and as bytes. All become doubles, so that the loops over them see one type.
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

export type VtkNumberType = keyof typeof ARRAY_TYPES | 'int64' | 'uint64' | 'bit';

export const isVtkNumberType = (name: string): name is VtkNumberType =>
  Object.hasOwn(ARRAY_TYPES, name) || /^(u?int64|bit)$/.test(name);

export const bytesPerNumber = (type: VtkNumberType): number => Number(/\d+/.exec(type) ?? 1) / 8;

/** As many whole numbers as the bytes hold. */
export function decodeVtkNumbers(bytes: Uint8Array, type: VtkNumberType, isBigEndian: boolean): Float64Array {
  const size = bytesPerNumber(type);
  const count = Math.floor(bytes.length / size);
  if (type === 'bit') return new Float64Array(count).map((_, i) => (bytes[i >> 3] >> (7 - (i & 7))) & 1);
  // A copy is aligned, and may be changed.
  const { buffer } = new Uint8Array(bytes.subarray(0, count * size));
  if (isBigEndian && size > 1) Buffer.from(buffer)[size === 2 ? 'swap16' : size === 4 ? 'swap32' : 'swap64']();
  if (type === 'float64') return new Float64Array(buffer);
  if (type !== 'int64' && type !== 'uint64') return new Float64Array(new ARRAY_TYPES[type](buffer));
  const [values, low] = [new Float64Array(buffer), new Uint32Array(buffer)];
  const high = type === 'int64' ? new Int32Array(buffer) : low;
  for (let i = 0; i < count; i++) values[i] = high[2 * i + 1] * 2 ** 32 + low[2 * i];
  return values;
}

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

/** `what` names the values for an error. */
export function wholeNumbersOf(values: Float64Array, what: string): Uint32Array {
  const whole = new Uint32Array(values);
  finish(
    inRuns(values.length, (start, end) => {
      for (let i = start; i < end; i++)
        if (whole[i] !== values[i]) throw new InputError(`${values[i]} is not valid among the ${what}`);
    }),
  );
  return whole;
}
