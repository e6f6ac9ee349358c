import { InputError } from '../base/errors.ts';
import type { LoadedModel } from '../files/load.ts';
import { type Source, sourceName } from '../files/source.ts';
import { isCutOff } from '../formats/single-mesh.ts';
import type { TextureBacklog } from '../formats/textures.ts';
import type { Subject } from '../picture/picture.ts';
import { type Choices, choiceProblem } from '../settings/options.ts';
import { sceneInPose } from '../settings/pose.ts';

/** Makes a model ready to draw, as plain data that can go to a worker. */
export async function subjectOf(
  model: LoadedModel,
  source: Source,
  choices: Choices,
  backlog?: TextureBacklog,
): Promise<Subject> {
  const problem = choiceProblem(model.scene, choices);
  if (problem) throw new InputError(`${source.path}: ${problem}`);
  if (source.watch?.isRedraw && isCutOff(model.notes)) throw new InputError(`${source.path}: the file is cut off`);
  const scene = sceneInPose(model.scene, choices.joint, source.path);
  await model.loadTextures(backlog);
  const { format, units, notes } = model;
  return { name: sourceName(source), scene, format, units, notes };
}
