// Numbers of any type in binary files.

/** A type's place in this list is its code. The names are NumPy's: signed, unsigned or float, and then the bytes. */
const NUMBER_TYPES = ['i1', 'u1', 'i2', 'u2', 'i4', 'u4', 'f4', 'f8', 'i8', 'u8', 'f2'];
export const TYPE_BYTES = Uint8Array.from(NUMBER_TYPES, (name) => Number(name[1]));
export const [UINT8, UINT32, FLOAT32, FLOAT64] = [1, 5, 6, 7];

/** The code of a type such as `u2`, or −1. */
export const typeCodeOf = (name: string): number => NUMBER_TYPES.indexOf(name);

export const isFloatType = (type: number): boolean => NUMBER_TYPES[type][0] === 'f';

/** Whether float32 holds every number of this type exactly. */
export const fitsFloat32 = (type: number): boolean => type === FLOAT32 || TYPE_BYTES[type] < 4;

export const dataViewOver = (bytes: Uint8Array): DataView => new DataView(bytes.buffer, bytes.byteOffset, bytes.length);

/** The commonest types come first. */
export function numberAt(view: DataView, at: number, type: number, isLittleEndian: boolean): number {
  if (type === 6) return view.getFloat32(at, isLittleEndian);
  if (type === 4) return view.getInt32(at, isLittleEndian);
  if (type === 1) return view.getUint8(at);
  if (type === 5) return view.getUint32(at, isLittleEndian);
  if (type === 7) return view.getFloat64(at, isLittleEndian);
  if (type === 0) return view.getInt8(at);
  if (type === 2) return view.getInt16(at, isLittleEndian);
  if (type === 3) return view.getUint16(at, isLittleEndian);
  if (type === 10) return halfFloatOf(view.getUint16(at, isLittleEndian));
  const [low, high] = isLittleEndian ? [at, at + 4] : [at + 4, at];
  const upper = type === 8 ? view.getInt32(high, isLittleEndian) : view.getUint32(high, isLittleEndian);
  return upper * 2 ** 32 + view.getUint32(low, isLittleEndian);
}

/** IEEE 754's binary16: a sign, 5 bits of exponent and 10 of fraction. */
function halfFloatOf(bits: number): number {
  const sign = bits >> 15 ? -1 : 1;
  const exponent = (bits >> 10) & 31;
  const fraction = bits & 1023;
  if (exponent === 31) return fraction ? NaN : sign * Infinity;
  return (sign * (exponent ? (1024 + fraction) * (1 << exponent) : 2 * fraction)) / 2 ** 25;
}
