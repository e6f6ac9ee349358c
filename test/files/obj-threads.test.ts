import { once } from 'node:events';
import { mkdtempSync, openSync, rmSync, truncateSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { expect, onTestFinished, test, vi } from 'vitest';
import { parseInWorkers } from '../../src/files/obj-threads.ts';
import { OpenFile } from '../../src/files/open-file.ts';
import { readObj } from '../../src/formats/obj/obj.ts';
import { torus, WRITERS } from '../support/mesh-files.ts';
import { meshOf } from '../support/models.ts';

const exits = vi.hoisted(() => []);
vi.mock('node:os', async (original) => ({ ...(await original<object>()), availableParallelism: () => 4 }));
vi.mock('node:worker_threads', async (original) => {
  const threads = await original<typeof import('node:worker_threads')>();
  // Only the built worker can run.
  class Worker extends threads.Worker {
    constructor(url, options) {
      super(new URL(url.href.replace('/src/files/', '/dist/')), options);
      exits.push(once(this, 'exit'));
    }
  }
  return { ...threads, isMainThread: true, Worker };
});

function opened(bytes: Uint8Array) {
  const folder = mkdtempSync(join(tmpdir(), 'ttymesh-'));
  const path = join(folder, 'model');
  writeFileSync(path, bytes);
  const file = new OpenFile(openSync(path, 'r'), bytes.length);
  onTestFinished(() => {
    file.close();
    rmSync(folder, { recursive: true });
  });
  return { path, file };
}

test('workers parse a file from its end, and leave to the main thread what counts back', async () => {
  const bytes = Buffer.concat([Buffer.from('v 0 0 0\nv 1 0 0\nv 0 1 0\nf -1 -2 -3\n'), WRITERS['text.obj'](torus(12))]);
  const { file } = opened(bytes);
  const wasReady = [];
  async function parseAhead(_, cuts) {
    const { take, stop } = parseInWorkers(file, cuts, 2);
    await Promise.all(exits);
    return {
      stop,
      take(piece) {
        const records = take(piece);
        wasReady.push(records !== undefined);
        return records;
      },
    };
  }
  const { scene } = await readObj(file, { parseAhead, progress: async () => {} }, 1000);
  expect(scene.root.mesh).toEqual(await meshOf(bytes));
  expect(exits.length).toBe(2);
  expect(wasReady.join()).toMatch(/^false(,true){10,}$/);
});

test.each([
  ['ends', 'f 1 2 3', async () => {}, /^read$/],
  ['meets a bad line', 'f 1 x 3', async () => {}, /line 4/],
  ['is stopped', 'f 1 2 3', () => Promise.reject(new Error('stopped')), /^stopped$/],
])('workers are told to stop when the parse %s', async (_, line, progress, outcome) => {
  const calls = [];
  const parseAhead = async () => ({ take: () => void calls.push('take'), stop: () => calls.push('stop') });
  const bytes = Buffer.from(`v 0 0 0\nv 1 0 0\nv 0 1 0\n${line}\n${'f 1 2 3\n'.repeat(50)}`);
  const reading = readObj(bytes, { parseAhead, progress }, 100);
  expect(await reading.then(() => 'read').catch(({ message }) => message)).toMatch(outcome);
  expect(calls.join()).toMatch(/^(take,)+stop$/);
});

test('a file is read whole or in pieces, and says so if it shrinks meanwhile', async () => {
  const bytes = Buffer.alloc(3_000_001, 'a pattern of 23 letters');
  const { path, file } = opened(bytes);
  expect(bytes.equals(await file.whole())).toBe(true);
  expect(bytes.subarray(-11).equals(file.subarray(bytes.length - 11, Infinity))).toBe(true);

  const unread = new OpenFile(file.descriptor, file.length);
  truncateSync(path, 2_000_000);
  await expect(unread.whole()).rejects.toThrow('became shorter');
});
