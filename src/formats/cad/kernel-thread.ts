// The one worker in which this thread's CAD files are meshed.
import { InputError } from '../../base/errors.ts';
import { InTurn } from '../../base/threads/in-turn.ts';
import { Thread } from '../../base/threads/thread.ts';
import { counted } from '../../base/words.ts';
import type { ReadContext } from '../reader.ts';
import type { CadFile, CadModel } from './cad-task.ts';
import { releaseOptimizer } from './optimizer.ts';

/** The kernel tells nothing of its progress, so that is estimated from these. */
const [START_MS, MS_PER_MEGABYTE] = [500, 2000];
/** The limit on time, which is some fifty times what a file usually needs. */
const [LEAST_SECONDS, SECONDS_PER_MEGABYTE, MOST_SECONDS] = [30, 120, 1800];

const [thread, turns] = [new Thread(), new InTurn()];

const fallback = async (file: CadFile): Promise<CadModel> => (await import('./cad-task.ts')).meshCad(file);

/** Stops at once if `progress` throws, which is how a load is called off. */
export function meshInThread(file: CadFile, context: ReadContext): Promise<CadModel> {
  const megabytes = file.bytes.length / 1e6;
  const seconds = Math.min(LEAST_SECONDS + Math.round(megabytes * SECONDS_PER_MEGABYTE), MOST_SECONDS);
  return turns.run(
    // A worker that is stopped cannot release the optimizer itself.
    (signal) => thread.call('cad', file, { signal, fallback }).finally(releaseOptimizer),
    async (ms) => {
      if (ms > seconds * 1000)
        throw new InputError(`too slow: the CAD kernel did not finish in ${counted(seconds, 'second')}`);
      await context.progress(ms / (ms + (START_MS + megabytes * MS_PER_MEGABYTE) / 2));
    },
  );
}
