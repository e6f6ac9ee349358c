// Loaded before the command, under --trace-protector-invalidation. V8 then prints a line for the first buffer that a
// thread detaches, and for no later one. So if the one detached here, at the exit, gets its line, it was the first.
import { writeSync } from 'node:fs';
import { isMainThread } from 'node:worker_threads';

if (isMainThread) {
  process.on('worker', (worker) => worker.on('message', ({ type }) => type === 'end' && writeSync(1, '<task ended>')));
  process.on('exit', () => {
    const buffer = new ArrayBuffer(8);
    writeSync(1, '<probe>');
    structuredClone(buffer, { transfer: [buffer] });
    writeSync(1, '</probe>');
  });
}
