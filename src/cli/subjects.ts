import type { LoadedModel } from '../files/load.ts';
import { InputError } from '../formats/reader.ts';
import { CUT_OFF_NOTE } from '../formats/single-mesh.ts';
import type { Subject } from '../viewer/picture.ts';
import { type Choices, choiceProblem } from '../viewer/settings/options.ts';
import { nameOf, type Source } from '../viewer/source.ts';

/** Turns a model, and perhaps one to compare it with, into the pieces of a file. It may add to `notes`. */
export type Painter = (subjects: readonly Subject[], notes: string[]) => AsyncIterable<Uint8Array>;

/** Makes a model ready to draw, as plain data that can go to a worker. */
export async function subjectOf(model: LoadedModel, source: Source, choices: Choices): Promise<Subject> {
  const problem = choiceProblem(model.scene, choices);
  if (problem) throw new InputError(`${source.path}: ${problem}`);
  if (source.watch?.isRedraw && model.notes.includes(CUT_OFF_NOTE))
    throw new InputError(`${source.path}: the file is cut off`);
  await model.loadTextures();
  const { scene, format, units, notes } = model;
  return { name: nameOf(source), scene, format, units, notes };
}
