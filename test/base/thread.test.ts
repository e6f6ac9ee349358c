import { once } from 'node:events';
import { chmodSync, existsSync } from 'node:fs';
import { PNG } from 'pngjs';
import { expect, onTestFinished, test, vi } from 'vitest';
import { finish } from '../../src/base/steps.ts';
import { JobQueue } from '../../src/base/threads/queue.ts';
import { shareable } from '../../src/base/threads/share.ts';
import { Thread } from '../../src/base/threads/thread.ts';
import { loadModelFile } from '../../src/files/load.ts';
import { runTextureJob } from '../../src/image/texture-job.ts';
import { folderWith } from '../support/command.ts';

vi.mock('node:worker_threads', async () => (await import('../support/built-worker.ts')).threads);

function newThread() {
  const [thread, workers] = [new Thread(), []];
  const note = (worker) => workers.push(worker);
  process.on('worker', note);
  onTestFinished(() => {
    thread.close();
    process.off('worker', note);
  });
  return { thread, workers };
}

function textureJob(side) {
  const data = Buffer.from(Array.from({ length: 4 * side * side }, (_, at) => (at * at) % 251));
  const bytes = PNG.sync.write({ width: side, height: side, data }, { deflateLevel: 0 });
  return { bytes, kinds: ['color' as const], maxPixels: Infinity };
}

/** Jobs that tell the facts of the files. With all of them done, the worker blocks for good. */
function factsOf(...paths) {
  const queue = new JobQueue();
  queue.openUpTo(paths.length);
  const sources = paths.map((path) => ({ path, name: path }));
  return { recipe: { task: 'facts', setup: { sources } } as never, counters: queue.counters };
}

test('one worker runs task after task, also after an error, and gives what this thread would', async () => {
  const { thread, workers } = newThread();
  for (const job of [textureJob(4), textureJob(200)]) {
    const [[there], [here]] = [await thread.call('texture', job), await runTextureJob(job)];
    expect(there.map(({ data }) => Buffer.compare(data, here.shift().data))).toEqual(there.map(() => 0));
    expect(here).toEqual([]);
    await expect(thread.call('texture', undefined)).rejects.toThrow(TypeError);
  }
  expect(workers).toHaveLength(1);
});

test('a signal stops a worker that is blocked, and the next task gets a new one', async () => {
  const { thread, workers } = newThread();
  const stopped = thread.call('jobs', factsOf(), { signal: AbortSignal.timeout(100) });
  const exit = once(process, 'worker').then(([worker]) => once(worker, 'exit'));
  await expect(stopped).rejects.toMatchObject({ name: 'TimeoutError' });
  await exit;
  expect(await thread.call('texture', textureJob(1))).toHaveLength(1);
  expect(workers).toHaveLength(2);
});

test.skipIf(process.platform === 'win32')('a worker never runs assimp, and leaving the loop ends it', async () => {
  const { thread, workers } = newThread();
  const folder = folderWith({
    'a.obj': 'v 0 0 0\nv 1 0 0\nv 0 1 0\nf 1 2 3\n',
    'b.ac': 'AC3Db\n',
    assimp: '#!/bin/sh\n: > "$0.ran"\n',
  });
  chmodSync(`${folder}/assimp`, 0o755);
  vi.stubEnv('PATH', folder);
  onTestFinished(() => void vi.unstubAllEnvs());
  const outcomes = [];
  for await (const { isDone } of thread.stream('jobs', factsOf(`${folder}/a.obj`, `${folder}/b.ac`))) {
    if (outcomes.push(isDone) === 2) break;
  }
  await once(workers[0], 'exit');
  expect(outcomes).toEqual([true, false]);
  expect(existsSync(`${folder}/assimp.ran`)).toBe(false);

  await expect(loadModelFile(`${folder}/b.ac`)).rejects.toThrow('the installed assimp cannot read');
  expect(existsSync(`${folder}/assimp.ran`)).toBe(true);
});

test('long arrays are shared, a view leaves its buffer behind, and one object stays one', () => {
  const long = Float32Array.from({ length: 1 << 16 }, (_, at) => at);
  const mesh = { long, short: long.subarray(1, 4), names: new Map([['a', 1]]) };
  const { meshes } = structuredClone(finish(shareable({ meshes: [mesh, mesh] })));
  expect(meshes[0]).toBe(meshes[1]);
  expect(meshes[0]).toEqual(mesh);
  expect(meshes[0].long.buffer).toBeInstanceOf(SharedArrayBuffer);
  expect(meshes[0].short.buffer.byteLength).toBe(12);
  expect(finish(shareable(meshes[0])).long).toBe(meshes[0].long);
});

test('copying pauses after every two million numbers, however they are spread over arrays', () => {
  const pausesIn = (count, length) =>
    [...shareable(Array.from({ length: count }, () => new Uint8Array(length)))].length;
  expect([pausesIn(1, 1 << 23), pausesIn(64, 1 << 17), pausesIn(3, 1 << 17)]).toEqual([4, 4, 0]);
});
