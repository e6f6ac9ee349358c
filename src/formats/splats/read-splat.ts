// The `.splat` files of antimatter15's viewer: records of a position, three scales, a color with alpha and a rotation.
import { InputError } from '../../base/errors.ts';
import { dataViewOver } from '../binary-numbers.ts';
import type { Content } from '../content.ts';
import { checkPrimitiveCount } from '../limits.ts';
import { type ParsedModel, type ReadContext, runWithPauses } from '../reader.ts';
import { meshOfDraft, modelOfMesh } from '../single-mesh.ts';
import { COLOR, draftOfSplats, OPACITY, POSITION, ROTATION, SCALES, TRAINED_VIEW } from './draft.ts';

const RECORD_BYTES = 32;
const BYTE = 1 / 255;
const RECORDS_IN_A_PIECE = 4096;

export async function readSplat(content: Content, context: ReadContext): Promise<ParsedModel> {
  if (content.length % RECORD_BYTES > 0)
    throw new InputError('cut off, or no .splat file: its size is no multiple of 32 bytes');
  const count = content.length / RECORD_BYTES;
  checkPrimitiveCount(count);
  const pieceAt = (first: number): DataView =>
    dataViewOver(content.subarray(first * RECORD_BYTES, (first + RECORDS_IN_A_PIECE) * RECORD_BYTES));
  let piece: DataView;
  function unpack(index: number, splat: Float64Array): void {
    const record = index % RECORDS_IN_A_PIECE;
    if (record === 0) piece = pieceAt(index);
    unpackRecord(piece, record * RECORD_BYTES, splat);
  }
  const notes: string[] = [];
  const draft = await runWithPauses(draftOfSplats(count, unpack), context, 0);
  return modelOfMesh('splat', await runWithPauses(meshOfDraft(draft, notes), context), notes, TRAINED_VIEW);
}

function unpackRecord(view: DataView, at: number, splat: Float64Array): void {
  splat[POSITION] = view.getFloat32(at, true);
  splat[POSITION + 1] = view.getFloat32(at + 4, true);
  splat[POSITION + 2] = view.getFloat32(at + 8, true);
  splat[SCALES] = view.getFloat32(at + 12, true);
  splat[SCALES + 1] = view.getFloat32(at + 16, true);
  splat[SCALES + 2] = view.getFloat32(at + 20, true);
  splat[COLOR] = view.getUint8(at + 24) * BYTE;
  splat[COLOR + 1] = view.getUint8(at + 25) * BYTE;
  splat[COLOR + 2] = view.getUint8(at + 26) * BYTE;
  splat[OPACITY] = view.getUint8(at + 27) * BYTE;
  splat[ROTATION] = view.getUint8(at + 28) - 128;
  splat[ROTATION + 1] = view.getUint8(at + 29) - 128;
  splat[ROTATION + 2] = view.getUint8(at + 30) - 128;
  splat[ROTATION + 3] = view.getUint8(at + 31) - 128;
}
