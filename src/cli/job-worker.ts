// A thread of a `Pool`. It answers with a job's index and result, or with the index alone if the job failed.
import { parentPort, workerData } from 'node:worker_threads';
import type { TaskRequest } from '../base/threads/pool.ts';
import { JobQueue } from '../base/threads/queue.ts';
import { jobsOf } from './tasks.ts';

async function work(): Promise<void> {
  const queue = new JobQueue(workerData.counters);
  const jobs = await jobsOf(workerData.parcel as TaskRequest);
  for (;;) {
    const index = queue.waitForJob();
    try {
      parentPort?.postMessage([index, await jobs.run(index)]);
    } catch {
      parentPort?.postMessage([index]);
    }
  }
}

void work();
