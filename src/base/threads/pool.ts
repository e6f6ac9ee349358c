import { availableParallelism } from 'node:os';
import { setImmediate } from 'node:timers/promises';
import { UsageError } from '../errors.ts';
import { finish } from '../steps.ts';
import { JobQueue } from './queue.ts';
import { shareable } from './share.ts';
import { Thread } from './thread.ts';

/** Jobs that can be done in any order, by any thread, and again. A result is plain data that nothing reuses. */
export interface Jobs<Result> {
  readonly count: number;
  /** For jobs that take much memory. `TTYMESH_THREADS` overrides it. */
  readonly mostThreads?: number;
  run(index: number): Result | Promise<Result>;
}

/** The functions that make jobs, by name. `cli/tasks.ts` fills this in. */
// biome-ignore lint/suspicious/noEmptyInterface: only an interface can be filled in from another file
export interface JobMakers {}

/** The name of a function that makes jobs, and the plain data that it takes. */
export type TaskRequest = {
  [Name in keyof JobMakers]: { readonly task: Name; readonly setup: Parameters<JobMakers[Name]>[0] };
}[keyof JobMakers];

/** How often the remaining work is estimated. Work that is over before the first estimate starts no thread. */
const ESTIMATE_EVERY_MS = 200;
/** A thread needs this much work to make up for starting, and for compiling the hot loops again. */
const WORTH_A_THREAD_MS = 500;
/** How many results may wait for their turn. */
const AHEAD_PER_WORKER = 6;
/** Bytes for all workers together, if that is at most half of the free memory. */
const MEMORY_BUDGET = 4 * 2 ** 30;
/** A worker is assumed to need as much memory as the process has so far, and at least this. */
const LEAST_WORKER_BYTES = 256 * 2 ** 20;

function workersThatFit(): number {
  const budget = Math.min(MEMORY_BUDGET, process.availableMemory() / 2);
  return Math.floor(budget / Math.max(LEAST_WORKER_BYTES, process.memoryUsage.rss()));
}

function threadLimit(): number | undefined {
  const given = process.env.TTYMESH_THREADS;
  if (given && !/^[1-9]\d*$/.test(given)) {
    throw new UsageError(`TTYMESH_THREADS takes a whole number from 1, not '${given}'`);
  }
  return given ? Number(given) : undefined;
}

/**
 * Gives the results of jobs in their order. The main thread does jobs too, and takes on workers once the work proves
 * long. It does again whatever a worker fails at, so that errors are those of a single thread.
 */
export class Pool<Result> {
  private readonly jobs: Jobs<Result>;
  private readonly queue = new JobQueue();
  /** By index: what gives a job's result, or throws its error. */
  private readonly ready = new Map<number, () => Result | Promise<Result>>();
  private readonly began = performance.now();
  private readonly timer?: NodeJS.Timeout;
  private workers: Thread[] = [];
  private turn = 0;
  private isClosed = false;
  private wake = (): void => {};

  /**
   * `recipe` tells a worker how to make the same jobs. Without it, there are no workers. `expectedMs` is for work
   * that consists of a few long jobs, where timing the first would start the workers too late.
   */
  constructor(jobs: Jobs<Result>, recipe: TaskRequest | undefined, expectedMs?: number) {
    this.jobs = jobs;
    const limit = threadLimit() ?? Math.min(jobs.mostThreads ?? Infinity, availableParallelism());
    if (!recipe || jobs.count < 2 || limit === 1) return;
    if (expectedMs !== undefined) this.addWorkers(recipe, limit, expectedMs);
    else this.timer = setInterval(() => this.addWorkers(recipe, limit, this.leftMs), ESTIMATE_EVERY_MS).unref();
  }

  /** The next job's result, or its error. */
  async next(): Promise<Result> {
    const index = this.turn++;
    this.openJobs();
    // Signals and the workers' results arrive between jobs.
    if (index > 0) await setImmediate();
    while (!this.ready.has(index) && !this.isClosed) await this.helpOrWait();
    const give = this.ready.get(index) ?? (() => this.jobs.run(index));
    this.ready.delete(index);
    return give();
  }

  /** Ends the workers. Any jobs that are left fall to the main thread. */
  close(): void {
    clearInterval(this.timer);
    this.isClosed = true;
    for (const worker of this.workers.splice(0)) worker.close();
    this.wake();
  }

  private openJobs(): void {
    this.queue.openUpTo(Math.min(this.jobs.count, this.turn + this.workers.length * AHEAD_PER_WORKER));
  }

  private async helpOrWait(): Promise<void> {
    const index = this.queue.claim();
    if (index === undefined) return new Promise((resolve) => (this.wake = resolve));
    const result = (async () => this.jobs.run(index))();
    this.ready.set(index, () => result);
    await result.catch(() => {});
    if (this.workers.length > 0) await setImmediate();
  }

  private get leftMs(): number {
    const { claimed } = this.queue;
    return ((this.jobs.count - claimed) * (performance.now() - this.began)) / Math.max(1, claimed);
  }

  private addWorkers(recipe: TaskRequest, limit: number, leftMs: number): void {
    const wanted = Math.min(this.jobs.count - Math.max(this.queue.claimed, 1), Math.floor(leftMs / WORTH_A_THREAD_MS));
    if (wanted === 0) return;
    clearInterval(this.timer);
    const length = Math.min(wanted, limit - 1, workersThatFit());
    this.workers = Array.from({ length }, () => new Thread());
    // If a worker fails, as when memory runs out, the work is only slower.
    if (length > 0) this.collectResults(recipe).catch(() => this.close());
    this.openJobs();
  }

  private async collectResults(recipe: TaskRequest): Promise<void> {
    const input = { recipe: finish(shareable(recipe)), counters: this.queue.counters };
    const collect = async (worker: Thread): Promise<void> => {
      for await (const { index, isDone, result } of worker.stream('jobs', input)) {
        this.ready.set(index, () => (isDone ? (result as Result) : this.jobs.run(index)));
        this.wake();
      }
    };
    await Promise.all(this.workers.map(collect));
  }
}
