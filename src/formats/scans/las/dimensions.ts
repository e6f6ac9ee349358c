// What a point's record holds besides its position and color. The names are those of laspy.
import { dataViewOver, numberAt, TYPE_BYTES, typeCodeOf } from '../../binary-numbers.ts';
import { decodeName } from '../../text/encoding.ts';
import { type LasHeader, STANDARD_BYTES } from './header.ts';

/** One number of a record. */
export interface Dimension {
  readonly name: string;
  readonly at: number;
  readonly type: number;
  /** For some bits of a byte: the lowest of them, and how many. Otherwise both are 0. */
  readonly shift: number;
  readonly bits: number;
  readonly scale: number;
  readonly offset: number;
  /** What stands for no value, before scaling. */
  readonly noData: number;
  /** Whether the file adds it to those of its point format. */
  readonly isExtra?: boolean;
}

const dimension = (name: string, at: number, type: string, shift = 0, bits = 0): Dimension => {
  return { name, at, type: typeCodeOf(type), shift, bits, scale: 1, offset: 0, noData: NaN };
};
const flags = (at: number, shift: number, ...names: string[]): Dimension[] =>
  names.map((name, i) => dimension(name, at, 'u1', shift + i, 1));

/** The offset of red, green and blue in each point format that has them. */
export const COLOR_OFFSETS: Record<number, number | undefined> = { 2: 20, 3: 28, 5: 28, 7: 30, 8: 30, 10: 30 };

/** The most telling come first. */
export function lasDimensionsOf(header: LasHeader): Dimension[] {
  const { pointFormat, minorVersion } = header;
  const isNew = pointFormat >= 6;
  const returnBits = isNew ? 4 : 3;
  // In LAS 1.0, the class has its byte to itself.
  const sharesByte = !isNew && minorVersion > 0;
  return [
    dimension('intensity', 12, 'u2'),
    dimension('classification', isNew ? 16 : 15, 'u1', 0, sharesByte ? 5 : 0),
    ...extraDimensions(header),
    ...(pointFormat === 8 || pointFormat === 10 ? [dimension('nir', 36, 'u2')] : []),
    dimension('return_number', 14, 'u1', 0, returnBits),
    dimension('number_of_returns', 14, 'u1', returnBits, returnBits),
    isNew ? { ...dimension('scan_angle', 18, 'i2'), scale: 0.006 } : dimension('scan_angle', 16, 'i1'),
    dimension('point_source_id', isNew ? 20 : 18, 'u2'),
    ...(pointFormat === 0 || pointFormat === 2 ? [] : [dimension('gps_time', isNew ? 22 : 20, 'f8')]),
    dimension('user_data', 17, 'u1'),
    ...(isNew || sharesByte ? flags(15, isNew ? 0 : 5, 'synthetic', 'key_point', 'withheld') : []),
    ...(isNew ? [...flags(15, 3, 'overlap'), dimension('scanner_channel', 15, 'u1', 4, 2)] : []),
    ...flags(isNew ? 15 : 14, 6, 'scan_direction_flag', 'edge_of_flight_line'),
  ];
}

/** Types 1 to 10 of an extra value. 11 to 20 are pairs of these, and 21 to 30 triples. */
const EXTRA_TYPES = ['u1', 'i1', 'u2', 'i2', 'u4', 'i4', 'u8', 'i8', 'f4', 'f8'];
const DESCRIPTOR_BYTES = 192;
const [HAS_NO_DATA, HAS_SCALE, HAS_OFFSET] = [1, 8, 16];

function extraDimensions({ records, pointFormat, recordBytes }: LasHeader): Dimension[] {
  const descriptors = records['LASF_Spec 4'] ?? new Uint8Array(0);
  const view = dataViewOver(descriptors);
  const found: Dimension[] = [];
  let at = STANDARD_BYTES[pointFormat];
  for (let start = 0; start + DESCRIPTOR_BYTES <= descriptors.length; start += DESCRIPTOR_BYTES) {
    const [code, options] = descriptors.subarray(start + 2);
    // Type 0 is so many bytes of unknown meaning.
    if (code === 0) at += options;
    const nameBytes = descriptors.subarray(start + 4, start + 36);
    const name = decodeName(nameBytes.subarray(0, nameBytes.includes(0) ? nameBytes.indexOf(0) : undefined));
    for (let k = 0; k < Math.min(3, Math.ceil(code / 10)); k++) {
      const type = EXTRA_TYPES[(code - 1) % 10];
      const stated = (place: number, kind = 'f'): number =>
        numberAt(view, start + place + 8 * k, typeCodeOf(`${kind}8`), true);
      const noData = options & HAS_NO_DATA ? stated(40, type[0]) : NaN;
      found.push({
        ...dimension(code > 10 ? `${name}_${k}` : name, at, type),
        scale: options & HAS_SCALE ? stated(112) : 1,
        offset: options & HAS_OFFSET ? stated(136) : 0,
        noData: type === 'f4' ? Math.fround(noData) : noData,
        isExtra: true,
      });
      at += Number(type[1]);
    }
  }
  return found.filter(({ at, type }) => at + TYPE_BYTES[type] <= recordBytes);
}
