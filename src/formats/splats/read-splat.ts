// The `.splat` files of antimatter15's viewer: records of a position, three scales, a color with alpha and a rotation.
import { InputError } from '../../base/errors.ts';
import { inRuns } from '../../base/steps.ts';
import { dataViewOver } from '../binary-numbers.ts';
import { checkPrimitiveCount } from '../limits.ts';
import { type ParsedModel, type ReadContext, runWithPauses } from '../reader.ts';
import { meshOfDraft, modelOfMesh } from '../single-mesh.ts';
import { blankSplats, draftOfSplats, TRAINED_VIEW } from './columns.ts';

const [SCALES, COLOR, ALPHA, ROTATION, RECORD] = [12, 24, 27, 28, 32];

export async function readSplat(bytes: Uint8Array, context: ReadContext): Promise<ParsedModel> {
  if (bytes.length % RECORD > 0)
    throw new InputError('cut off, or no .splat file: its size is no multiple of 32 bytes');
  const count = bytes.length / RECORD;
  checkPrimitiveCount(count);
  const view = dataViewOver(bytes);
  const columns = blankSplats(count);
  const { positions, scales, rotations, colors, opacities } = columns;
  function unpack(from: number, to: number): void {
    for (let i = from, at = from * RECORD; i < to; i++, at += RECORD) {
      for (let k = 0; k < 3; k++) {
        positions[i * 3 + k] = view.getFloat32(at + 4 * k, true);
        scales[i * 3 + k] = view.getFloat32(at + SCALES + 4 * k, true);
        colors[i * 3 + k] = bytes[at + COLOR + k] / 255;
      }
      opacities[i] = bytes[at + ALPHA] / 255;
      for (let k = 0; k < 4; k++) rotations[i * 4 + k] = bytes[at + ROTATION + k] - 128;
    }
  }
  await runWithPauses(inRuns(count, unpack), context, 0);
  const notes: string[] = [];
  const draft = await runWithPauses(draftOfSplats(columns), context);
  return modelOfMesh('splat', await runWithPauses(meshOfDraft(draft, notes), context), notes, TRAINED_VIEW);
}
