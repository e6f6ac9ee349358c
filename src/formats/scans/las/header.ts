// The ASPRS LAS Specification 1.4, R15, sections 2.4 to 2.7. Each version only adds to the header of the last.
import { InputError } from '../../../base/errors.ts';
import type { Vec3 } from '../../../math/vector.ts';
import { dataViewOver } from '../../binary-numbers.ts';
import type { Content } from '../../content.ts';
import { checkPrimitiveCount } from '../../limits.ts';
import { latin1 } from '../../text/encoding.ts';

export interface LasHeader {
  readonly minorVersion: number;
  readonly pointFormat: number;
  readonly isCompressed: boolean;
  readonly count: number;
  /** The offset of the first point. */
  readonly start: number;
  readonly recordBytes: number;
  readonly scale: Vec3;
  readonly offset: Vec3;
  /** The bounds, which writers often fail to keep true. */
  readonly min: Vec3;
  readonly max: Vec3;
  /** The variable length records that say what the numbers mean, by such keys as `LASF_Spec 4`. */
  readonly records: Readonly<Record<string, Uint8Array | undefined>>;
}

/** For each point format, the size of a record without extra bytes. */
export const STANDARD_BYTES = [20, 28, 26, 34, 57, 63, 30, 36, 38, 59, 67];

const [SHORT_HEADER, LONG_HEADER] = [227, 375];
const WANTED_RECORD = /^(LASF_Spec 4|LASF_Projection (2112|34735|34736))$/;
const LONGEST_RECORD = 65_535;

export function readLasHeader(content: Content): LasHeader {
  const bytes = Uint8Array.from(content.subarray(0, LONG_HEADER));
  if (latin1(bytes.subarray(0, 4)) !== 'LASF')
    throw new InputError('not a LAS point cloud: it does not start with LASF');
  const view = dataViewOver(bytes);
  const minorVersion = bytes[25];
  const isLong = minorVersion >= 4 && bytes.length >= SHORT_HEADER && view.getUint16(94, true) >= LONG_HEADER;
  if (bytes.length < (isLong ? LONG_HEADER : SHORT_HEADER))
    throw new InputError('cut off: the file ends in its header');
  const longAt = (at: number): number => (isLong ? Number(view.getBigUint64(at, true)) : 0);
  const vectorAt = (at: number, step: number): Vec3 => {
    const [x, y, z] = [0, 1, 2].map((axis) => view.getFloat64(at + axis * step, true));
    return [x, y, z];
  };

  // LAZ sets one of the two upper bits.
  const pointFormat = bytes[104] & 63;
  const [start, recordBytes] = [view.getUint32(96, true), view.getUint16(105, true)];
  if (pointFormat >= STANDARD_BYTES.length) throw new InputError(`unknown LAS point format ${pointFormat}`);
  if (recordBytes < STANDARD_BYTES[pointFormat])
    throw new InputError(`records of ${recordBytes} bytes are too short for LAS point format ${pointFormat}`);
  const [scale, offset] = [vectorAt(131, 8), vectorAt(155, 8)];
  if (start < SHORT_HEADER || scale.includes(0) || ![...scale, ...offset].every((value) => Math.abs(value) < 1e20))
    throw new InputError('the LAS header is damaged');
  const count = longAt(247) || view.getUint32(107, true);
  checkPrimitiveCount(count);

  const records = {
    ...recordsAt(content, view.getUint16(94, true), view.getUint32(100, true), start, false),
    ...(isLong && recordsAt(content, longAt(235), view.getUint32(243, true), content.length, true)),
  };
  const [max, min, isCompressed] = [vectorAt(179, 16), vectorAt(187, 16), bytes[104] > 63];
  return { minorVersion, pointFormat, isCompressed, count, start, recordBytes, scale, offset, min, max, records };
}

/** Extended records follow the points, and have a longer length. */
function recordsAt(
  content: Content,
  at: number,
  count: number,
  end: number,
  isExtended: boolean,
): LasHeader['records'] {
  const records: Record<string, Uint8Array> = {};
  const headBytes = isExtended ? 60 : 54;
  for (let i = 0; i < count && at + headBytes <= Math.min(end, content.length); i++) {
    const head = content.subarray(at, at + headBytes);
    const view = dataViewOver(head);
    const key = `${latin1(head.subarray(2, 18)).split('\0')[0]} ${view.getUint16(18, true)}`;
    const length = isExtended ? Number(view.getBigUint64(20, true)) : view.getUint16(20, true);
    at += headBytes;
    if (WANTED_RECORD.test(key))
      records[key] = Uint8Array.from(content.subarray(at, at + Math.min(length, LONGEST_RECORD)));
    at += length;
  }
  return records;
}
