// Only a worker loads this, as it collects garbage by hand.
import { getHeapStatistics, setFlagsFromString } from 'node:v8';
import { runInNewContext } from 'node:vm';
import { createMesh } from '../geometry/mesh.ts';
import { type SimplifyJob, type SimplifyProgress, simplify } from './simplify/simplify.ts';

/** Left alone, the engine lets over 100 MB of dead arrays pile up, and the system's allocator then keeps that memory. */
const MOST_GARBAGE = 8e6;
setFlagsFromString('--expose-gc');
const collectGarbage: (options?: { type: 'minor' }) => void = runInNewContext('gc');
setFlagsFromString('--no-expose-gc');

export async function* simplifyInWorker(sent: readonly SimplifyJob[]): AsyncGenerator<SimplifyProgress> {
  const jobs = sent.map((job) => ({ ...job, mesh: createMesh(job.mesh) }));
  let inUse = 0;
  for await (const progress of simplify(jobs)) {
    // Pieces are copied out. If they were transferred, they would keep this thread's heap from being freed.
    if (progress.delivery?.pieces.length !== 0 || progress.delivery.endsLevel) yield progress;
    // Most arrays die within their step, and collecting only the young ones costs next to nothing.
    collectGarbage({ type: 'minor' });
    if (getHeapStatistics().external_memory < inUse + MOST_GARBAGE) continue;
    collectGarbage();
    inUse = getHeapStatistics().external_memory;
  }
}
