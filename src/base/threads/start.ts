import { availableParallelism, devNull } from 'node:os';
import { Worker } from 'node:worker_threads';
import { packed } from './parcel.ts';
import type { TaskRequest } from './pool.ts';
import type { JobQueue } from './queue.ts';

/** Bytes for all workers together, if that is at most half of the free memory. */
const MEMORY_BUDGET = 4 * 2 ** 30;
/** A worker is taken to need as much as the process has so far, and at least this. */
const LEAST_WORKER_BYTES = 256 * 2 ** 20;

/** As many of `wanted` as fit in memory and, with the main thread, in the limit on threads. */
export function startWorkers(
  recipe: TaskRequest,
  queue: JobQueue,
  wanted: number,
  limit = availableParallelism(),
): Worker[] {
  const budget = Math.min(MEMORY_BUDGET, process.availableMemory() / 2);
  const fitting = Math.floor(budget / Math.max(LEAST_WORKER_BYTES, process.memoryUsage.rss()));
  const length = Math.min(wanted, limit - 1, fitting);
  if (length === 0) return [];
  const options = {
    workerData: { parcel: packed(recipe), counters: queue.counters },
    execArgv: [],
    // A worker hears no Ctrl-C, and could not stop a converter. Finding none, it leaves such a model to the main thread.
    env: { ...process.env, PATH: devNull },
  };
  return Array.from({ length }, () => new Worker(new URL('./job-worker.js', import.meta.url), options));
}
