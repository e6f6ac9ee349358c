import { on } from 'node:events';
import { setImmediate } from 'node:timers/promises';
import { type ResourceLimits, Worker, workerData } from 'node:worker_threads';
import { InputError } from '../errors.ts';
import { isProcessClaimed } from './own-process.ts';
import { resultsOf, type TaskReply } from './results.ts';
import { shareable } from './share.ts';

/**
 * The functions that a thread can run, by name. Each takes plain data, and returns a result or yields several.
 * `cli/tasks.ts` fills this in.
 */
// biome-ignore lint/suspicious/noEmptyInterface: only an interface can be filled in from another file
export interface Tasks {}

type Input<Name extends keyof Tasks> = Parameters<Tasks[Name]>[0];
type Returned<Name extends keyof Tasks> = Awaited<ReturnType<Tasks[Name]>>;
type Output<Name extends keyof Tasks> = Returned<Name> extends AsyncIterable<infer Item> ? Item : Returned<Name>;

interface ThreadOptions {
  /** Lets the process end in the middle of a task. */
  readonly isBackground?: boolean;
  readonly resourceLimits?: ResourceLimits;
}

interface RunOptions<Name extends keyof Tasks> {
  /** Stops the worker at once, even in the middle of a loop. The run then rejects with the signal's reason. */
  readonly signal?: AbortSignal;
  /** Runs on this thread if the worker's script is missing, as it is in the sources and in another program's bundle. */
  fallback?(input: Input<Name>): Promise<Returned<Name>>;
}

/** Whether this code runs in one of our workers, as opposed to the main thread or a worker of another program. */
export const IS_TASK_THREAD = workerData?.program === 'ttymesh';

/** Whether we may change what holds for the whole process, from any of its threads. */
export const ownsProcess = (): boolean => (IS_TASK_THREAD ? workerData.ownsProcess : isProcessClaimed());

/**
 * A worker thread that runs one task at a time. It starts with the first, keeps what it has loaded for the next, and
 * does not keep the process alive in between. The input is copied or shared, and never transferred: see "Hot loops" in
 * docs/internals.md.
 */
export class Thread {
  private worker?: Worker;
  private readonly options: ThreadOptions;

  constructor(options: ThreadOptions = {}) {
    this.options = options;
  }

  /** The task's result, or the last that it yields. */
  async call<Name extends keyof Tasks>(
    task: Name,
    input: Input<Name>,
    options?: RunOptions<Name>,
  ): Promise<Output<Name>> {
    let last: Output<Name> | undefined;
    for await (last of this.stream(task, input, options));
    return last as Output<Name>;
  }

  /** The task's results, as they come. Leaving the loop early stops the task. */
  async *stream<Name extends keyof Tasks>(
    task: Name,
    input: Input<Name>,
    { signal, fallback }: RunOptions<Name> = {},
  ): AsyncGenerator<Output<Name>> {
    try {
      return yield* this.inWorker(task, input, signal) as AsyncGenerator<Output<Name>>;
    } catch (error) {
      signal?.throwIfAborted();
      if (!fallback || !String((error as NodeJS.ErrnoException).code).endsWith('MODULE_NOT_FOUND')) throw error;
    }
    for await (const result of resultsOf<Output<Name>>(await fallback(input))) {
      yield result;
      await setImmediate();
      signal?.throwIfAborted();
    }
  }

  /** Ends the worker. A task that is under way rejects, and a later one starts a new worker. */
  close(): void {
    void this.worker?.terminate();
    this.worker = undefined;
  }

  private start(): Worker {
    const data = { program: 'ttymesh', ownsProcess: ownsProcess() };
    const options = { workerData: data, execArgv: [], resourceLimits: this.options.resourceLimits };
    const worker = new Worker(new URL('./ttymesh-worker.js', import.meta.url), options);
    // A worker that fails between two tasks must not end the process.
    return worker.on('error', () => worker === this.worker && this.close());
  }

  private async *inWorker(task: string, input: unknown, signal?: AbortSignal): AsyncGenerator<unknown> {
    signal?.throwIfAborted();
    this.worker ??= this.start();
    const { worker } = this;
    const replies = on(worker, 'message', { signal, close: ['exit'] }) as AsyncIterable<[TaskReply]>;
    if (this.options.isBackground) worker.unref();
    else worker.ref();
    let hasEnded = false;
    try {
      const copying = shareable(input);
      let step = copying.next();
      for (; !step.done; step = copying.next()) await setImmediate(undefined, { signal });
      worker.postMessage({ task, input: step.value });
      for await (const [reply] of replies) {
        signal?.throwIfAborted();
        hasEnded = reply.type !== 'result';
        if (reply.type === 'end') return;
        if (reply.type === 'error') throw reply.isInputError ? new InputError(reply.error.message) : reply.error;
        yield reply.result;
      }
      throw new Error('the worker thread ended early');
    } finally {
      if (hasEnded) worker.unref();
      else if (worker === this.worker) this.close();
    }
  }
}
