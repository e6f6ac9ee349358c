import { InputError } from '../../base/errors.ts';
import { checkSceneLimits } from '../limits.ts';
import type { ParsedModel, ReadContext } from '../reader.ts';
import { readWithThree } from './read-with-three.ts';
import type { LoaderJob } from './task.ts';

/** Undefined if assimp is not there, or fails. */
async function readWithAssimp({ loader, bytes }: LoaderJob, context: ReadContext): Promise<ParsedModel | undefined> {
  const { convertedReader } = await import('../converted/converted.ts');
  return convertedReader(loader)(bytes, context).catch((error) => {
    if (error instanceof InputError) return undefined;
    throw error;
  });
}

/** For a format that assimp reads too. It gets the files that three.js fails on, or finds nothing in. */
export async function readWithThreeOrAssimp(job: LoaderJob, context: ReadContext): Promise<ParsedModel> {
  let model: ParsedModel;
  try {
    model = await readWithThree(job, context);
  } catch (error) {
    const mayHelp = error instanceof InputError && !/^(too large|a cycle)/.test(error.message);
    const converted = mayHelp && (await readWithAssimp(job, context));
    if (converted) return converted;
    throw error;
  }
  if (checkSceneLimits(model.scene.root).primitives > 0) return model;
  const converted = await readWithAssimp(job, context);
  if (!converted || checkSceneLimits(converted.scene.root).primitives === 0) return model;
  converted.notes.push('the file has no faces: showing what assimp draws in their place, such as a skeleton');
  return converted;
}
