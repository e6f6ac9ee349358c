import { InputError } from '../base/errors.ts';
import { isCutOff } from '../formats/single-mesh.ts';
import type { LoadedModel } from './load.ts';
import { loadSource } from './load-source.ts';
import type { Source } from './source.ts';

/** Reads a frame of a sequence. In a watch, one that is cut off is taken to be half written, and fails. */
export async function loadFrame(
  frame: Source,
  isWatched: boolean,
  onNamed?: (path: string) => void,
): Promise<LoadedModel> {
  const model = await loadSource(frame, { onFile: frame.watch?.onFile, onNamed });
  if (isWatched && isCutOff(model.notes)) throw new InputError(`${frame.path}: the file is cut off`);
  return model;
}
