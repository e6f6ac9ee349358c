// One array, as `numpy.lib.format` describes it: a signature, a version, a Python dictionary, and the numbers.
import { InputError } from '../../../base/errors.ts';
import { dataViewOver, TYPE_BYTES, typeCodeOf } from '../../binary-numbers.ts';
import { decodeName, latin1 } from '../../text/encoding.ts';
import type { BinaryColumn } from '../columns.ts';

/** An array that is whole, but is no table of numbers. */
export class UnusableArrayError extends InputError {}

/** Such as `'<f4'` or, in a structured array, `('normal', '<f4', (3,))`. */
const PLAIN_TYPE = /['"]descr['"]: *['"]([^'"]*)['"]/;
const MEMBER = /\(['"]([^'"]*)['"], *['"]([^'"]*)['"](?:, *\(([\dL, ]*)\))?\)/g;
const LONGEST_HEADER = 65_535;

const sizesIn = (tuple = ''): number[] => (tuple.match(/\d+/g) ?? []).map(Number);
const productOf = (sizes: readonly number[]): number => sizes.reduce((product, size) => product * size, 1);

/** `type` is −1 for text, padding, complex numbers and dates. */
function itemOf(description: string): { type: number; bytes: number; isLittleEndian: boolean } {
  const [, order, kind, size] = /^([<>|=]?)([a-zA-Z])(\d{0,9})/.exec(description) ?? [];
  if (kind === 'O') {
    throw new UnusableArrayError('holds pickled Python objects, which are not safe to read: save arrays of numbers');
  }
  if (!size) throw new InputError('the NumPy header names no known type');
  const type = typeCodeOf((kind === 'b' ? 'u' : kind) + size);
  return { type, bytes: Number(size) * (kind === 'U' ? 4 : 1), isLittleEndian: order !== '>' };
}

/** A plain array is one column with the given name. A structured one has a column for each member that is a number. */
export function npyColumns(bytes: Uint8Array, name: string): BinaryColumn[] {
  if (bytes.length < 12 || latin1(bytes.subarray(0, 6)) !== '\x93NUMPY') throw new InputError('not a NumPy array');
  const view = dataViewOver(bytes);
  const [headerStart, length] = bytes[6] === 1 ? [10, view.getUint16(8, true)] : [12, view.getUint32(8, true)];
  const start = headerStart + length;
  const header = decodeName(bytes.subarray(headerStart, headerStart + Math.min(length, LONGEST_HEADER)));
  const tuple = /['"]shape['"]: *\(([\dL, ]*)\)/.exec(header)?.[1];
  if (tuple === undefined || start > bytes.length) throw new InputError('the NumPy header is cut off or damaged');
  const shape = sizesIn(tuple);
  const shapeText = `(${shape.join(', ').slice(0, 40)})`;
  function checkSize(itemBytes: number): void {
    if (!(start + productOf(shape) * itemBytes <= bytes.length))
      throw new InputError(`cut off: the file ends within the array of shape ${shapeText} that its header promises`);
  }
  if (shape.includes(0)) throw new UnusableArrayError(`no geometry: the array of shape ${shapeText} is empty`);

  const plain = PLAIN_TYPE.exec(header)?.[1];
  if (plain === undefined) {
    if (/, *\[|\(\(/.test(header)) throw new UnusableArrayError('the array has nested members: save a plain array');
    let rowStep = 0;
    const members = [...header.matchAll(MEMBER)].map(([, name, description, sizes]) => {
      const { type, bytes: itemStep, isLittleEndian } = itemOf(description);
      const member = { name, type, isLittleEndian, itemStep, width: productOf(sizesIn(sizes)), start: start + rowStep };
      rowStep += member.width * itemStep;
      return member;
    });
    checkSize(rowStep);
    const numbers = members.filter(({ type, width }) => type >= 0 && width > 0);
    return numbers.map((member) => ({ ...member, view, rowStep, rows: productOf(shape) }));
  }

  const { type, isLittleEndian } = itemOf(plain);
  if (type < 0) throw new UnusableArrayError(`the array's type, ${plain.slice(0, 20)}, is no type of real numbers`);
  const size = TYPE_BYTES[type];
  checkSize(size);
  // Axes of length 1, as in a batch of one cloud, change nothing.
  const [rows = 1, width = 1, ...more] = shape.length > 2 ? shape.filter((size) => size > 1) : shape;
  if (more.length > 0) {
    throw new UnusableArrayError(
      `an array of shape ${shapeText} may be a batch, a picture or a volume: save one cloud, as N x 3`,
    );
  }
  const [rowStep, itemStep] = /['"]fortran_order['"]: *True/.test(header) ? [size, rows * size] : [width * size, size];
  return [{ name, view, type, isLittleEndian, rows, width, start, rowStep, itemStep }];
}
