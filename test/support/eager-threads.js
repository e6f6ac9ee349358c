// Loaded before the command, this makes small jobs seem long, so that workers get a share on any machine.
// It writes the number of workers, and of the results that they gave, to the file named by THREAD_REPORT.
import { writeFileSync } from 'node:fs';
import { syncBuiltinESMExports } from 'node:module';
import threads from 'node:worker_threads';

const report = { workers: 0, results: 0 };
process.on('exit', () => writeFileSync(process.env.THREAD_REPORT, JSON.stringify(report)));

let clock = 0;
performance.now = () => (clock += 1e6);
// The first look comes while the first job is under way.
globalThis.setInterval = (look) => {
  queueMicrotask(look);
  return { unref() {} };
};
process.availableMemory = () => 2 ** 40;

threads.Worker = class extends threads.Worker {
  postMessage(request) {
    super.postMessage(request);
    if (request.task !== 'jobs') return;
    const { counters } = request.input;
    report.workers++;
    this.on('message', ({ result }) => (report.results += result?.isDone ? 1 : 0));
    // Once the pool has opened its jobs, the main thread stands back until the workers have claimed them.
    queueMicrotask(() => {
      const end = Date.now() + 20_000;
      while (Atomics.load(counters, 0) < Atomics.load(counters, 1) && Date.now() < end) {
        Atomics.wait(counters, 0, Atomics.load(counters, 0), 5);
      }
    });
  }
};
syncBuiltinESMExports();
