import { setImmediate } from 'node:timers/promises';
import { primitiveCount } from '../../geometry/simplify/pieces.ts';
import type { Job, Progress } from '../../geometry/simplify/simplify.ts';

/** Up to this many triangles or points in all, each step is about as short as a frame, and no thread is started. */
const MOST_IN_PROCESS = 10_000;
/** The numbers that are copied between two looks at the keyboard. */
const COPY_LENGTH = 1 << 21;

type Listener = (progress: Progress) => void;

/** Builds levels of detail in the background, without keeping the process alive. */
export async function buildLevels(jobs: readonly Job[], tell: Listener, signal: AbortSignal): Promise<void> {
  if (jobs.reduce((sum, { mesh }) => sum + primitiveCount(mesh), 0) > MOST_IN_PROCESS) {
    try {
      return await buildInThread(jobs, tell, signal);
    } catch (error) {
      // The thread's script exists only in our own bundle, not in the sources or in another program's bundle.
      if (!String((error as { code?: unknown }).code).endsWith('MODULE_NOT_FOUND')) throw error;
    }
  }
  const { simplify } = await import('../../geometry/simplify/simplify.ts');
  for await (const progress of simplify(jobs)) {
    tell(progress);
    await setImmediate(undefined, { signal });
  }
}

/** What is not in shared memory already is copied for the thread to own, so that it is freed the moment that the thread ends. */
async function buildInThread(jobs: readonly Job[], tell: Listener, signal: AbortSignal): Promise<void> {
  const { Worker } = await import('node:worker_threads');
  const copier = new Copier(signal);
  const workerData = await copier.copy(
    jobs.map(({ mesh, isWhole }) => ({
      mesh: { ...mesh, lines: undefined, diagonals: isWhole ? mesh.diagonals : undefined },
      isWhole,
    })),
  );
  signal.throwIfAborted();
  const worker = new Worker(new URL('./detail-worker.js', import.meta.url), {
    workerData,
    transferList: copier.largeBuffers,
    execArgv: [],
    // Garbage arrays are freed when the young generation fills, and little else goes there.
    resourceLimits: { maxYoungGenerationSizeMb: 2 },
  });
  const stop = (): void => void worker.terminate();
  signal.addEventListener('abort', stop);
  await new Promise((resolve, reject) => {
    worker.on('message', tell).on('error', reject).on('exit', resolve).unref();
  }).finally(() => signal.removeEventListener('abort', stop));
}

/** Copies data with typed arrays in it, a little at a time. A view would take along the whole file that it is part of. */
class Copier {
  readonly largeBuffers: ArrayBuffer[] = [];
  private sincePause = 0;
  private readonly signal: AbortSignal;

  constructor(signal: AbortSignal) {
    this.signal = signal;
  }

  async copy(value: unknown): Promise<unknown> {
    if (value instanceof Float32Array || value instanceof Uint32Array) return this.copyArray(value);
    if (value instanceof Uint8Array) return value.slice();
    if (typeof value !== 'object' || value === null) return value;
    const copy = (Array.isArray(value) ? [] : {}) as Record<string, unknown>;
    // Parts hold no arrays, and may be many.
    for (const [key, field] of Object.entries(value)) copy[key] = key === 'parts' ? field : await this.copy(field);
    return copy;
  }

  private async copyArray(array: Float32Array | Uint32Array): Promise<Float32Array | Uint32Array> {
    if (array.buffer instanceof SharedArrayBuffer) return array;
    const copy = array instanceof Float32Array ? new Float32Array(array.length) : new Uint32Array(array.length);
    if (array.length > 1 << 16) this.largeBuffers.push(copy.buffer);
    for (let start = 0; start < array.length; start += COPY_LENGTH) {
      const run = array.subarray(start, start + COPY_LENGTH);
      copy.set(run, start);
      this.sincePause += run.length;
      if (this.sincePause < COPY_LENGTH) continue;
      this.sincePause = 0;
      await setImmediate(undefined, { signal: this.signal });
    }
    return copy;
  }
}
