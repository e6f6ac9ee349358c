import { spawn, spawnSync } from 'node:child_process';
import { existsSync, readFileSync, renameSync, utimesSync, writeFileSync } from 'node:fs';
import { setTimeout as sleep } from 'node:timers/promises';
import { describe, expect, onTestFinished, test, vi } from 'vitest';
import { Builder } from '../../src/files/build/builder.ts';
import { errorLines } from '../../src/files/build/error-lines.ts';
import { COMMAND, plainEnvironment, ttymesh } from '../support/command.ts';
import { openViewer } from '../support/pty.ts';
import { cube, objOf } from '../support/solids.ts';
import { treeWith } from '../support/tree.ts';

const [CUBE, TRIANGLE] = [objOf(cube()), 'v 0 0 0\nv 1 0 0\nv 0 1 0\nf 1 2 3\n'];
const until = (check) => vi.waitFor(check, { timeout: 10_000, interval: 20 });
const textOf = (path) => readFileSync(path, 'utf8');
/** A zombie has ended, and only waits for its parent. */
const isRunning = (pid) => /^\s*[^Z\s]/.test(String(spawnSync('ps', ['-o', 'stat=', '-p', pid.trim()]).stdout));
const builderIn = (at, command, source = '') =>
  new Builder({ command: `cd '${at()}'; ${command}`, sources: [at(source)], models: [at('m.obj')] });

test('the useful lines of an error are kept, without escape codes', () => {
  const chatter = 'working\n'.repeat(20);
  const lines = errorLines(`${chatter}1%\r\x1b[31ma.c:3: error: no\x1b[0m\r\n\x1b]0;title\x07\t^\n${chatter}`);
  expect(lines.slice(0, 3)).toEqual(['a.c:3: error: no', '    ^', 'working']);
  expect(errorLines(`${chatter}nothing to draw\n`).at(-1)).toBe('nothing to draw');
  expect(errorLines(`WARNING: unknown cubee\n${chatter}empty\n`)).toEqual(['WARNING: unknown cubee', 'empty']);
  const own = ['  File "part.py", line 2, in <module>', '    box.fillet(9)'];
  const library = '  File "/lib/site-packages/cq.py", line 7, in fillet\n    solve()\n'.repeat(5);
  const traceback = `Traceback (most recent call last):\n${own.join('\n')}\n${library}NotDone: too round\n`;
  expect(errorLines(traceback)).toEqual(['NotDone: too round', ...own]);
});

test.each([
  [['m.obj', '--build', 'make'], '--build needs --source'],
  [['m.obj', '--source', 's'], '--source needs a command'],
  [['--source', 's', '--build', 'make'], 'the path of the model'],
  [['s', '--source', 's', '--build', 'make'], 'both a source and the model'],
  [['m.obj', '--source', 'typo', '--build', 'make'], "'typo' does not exist"],
])('render %j is wrong usage', (args, words) => {
  const { status, stderr } = ttymesh(['render', ...args], { cwd: treeWith({ s: '' })() });
  expect([status, stderr]).toEqual([2, expect.stringContaining(words)]);
});

describe.skipIf(process.platform === 'win32')('with a POSIX shell', () => {
  test('a build says why it gave no model', async () => {
    const at = treeWith({ s: '' });
    expect(await builderIn(at, 'echo bad >&2; exit 3').build()).toBe('the build failed with status 3\nbad');
    expect(await builderIn(at, './absent').build()).toMatch(/^the build could not start a program\n.*absent/);
    expect(await builderIn(at, 'cat').build()).toContain('wrote no model');
    writeFileSync(at('m.obj'), CUBE);
    const idle = builderIn(at, 'true');
    expect(await idle.build()).toBeUndefined();
    utimesSync(at('m.obj'), 1, 1);
    expect(await idle.build()).toContain('did not write');
  });

  test('a save drops the build under way, with all that it started', async () => {
    const at = treeWith({ s: 'slow' });
    const slow = "(trap '' TERM; exec sleep 60) & echo $! > pid; wait";
    const building = builderIn(at, `if grep -q slow s; then ${slow}; fi; cp s m.obj`, 's').build();
    await until(() => expect(isRunning(textOf(at('pid')))).toBe(true));
    writeFileSync(at('new'), CUBE);
    renameSync(at('new'), at('s'));
    expect(await building).toBeUndefined();
    expect(textOf(at('m.obj'))).toBe(CUBE);
    await until(() => expect(isRunning(textOf(at('pid')))).toBe(false));
  });

  test.each([
    ['new files', {}, 1],
    ['files of an earlier run', { log: '' }, 3],
  ])('a build that writes %s among its sources comes to rest', async (_, files, most) => {
    const at = treeWith({ s: CUBE, ...files });
    const builder = builderIn(at, 'printf x >> log; : > run-$$; cp s m.obj');
    await builder.build();
    const count = textOf(at('log')).length;
    expect(count).toBeLessThanOrEqual(most);
    expect(await builder.changed(AbortSignal.timeout(150))).toBe(false);
    writeFileSync(at('s'), TRIANGLE);
    expect(await builder.changed()).toBe(true);
    await builder.build();
    expect([textOf(at('log')).length, textOf(at('m.obj'))]).toEqual([count + 1, TRIANGLE]);
  });

  test('a source that the build writes back unchanged is no save', async () => {
    const at = treeWith({ s: CUBE });
    await builderIn(at, 'printf x >> log; cp s m.obj; cp m.obj s', 's').build();
    expect(textOf(at('log'))).toBe('x');
  });

  test('the viewer keeps the last good model through a build and its error, and never prints the command', async () => {
    const at = treeWith({ 'make.sh': 'cp cube m.obj', cube: CUBE, half: TRIANGLE });
    const viewer = openViewer(['m.obj', '--spin', '0', '--source', 'make.sh', '--build', 'sh make.sh'], { cwd: at() });
    await viewer.until(() => expect(viewer.text()).toMatch(/watching.*12 triangles/));
    const wait = 'until [ -e go ]; do sleep 0.05; done';
    writeFileSync(at('make.sh'), `echo LEAK > /dev/tty; cp half m.obj; ${wait}; echo 'error: line 3'; exit 1`);
    await viewer.until(() => expect(textOf(at('m.obj'))).toBe(TRIANGLE));
    await sleep(200);
    await viewer.until(() => expect(viewer.text()).toMatch(/building.*12 triangles/));
    writeFileSync(at('go'), '');
    await viewer.until(() => expect(viewer.text()).toMatch(/last good model.*error: line 3.*12 triangles/s));
    writeFileSync(at('make.sh'), 'cp half m.obj');
    await viewer.until(() => expect(viewer.text()).toMatch(/watching.*1 triangle/));
    expect(viewer.text()).not.toContain('last good');
    viewer.type('cq');
    expect((await viewer.exited).exitCode).toBe(0);
    expect(viewer.output).toContain('ttymesh render m.obj');
    expect(viewer.output).not.toMatch(/--build|--source|LEAK/);
  });

  test.each(['q', 'SIGKILL'])('the build ends with the viewer: %s', async (ending) => {
    const at = treeWith({ s: '' });
    const viewer = openViewer(['m.obj', '--source', 's', '--build', 'sleep 60 & echo $! > pid; wait'], { cwd: at() });
    await until(() => expect(isRunning(textOf(at('pid')))).toBe(true));
    if (ending === 'q') viewer.type('q');
    else viewer.child.kill(ending);
    await until(() => expect(isRunning(textOf(at('pid')))).toBe(false));
  });

  test('render draws a scene after each good build of its model, into the folder of sources too', async () => {
    const at = treeWith({ s: 'bad', 'all.yaml': 'version: 1\nscene:\n  - model: m.obj\n' });
    const build = 'printf x >> .count; grep -q ^v s && cp s m.obj';
    const args = [COMMAND, 'render', 'all.yaml', '--source', '.', '--build', build, '-o', 'm.txt'];
    const child = spawn(process.execPath, args, { cwd: at(), env: plainEnvironment() });
    onTestFinished(() => void child.kill());
    let errors = '';
    child.stderr.on('data', (data) => {
      errors += data;
    });
    await until(() => expect(errors).toBe('ttymesh: the build failed with status 1\n'));
    writeFileSync(at('s'), CUBE);
    await until(() => expect(existsSync(at('m.txt'))).toBe(true));
    await sleep(200);
    expect(textOf(at('.count'))).toBe('xx');
    expect(errors).not.toContain('did not write');
  });
});
