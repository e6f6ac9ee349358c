// The `.splat` files of antimatter15's viewer: records of a position, three scales, a color with alpha and a rotation.
import { InputError } from '../../base/errors.ts';
import { dataViewOver } from '../binary-numbers.ts';
import type { Content } from '../content.ts';
import { checkPrimitiveCount } from '../limits.ts';
import { type ParsedModel, type ReadContext, runWithPauses } from '../reader.ts';
import { meshOfDraft, modelOfMesh } from '../single-mesh.ts';
import {
  COLOR,
  draftOfSplats,
  OPACITY,
  POSITION,
  ROTATION,
  roomForSplats,
  SCALES,
  TRAINED_VIEW,
  type UnpackSplat,
} from './draft.ts';

const RECORD_BYTES = 32;
const BYTE = 1 / 255;

export async function readSplat(content: Content, context: ReadContext): Promise<ParsedModel> {
  if (content.length % RECORD_BYTES > 0)
    throw new InputError('cut off, or no .splat file: its size is no multiple of 32 bytes');
  const count = content.length / RECORD_BYTES;
  checkPrimitiveCount(count);
  // A splat is longer than its record. So records that lie at the end of the splats are read before those reach them.
  const splats = roomForSplats(count);
  const bytes = new Uint8Array(splats.buffer, splats.byteLength - content.length);
  if ('whole' in content) await content.copyTo(bytes);
  else bytes.set(content);
  const records = dataViewOver(bytes);
  const unpack: UnpackSplat = (index, splat) => unpackRecord(records, index * RECORD_BYTES, splat);
  const notes: string[] = [];
  const draft = await runWithPauses(draftOfSplats(count, unpack, splats), context, 0);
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
