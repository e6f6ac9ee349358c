import { setImmediate } from 'node:timers/promises';
import { sharedArray } from '../base/shared-memory.ts';
import type { SimplifyJob, SimplifyProgress } from './simplify/simplify.ts';

/** The numbers that are copied between two looks at the keyboard. */
const COPY_LENGTH = 1 << 21;

type Listener = (progress: SimplifyProgress) => void;

/**
 * Builds levels of detail in the background, without keeping the process alive. Even a small job has the thread, and no
 * buffer is transferred to it: see "Hot loops" in docs/internals.md.
 */
export async function buildLevels(jobs: readonly SimplifyJob[], tell: Listener, signal: AbortSignal): Promise<void> {
  try {
    return await buildInThread(jobs, tell, signal);
  } catch (error) {
    // The thread's script exists only in our own bundle, not in the sources or in another program's bundle.
    if (!String((error as { code?: unknown }).code).endsWith('MODULE_NOT_FOUND')) throw error;
  }
  const { simplify } = await import('./simplify/simplify.ts');
  for await (const progress of simplify(jobs)) {
    tell(progress);
    await setImmediate(undefined, { signal });
  }
}

async function buildInThread(jobs: readonly SimplifyJob[], tell: Listener, signal: AbortSignal): Promise<void> {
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

/** Brings long arrays into shared memory, a little at a time. A view would take along the whole file that it is in. */
class Copier {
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
    const copy =
      array instanceof Float32Array ? sharedArray(Float32Array, array.length) : sharedArray(Uint32Array, array.length);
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
