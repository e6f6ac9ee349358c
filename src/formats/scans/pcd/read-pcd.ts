import { InputError } from '../../../base/errors.ts';
import type { Steps } from '../../../base/steps.ts';
import { counted } from '../../../base/words.ts';
import { dataViewOver, FLOAT32, FLOAT64, TYPE_BYTES, UINT32 } from '../../binary-numbers.ts';
import { checkUnpackedSize } from '../../limits.ts';
import { type ParsedModel, type ReadContext, runWithPauses } from '../../reader.ts';
import { type Appearance, CUT_OFF_NOTE, meshOfDraft, modelOfMesh, SPARE_LINES_NOTE } from '../../single-mesh.ts';
import { withoutByteOrderMark } from '../../text/encoding.ts';
import { withoutCutNumber } from '../../text/last-lines.ts';
import { plainArrayOf, Scanner } from '../../text/scanner.ts';
import { type BinaryColumn, draftOfColumns, isPackedColor, positionColumnsOf } from '../columns.ts';
import { type PcdField, type PcdHeader, readPcdHeader } from './header.ts';
import { unpackLzf } from './lzf.ts';

/** A depth camera sees only one side of things. From a little beside and above it, their depth shows too. */
const BESIDE_CAMERA: Appearance = { up: '-y', isoAngles: [195, 15] };

const isPadding = ({ name, width }: PcdField): boolean => name === '_' || width === 0;
const bytesOf = ({ type, width }: PcdField): number => TYPE_BYTES[type] * width;
const bytesOfAll = (fields: readonly PcdField[]): number => fields.reduce((sum, field) => sum + bytesOf(field), 0);

export async function readPcd(file: Uint8Array, context: ReadContext): Promise<ParsedModel> {
  const bytes = plainArrayOf(await withoutByteOrderMark(file));
  const header = readPcdHeader(bytes);
  const notes: string[] = [];
  const all =
    header.encoding === 'ascii'
      ? await textColumns(bytes, header, context, notes)
      : await runWithPauses(binaryColumns(bytes.subarray(header.end), header), context, 0);
  const columns = all.filter((column) => !isPadding(column));
  const position = positionColumnsOf(columns.filter(({ width }) => width <= 3));
  if (!position) throw new InputError('no geometry: the PCD header has no fields x, y and z');
  const others = columns.filter((column) => !position.includes(column));
  const draft = await runWithPauses(draftOfColumns(position, others, notes), context);
  // A depth camera looks along z, with y down. A laser scanner sees points on both sides of z = 0.
  const isFromCamera = header.isOrganized && !draft.positions.some((value, i) => i % 3 === 2 && value < 0);
  const mesh = await runWithPauses(meshOfDraft(draft, notes), context);
  return modelOfMesh('pcd', mesh, notes, isFromCamera ? BESIDE_CAMERA : { up: 'z' });
}

/** The data has one row after another or, if it `isByField`, all of one field before the next. */
function columnsIn(view: DataView, fields: readonly PcdField[], rows: number, isByField = false): BinaryColumn[] {
  const rowBytes = bytesOfAll(fields);
  let end = 0;
  return fields.map((field) => {
    const start = end;
    end += bytesOf(field) * (isByField ? rows : 1);
    const rowStep = isByField ? bytesOf(field) : rowBytes;
    return { ...field, view, rows, start, rowStep, itemStep: TYPE_BYTES[field.type], isLittleEndian: true };
  });
}

function* binaryColumns(data: Uint8Array, { fields, count, encoding }: PcdHeader): Steps<BinaryColumn[]> {
  const view = dataViewOver(data);
  const isPacked = encoding === 'binary_compressed';
  const needed = isPacked ? 8 + (data.length < 8 ? 0 : view.getUint32(0, true)) : count * bytesOfAll(fields);
  if (needed > data.length)
    throw new InputError(`cut off: the file ends within the ${counted(count, 'point')} that its header promises`);
  if (!isPacked) return columnsIn(view, fields, count);

  const size = view.getUint32(4, true);
  checkUnpackedSize(size, needed);
  // PCL leaves padding out of compressed data, and other writers keep it.
  const stored = [fields, fields.filter((field) => !isPadding(field))].find((all) => count * bytesOfAll(all) === size);
  if (!stored) throw new InputError(`the compressed data does not hold the ${counted(count, 'point')} of the header`);
  return columnsIn(dataViewOver(yield* unpackLzf(data.subarray(8, needed), size)), stored, count, true);
}

async function textColumns(
  bytes: Uint8Array,
  { fields, count, end }: PcdHeader,
  context: ReadContext,
  notes: string[],
): Promise<BinaryColumn[]> {
  const scanner = new Scanner(withoutCutNumber(bytes), end);
  const widthOf = (some: readonly PcdField[]): number => some.reduce((sum, { width }) => sum + width, 0);
  const unpadded = fields.filter((field) => !isPadding(field));
  const room = Math.ceil((bytes.length - end) / 2);
  const firstRow = new Scanner(bytes, end);
  firstRow.findRecord();
  const firstWidth = firstRow.numbers(new Float64Array(room), 0, room);
  const stored = firstWidth === widthOf(unpadded) ? unpadded : fields;
  const width = widthOf(stored);

  // One more number shows a row that is too long.
  const values = new Float64Array(Math.min(count * width, room) + 1);
  let rows = 0;
  await scanner.inSlices(context, (sliceEnd) => {
    for (; rows < count && scanner.at < sliceEnd && scanner.findRecord(); scanner.nextLine()) {
      const found = scanner.numbers(values, rows * width, width + 1);
      if (found === width) rows++;
      else if (found > width || !scanner.isCutOff())
        throw scanner.error(`expected ${counted(width, 'value')}, but found ${found > width ? 'more' : found}`);
    }
    return rows === count;
  });
  if (rows < count) notes.push(CUT_OFF_NOTE);
  else if (scanner.findRecord()) notes.push(SPARE_LINES_NOTE);

  const wide = stored.map((field) => ({ ...field, type: FLOAT64 }));
  return columnsIn(new DataView(values.buffer), wide, rows).map((column, i) =>
    isPackedColor(stored[i]) ? packedAgain(column, stored[i].type) : column,
  );
}

/** Puts the four bytes of each color in place of the number that was written for them. */
function packedAgain(column: BinaryColumn, type: number): BinaryColumn {
  const { view, start, rowStep, rows } = column;
  for (let at = start; at < rows * rowStep; at += rowStep) {
    const value = view.getFloat64(at, true);
    // Some writers declare a float, and print its bits as a whole number.
    const isBits = type !== FLOAT32 || (Number.isInteger(value) && value >= 2 ** 24 && value < 2 ** 32);
    if (isBits) view.setUint32(at, value, true);
    else view.setFloat32(at, value, true);
  }
  return { ...column, type: UINT32 };
}
