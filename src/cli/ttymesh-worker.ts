// The script of every worker thread: the other end of `base/threads/thread.ts`.
import { parentPort } from 'node:worker_threads';
import { InputError } from '../base/errors.ts';
import { resultsOf, type TaskReply, transfers } from '../base/threads/results.ts';
import { TASKS } from './tasks.ts';

const reply = (message: TaskReply, transfer?: ArrayBuffer[]): void => parentPort?.postMessage(message, transfer);

parentPort?.on('message', async ({ task, input }: { task: keyof typeof TASKS; input: never }) => {
  try {
    const run = await TASKS[task]();
    for await (const result of resultsOf<object>(await run(input)))
      reply({ type: 'result', result }, transfers.get(result));
    reply({ type: 'end' });
  } catch (error) {
    reply({ type: 'error', error: error as Error, isInputError: error instanceof InputError });
  }
});
