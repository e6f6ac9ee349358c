// The one worker in which this thread's CAD files are meshed, one after another.
import { InputError } from '../../base/errors.ts';
import { Thread } from '../../base/threads/thread.ts';
import type { ReadContext } from '../reader.ts';
import type { CadModel } from './cad-task.ts';
import type { CadFormat } from './formats.ts';
import { releaseOptimizer } from './optimizer.ts';

const REPORT_EVERY_MS = 50;
/** The kernel tells nothing of its progress, so that is estimated from these. */
const [START_MS, MS_PER_MEGABYTE] = [500, 2500];
/** The limit on time is a minute, and another for each megabyte, up to this. */
const MOST_MINUTES = 20;

const thread = new Thread();
let lastTurn: Promise<unknown> = Promise.resolve();

/** Stops at once if `progress` throws, which is how a load is called off. */
export async function meshInThread(format: CadFormat, bytes: Uint8Array, context: ReadContext): Promise<CadModel> {
  const megabytes = bytes.length / 1e6;
  const minutes = Math.min(1 + Math.floor(megabytes), MOST_MINUTES);
  const stop = new AbortController();
  let began: number | undefined;
  const turn = lastTurn.then(() => {
    began = Date.now();
    const fallback = async (input: { format: CadFormat; bytes: Uint8Array }) =>
      (await import('./cad-task.ts')).meshCad(input);
    return thread.call('cad', { format, bytes }, { signal: stop.signal, fallback });
  });
  // A worker that is stopped cannot do this itself.
  lastTurn = turn.then(() => {}, releaseOptimizer);

  async function report(): Promise<void> {
    const ms = began === undefined ? 0 : Date.now() - began;
    if (ms > minutes * 60_000) throw new InputError(`too slow: the CAD kernel did not finish within ${minutes} min`);
    await context.progress(ms / (ms + (START_MS + megabytes * MS_PER_MEGABYTE) / 2));
  }
  let timer: NodeJS.Timeout | undefined;
  try {
    return await new Promise((resolve, reject) => {
      timer = setInterval(() => report().catch(reject), REPORT_EVERY_MS);
      turn.then(resolve, reject);
    });
  } finally {
    clearInterval(timer);
    stop.abort();
  }
}
