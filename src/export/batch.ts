// The same work on each of many models, several at a time.

import { type Jobs, Pool, type TaskRequest } from '../base/threads/pool.ts';
import { statsOf } from '../files/disk.ts';
import type { LoadedModel } from '../files/load.ts';
import { loadSource } from '../files/load-source.ts';
import type { Source } from '../files/source.ts';
import type { Progress } from '../terminal/progress.ts';
import { loadShown, reportingFailure } from './loading.ts';

/** Workers leave larger models to the main thread, so that only one of them is in memory at a time. */
const MOST_WORKER_BYTES = 32 * 2 ** 20;
/** About how many times larger a gzipped model is once unpacked. */
const GZIP_RATIO = 4;

/** `sought` lists every file that the load looked for, found or not. */
type Make<Result> = (model: LoadedModel, source: Source, sought: readonly string[]) => Promise<Result>;

/** Refuses a large model, and a pipe or device, which the main thread could not read again after a failure. */
async function makeInWorker<Result>(source: Source, make: Make<Result>): Promise<Result> {
  const refusal = new AbortController();
  const sought: string[] = [];
  let bytes = 0;
  function onFile(path: string): void {
    sought.push(path);
    const stats = statsOf(path);
    bytes += (stats?.size ?? 0) * (/\.gz$/i.test(path) ? GZIP_RATIO : 1);
    if (bytes > MOST_WORKER_BYTES || path.startsWith('/dev/') || stats?.isFile() === false) refusal.abort();
    refusal.signal.throwIfAborted();
  }
  const result = await make(await loadSource(source, { onFile, signal: refusal.signal }), source, sought);
  // A texture that was refused would pass for a damaged one.
  refusal.signal.throwIfAborted();
  return result;
}

/**
 * A job for each source. Only the main thread passes `progress` and `named`, which collects the files that its models
 * name. It repeats each job that fails in a worker, so `named` has the files of every model that failed.
 */
export function modelJobs<Result>(
  sources: readonly Source[],
  progress: Progress | undefined,
  make: Make<Result>,
  named?: Set<string>,
): Jobs<Result> {
  async function run(index: number): Promise<Result> {
    if (!progress) return makeInWorker(sources[index], make);
    const sought: string[] = [];
    const model = await loadShown(sources, index, progress, {
      onFile: (path) => sought.push(path),
      onNamed: (path) => named?.add(path),
    });
    return make(model, sources[index], sought);
  }
  return { count: sources.length, run };
}

/** Hands each result to `use`, in order. A model that fails is named, and the rest go on. */
export async function forEachResult<Result>(
  jobs: Jobs<Result>,
  recipe: TaskRequest & { setup: { sources: readonly Source[] } },
  progress: Progress,
  use: (result: Result, index: number) => Promise<void>,
  onFailure?: (index: number) => Promise<void>,
): Promise<void> {
  // A watch must hear of each file before it is read.
  const pool = new Pool(jobs, recipe.setup.sources.some(({ watch }) => watch) ? undefined : recipe);
  try {
    for (let index = 0; index < jobs.count; index++) {
      const isDone = await reportingFailure(progress, async () => use(await pool.next(), index));
      if (!isDone) await onFailure?.(index);
    }
  } finally {
    pool.close();
  }
}
