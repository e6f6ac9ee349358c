import { expect, test } from 'vitest';
import { Thread } from '../../src/base/threads/thread.ts';

// The sources have no script for a worker.
const JOB = { bytes: new Uint8Array(0), kinds: [], maxPixels: 1 };

test('without its script, a task runs its fallback, or else fails', async () => {
  const thread = new Thread();
  const fallback = async ({ maxPixels }) => [[{ width: maxPixels, height: 1, data: new Uint8Array(4) }]];
  expect(await thread.call('texture', JOB, { fallback })).toEqual(await fallback(JOB));
  await expect(thread.call('texture', JOB)).rejects.toThrow('ttymesh-worker.js');
});
