import { spawn, spawnSync } from 'node:child_process';
import { once } from 'node:events';
import { readdirSync, readFileSync, statSync } from 'node:fs';
import { join } from 'node:path';
import { PNG } from 'pngjs';
import { expect, test, vi } from 'vitest';
import { Pool } from '../../src/base/threads/pool.ts';
import { JobQueue } from '../../src/base/threads/queue.ts';
import { loadModel, render } from '../../src/index.ts';
import { COMMAND, folderWith, plainEnvironment, ttymesh } from '../support/command.ts';

const EAGER = `--import=${new URL('../support/eager-threads.js', import.meta.url)}`;
const POINTS = 'v 0 0 0\nv 6 0 0\nv 0 1 0\nv 0 0 2\n';
const OPEN = `${POINTS}f 1 3 2\nf 1 2 4\nf 1 4 3\n`;
const MAPPED = `mtllib a.mtl\nusemtl wood\nvt 0 0\n${OPEN.replace(/(?<=^f.*)\d/gm, '$&/1')}`;
const FILLERS = Object.fromEntries([...'0123456789'].map((digit) => [`a${digit}.obj`, OPEN.replace('6', `1${digit}`)]));
const FILES = {
  ...FILLERS,
  'b.obj': `${OPEN}f 2 3 4\n`,
  'bad.obj': 'v 0 0 0\nf 1 2 3\n',
  'c.obj': MAPPED,
  'a.mtl': 'newmtl wood\nmap_Kd b.png\n',
  'wire.obj': `${POINTS}l 1 2 3 4\n`,
};
const RED = PNG.sync.write({ width: 1, height: 1, data: Buffer.of(255, 0, 0, 255) });

/** All that a run leaves behind, and what its workers did. */
function runWith(threads, command, files, input?) {
  const [cwd, report] = [folderWith(files), join(folderWith(), 'report')];
  const env = { TTYMESH_THREADS: String(threads), NODE_OPTIONS: EAGER, THREAD_REPORT: report };
  const run = ttymesh(command.split(' '), { cwd, env, input });
  const written = readdirSync(cwd).map((name) => [name, readFileSync(join(cwd, name), 'base64')]);
  return { outcome: { ...run, written }, ...JSON.parse(readFileSync(report, 'utf8')) };
}

function expectSame(command, status, files = FILES, input?) {
  const [alone, shared] = [1, 3].map((threads) => runWith(threads, command, files, input));
  expect(alone).toMatchObject({ workers: 0, outcome: { status } });
  expect(shared.workers).toBe(2);
  expect(shared.results).toBeGreaterThan(0);
  expect(shared.outcome).toEqual(alone.outcome);
  return shared.outcome;
}

test.each([
  ['render c.obj --size 48x36 --frames 20 -o out.gif', 0],
  ['render wire.obj --size 48x36 --frames 20 -o out.apng', 0],
  ['lesson diffuse --size 160x120 --frames 6 -o out.apng', 0],
  ['render . --size 100x40', 1],
])('threads change nothing in `%s`', (command, status) => {
  expectSame(command, status, { ...FILES, 'b.png': RED });
});

test('threads change nothing in a large still', () => {
  expectSame('render b.obj --plain --zoom 0.3 --size 9000x3000 -o out.png', 0, { 'b.obj': FILES['b.obj'] });
});

test('a still that is drawn and packed in bands has the pixels that the library draws in one go', async () => {
  const cwd = folderWith(FILES);
  ttymesh('render b.obj --plain --size 4000x2000 -o out.png'.split(' '), { cwd });
  const whole = render(await loadModel(join(cwd, 'b.obj')), { plain: true, size: [4000, 2000] });
  expect(PNG.sync.read(readFileSync(join(cwd, 'out.png'))).data.equals(whole.data)).toBe(true);
});

test('threads change nothing in a folder of pictures, even if one is the texture of a later model', () => {
  expectSame('render . --size 24x18 -o ./', 1);
});

test('a bad file is one line, and a pipe is read once', () => {
  const { stdout, stderr } = expectSame('info --json . -', 1, FILES, OPEN);
  expect(stderr).toMatch(/^ttymesh: bad.obj: line 2[^\n]+\n$/);
  expect(JSON.parse(stdout.trim().split('\n').at(-1))).toMatchObject({ file: '-', triangles: 3 });
});

test.skipIf(spawnSync('assimp', ['version']).error)('a model that needs the converter is still converted', () => {
  const cwd = folderWith({ 'a.obj': OPEN });
  spawnSync('assimp', ['export', 'a.obj', 'z.x'], { cwd });
  expectSame('info .', 0, { ...FILLERS, 'z.x': readFileSync(join(cwd, 'z.x')) });
});

test('a wrong number of threads is wrong usage', () => {
  expect(ttymesh(['info', '-'], { input: OPEN, env: { TTYMESH_THREADS: '0' } })).toMatchObject({
    status: 2,
    stderr: "ttymesh: TTYMESH_THREADS takes a whole number from 1, not '0'\n",
  });
});

test.skipIf(process.platform === 'win32')('Ctrl-C ends all threads, and leaves no file', async () => {
  const cwd = folderWith({ 'a.obj': OPEN });
  const env = plainEnvironment({
    TTYMESH_THREADS: '2',
    NODE_OPTIONS: EAGER,
    THREAD_REPORT: join(folderWith(), 'report'),
  });
  const child = spawn(process.execPath, [COMMAND, ...'render a.obj --frames 5000 -o a.apng'.split(' ')], { cwd, env });
  const ended = once(child, 'exit');
  const isUnderWay = () => readdirSync(cwd).some((name) => statSync(join(cwd, name)).size > 20_000);
  await vi.waitUntil(isUnderWay, { timeout: 20_000 }).finally(() => child.kill('SIGINT'));
  expect(await ended).toEqual([null, 'SIGINT']);
  expect(readdirSync(cwd)).toEqual(['a.obj']);
});

test('short work starts no thread, and long work goes on if its threads fail', async () => {
  vi.useFakeTimers({ toFake: ['setInterval', 'clearInterval', 'performance'] });
  vi.stubEnv('TTYMESH_THREADS', '2');
  const started = vi.fn();
  process.on('worker', started);
  async function squares(jobMs) {
    async function run(index) {
      await vi.advanceTimersByTimeAsync(jobMs);
      return index ** 2;
    }
    // The sources have no script for a worker.
    const pool = new Pool({ count: 5, run }, { task: 'facts', setup: { sources: [] } });
    const results = [];
    for (let i = 0; i < 5; i++) results.push(await pool.next());
    pool.close();
    return results;
  }
  try {
    expect(await squares(100)).toEqual([0, 1, 4, 9, 16]);
    expect(started).toHaveBeenCalledTimes(0);
    expect(await squares(1000)).toEqual([0, 1, 4, 9, 16]);
    expect(started).toHaveBeenCalledTimes(1);
  } finally {
    process.off('worker', started);
    vi.useRealTimers();
    vi.unstubAllEnvs();
  }
});

test('a queue gives each open job once', () => {
  const queue = new JobQueue();
  const other = new JobQueue(queue.counters);
  queue.openUpTo(2);
  expect([queue.claim(), other.waitForJob(), queue.claim()]).toEqual([0, 1, undefined]);
});
