// The sparse points of a reconstruction, as COLMAP's manual gives them under "Output Format".
import { InputError } from '../../base/errors.ts';
import { inRuns, type Steps } from '../../base/steps.ts';
import { counted } from '../../base/words.ts';
import { Growable } from '../../geometry/growable.ts';
import { dataViewOver, FLOAT64 } from '../binary-numbers.ts';
import { checkPrimitiveCount } from '../limits.ts';
import { type ParsedModel, type ReadContext, runWithPauses } from '../reader.ts';
import { CUT_OFF_NOTE, meshOfDraft, modelOfMesh } from '../single-mesh.ts';
import { latin1, withoutByteOrderMark } from '../text/encoding.ts';
import { Scanner } from '../text/scanner.ts';
import { type BinaryColumn, draftOfColumns } from './columns.ts';

/** Both encodings are read into rows of an id, a position, a color, an error and the length of the track. */
const [ID, POSITION, COLOR, ERROR, TRACK, ROW] = [0, 1, 4, 7, 8, 9];
const BYTES_BEFORE_TRACK = 51;

export async function readColmap(file: Uint8Array, context: ReadContext): Promise<ParsedModel> {
  const notes: string[] = [];
  // The upper half of a binary file's count is zero.
  const values =
    latin1(file.subarray(4, 8)) === '\0\0\0\0'
      ? await runWithPauses(binaryRows(file), context, 0)
      : await textRows(await withoutByteOrderMark(file), context, notes);
  // An error of −1 has not been computed.
  for (let at = ERROR; at < values.length; at += ROW) if (values[at] < 0) values[at] = NaN;
  const table = { view: new DataView(values.buffer), type: FLOAT64, isLittleEndian: true, rows: values.length / ROW };
  const column = (name: string, first: number, width = 1): BinaryColumn => {
    return { ...table, name, width, start: 8 * first, rowStep: 8 * ROW, itemStep: 8 };
  };
  const others = [column('rgb', COLOR, 3), column('error', ERROR), column('track_length', TRACK), column('id', ID)];
  const draft = await runWithPauses(draftOfColumns([column('xyz', POSITION, 3)], others, notes), context);
  const bodyColors = draft.bodyColors && { ...draft.bodyColors, range: 255 };
  const mesh = await runWithPauses(meshOfDraft({ ...draft, bodyColors }, notes), context);
  // The axes are roughly those of the first camera, whose y points down.
  return modelOfMesh('colmap', mesh, notes, { up: '-y' });
}

function* binaryRows(bytes: Uint8Array): Steps<Float64Array> {
  const view = dataViewOver(bytes);
  const count = view.getUint32(0, true);
  const cutOff = (): InputError =>
    new InputError(`cut off: the file ends within the ${counted(count, 'point')} that it promises`);
  const wholeNumberAt = (at: number): number => view.getUint32(at, true) + 2 ** 32 * view.getUint32(at + 4, true);
  if (8 + count * BYTES_BEFORE_TRACK > bytes.length) throw cutOff();
  checkPrimitiveCount(count);
  const values = new Float64Array(count * ROW);
  let at = 8;
  yield* inRuns(count, (from, to) => {
    for (let row = from * ROW; row < to * ROW; row += ROW) {
      if (at + BYTES_BEFORE_TRACK > bytes.length) throw cutOff();
      values[row + ID] = wholeNumberAt(at);
      for (let k = 0; k < 3; k++) {
        values[row + POSITION + k] = view.getFloat64(at + 8 + 8 * k, true);
        values[row + COLOR + k] = view.getUint8(at + 32 + k);
      }
      values[row + ERROR] = view.getFloat64(at + 35, true);
      values[row + TRACK] = wholeNumberAt(at + 43);
      at += BYTES_BEFORE_TRACK + 8 * values[row + TRACK];
    }
  });
  if (at > bytes.length) throw cutOff();
  return values;
}

async function textRows(text: Uint8Array, context: ReadContext, notes: string[]): Promise<Float64Array> {
  const promised = Number(/^# Number of points: (\d+)/m.exec(latin1(text.subarray(0, 1024)))?.[1] ?? 0);
  const scanner = new Scanner(text);
  const [line, rows] = [new Growable(Float64Array, 256), new Growable(Float64Array, text.length / 8)];
  let isCutOff = false;
  await scanner.inSlices(context, (end) => {
    while (scanner.at < end && scanner.findRecord()) {
      const start = scanner.at;
      line.length = 0;
      scanner.appendLine(line);
      // A track is pairs of an image and a feature in it.
      const track = (line.length - TRACK) / 2;
      if (track >= 0 && Number.isInteger(track)) {
        rows.append(line.values, TRACK);
        rows.push(track);
      } else if (scanner.at > text.length) isCutOff = true;
      else throw scanner.error('expected an id, a position, a color, an error and pairs of numbers', start);
    }
    return false;
  });
  if (isCutOff || rows.length / ROW < promised) notes.push(CUT_OFF_NOTE);
  return rows.view();
}
