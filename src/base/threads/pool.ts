import { setImmediate } from 'node:timers/promises';
import type { Worker } from 'node:worker_threads';
import { UsageError } from '../errors.ts';
import { JobQueue } from './queue.ts';
import { startWorkers } from './start.ts';

/** Jobs that can be done in any order, by any thread, and again. A result is plain data that nothing reuses. */
export interface Jobs<Result> {
  readonly count: number;
  run(index: number): Result | Promise<Result>;
}

/** The name of a function that makes jobs, and the plain data that it takes. */
export interface TaskRequest {
  readonly task: string;
  readonly setup: unknown;
}

/** Work that is over by then starts no thread. */
const FIRST_LOOK_MS = 200;
/** The work that makes up for a thread's start, and for its compiling the hot loops anew. */
const WORTH_A_THREAD_MS = 500;
/** The results that may wait for their turn. */
const AHEAD_PER_WORKER = 6;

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
  private workers: Worker[] = [];
  private turn = 0;
  private isClosed = false;
  private wake = (): void => {};

  /**
   * `recipe` tells a worker how to make the same jobs. Without it, there are no workers. A few long jobs cannot wait to
   * be timed, and give `expectedMs`.
   */
  constructor(jobs: Jobs<Result>, recipe: TaskRequest | undefined, expectedMs?: number) {
    this.jobs = jobs;
    const limit = threadLimit();
    if (!recipe || jobs.count < 2 || limit === 1) return;
    if (expectedMs !== undefined) this.addWorkers(recipe, limit, expectedMs);
    else this.timer = setInterval(() => this.addWorkers(recipe, limit, this.leftMs), FIRST_LOOK_MS).unref();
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
    for (const worker of this.workers.splice(0)) void worker.terminate();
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

  private addWorkers(recipe: TaskRequest, limit: number | undefined, leftMs: number): void {
    const wanted = Math.min(this.jobs.count - Math.max(this.queue.claimed, 1), Math.floor(leftMs / WORTH_A_THREAD_MS));
    if (wanted === 0) return;
    clearInterval(this.timer);
    try {
      this.workers = startWorkers(recipe, this.queue, wanted, limit);
    } catch {
      // As when there is no memory to share. The work is only slower.
      this.close();
    }
    for (const worker of this.workers) {
      worker.on('message', ([index, ...results]: [number, Result?]) => {
        this.ready.set(index, () => (results.length > 0 ? (results[0] as Result) : this.jobs.run(index)));
        this.wake();
      });
      for (const ending of ['error', 'messageerror', 'exit']) worker.on(ending, () => this.close());
    }
    this.openJobs();
  }
}
