import { InputError } from '../../base/errors.ts';
import type { ParsedModel, ReadContext } from '../reader.ts';
import { readWithThree } from './read-with-three.ts';
import type { LoaderJob } from './task.ts';

/** For a format that assimp reads too: it gets the files that three.js fails on. If it fails as well, the first cause stands. */
export async function readWithThreeOrAssimp(job: LoaderJob, context: ReadContext): Promise<ParsedModel> {
  try {
    return await readWithThree(job, context);
  } catch (error) {
    if (!(error instanceof InputError) || !context.convert || /^(too large|a cycle)/.test(error.message)) throw error;
    const { convertedReader } = await import('../converted/converted.ts');
    return convertedReader(job.loader)(job.bytes, context).catch((second) => {
      throw second instanceof InputError ? error : second;
    });
  }
}
