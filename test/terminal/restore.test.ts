import { existsSync, readFileSync } from 'node:fs';
import { spawn } from '@lydell/node-pty';
import { describe, expect, onTestFinished, test, vi } from 'vitest';
import { COMMAND, folderWith, plainEnvironment } from '../support/command.ts';
import { openViewer, Session } from '../support/pty.ts';
import { expectRestored, reporting, untilChanged, untilDrawn, VIEWER } from './support.ts';

const SMALL = { columns: 60, rows: 16 };

/** The viewer under a shell that reports afterward. */
async function start(env = {}, cwd = folderWith()) {
  const script = reporting('sh -c "echo \\$\\$ > pid; exec $VIEWER"');
  const session = new Session('sh', ['-c', script], { ...SMALL, cwd, env: { VIEWER, ...env } });
  await untilDrawn(session);
  return { session, pid: Number(readFileSync(`${cwd}/pid`, 'utf8')) };
}

describe.skipIf(process.platform === 'win32')('the terminal comes back', () => {
  test.each([
    ['SIGINT', 130],
    ['SIGTERM', 143],
    ['SIGHUP', 129],
  ])('on %s, with no answer left for the shell', async (signal, status) => {
    const { session, pid } = await start();
    process.kill(pid, signal);
    await session.exited;
    expect(session.text()).toContain(`status ${status}, tty same, unread []`);
    expectRestored(session);
  });

  test('on a crash, before the error is printed', async () => {
    const cwd = folderWith({ 'crash.cjs': "process.on('SIGUSR2', () => { throw new Error('on purpose'); });" });
    const { session, pid } = await start({ NODE_OPTIONS: '--require ./crash.cjs' }, cwd);
    session.resize(200, 50);
    process.kill(pid, 'SIGUSR2');
    await session.exited;
    expect(session.text()).toMatch(/on purpose.*status 1, tty same, unread \[\]/s);
    expectRestored(session);
  });

  test('on Ctrl-Z, and the picture on fg, at the new size', async () => {
    const session = new Session('bash', ['--norc', '-i'], { ...SMALL, env: { PS1: 'ready> ', HISTFILE: '/dev/null' } });
    session.type(`${VIEWER}\r`);
    await untilDrawn(session);
    session.type('\x1a');
    await session.until(() => expect(session.text()).toMatch(/Stopped.*ready> \s*$/s));
    expectRestored(session);
    session.resize(70, 20);
    session.type('fg\r');
    await session.until(() => expect(session.lines()[19]).toContain('triangles'));
    session.type('q');
    await session.until(() => expect(session.text()).toMatch(/fg\n.*ready> \s*$/s));
    expectRestored(session);
  });

  test('on Ctrl-Z, after which kill ends the stopped job', async () => {
    const cwd = folderWith();
    const env = { PS1: 'ready> ', HISTFILE: '/dev/null', VIEWER };
    const session = new Session('bash', ['--norc', '-i'], { ...SMALL, cwd, env });
    session.type(`sh -c "echo \\$\\$ > pid; exec $VIEWER"\r`);
    await untilDrawn(session);
    session.type('\x1a');
    await session.until(() => expect(session.text()).toMatch(/Stopped.*ready> \s*$/s));
    session.type('kill %1\r');
    await session.until(() =>
      expect(() => process.kill(Number(readFileSync(`${cwd}/pid`, 'utf8')), 0)).toThrow('ESRCH'),
    );
    expectRestored(session);
  });

  test('after a storm of resizes, with pasted text and split keys among them', async () => {
    const { session } = await start();
    session.type(Buffer.from('\x1b[200~quit\x1b[201~\x1b[99~é').subarray(0, -1));
    for (let i = 0; i < 40; i++) {
      session.resize(
        ...[
          [2, 1],
          [500, 150],
          [3, 90],
          [200, 2],
        ][i % 4],
      );
      await new Promise((resolve) => setTimeout(resolve, 3));
    }
    session.resize(50, 12);
    await session.until(() => expect(session.lines()[11]).toContain('triangles'));
    session.type('q');
    await session.exited;
    expect(session.text()).toContain('status 0, tty same, unread []');
  });
});

test('a terminal that never answers gets frames, and can quit', async () => {
  const child = spawn(process.execPath, [COMMAND, '--demo', 'box'], { cols: 40, rows: 10, env: plainEnvironment() });
  const exited = new Promise((resolve) => child.onExit(resolve));
  onTestFinished(() => child.kill('SIGKILL'));
  let output = '';
  child.onData((data) => {
    output += data;
  });
  await vi.waitFor(() => expect(output.split('\x1b[?2026l').length).toBeGreaterThan(8), { timeout: 20_000 });
  child.write('q');
  expect(await exited).toMatchObject({ exitCode: 0 });
});

test.skipIf(!existsSync('/proc'))('the process ends when the terminal is gone, even if it gets no signal', async () => {
  // The shell alone gets the hangup, and ignores it.
  const cwd = folderWith();
  const script = `trap '' HUP; ${VIEWER} --spin 0; echo $? > status`;
  const session = new Session('sh', ['-c', script], { ...SMALL, cwd });
  await untilDrawn(session);
  session.child.destroy();
  await session.until(() => expect(readFileSync(`${cwd}/status`, 'utf8')).toBe('129\n'));
});

test('kitty images are removed at the end', async () => {
  const session = openViewer(['--demo', 'box', '--display', 'kitty', '--spin', '0'], SMALL);
  await session.until(() => expect(session.output).toMatch(/\x1b_Ga=T.*triangles/s));
  session.type('q');
  await session.exited;
  const [, id] = [...session.output.matchAll(/\x1b_Ga=T[^;]*,i=(\d+)/g)].at(-1);
  expect(session.output.slice(session.output.lastIndexOf('\x1b[?2026l'))).toContain(`a=d,d=I,i=${id}`);
});

test('render asks the terminal, and leaves no answer for the shell', async () => {
  const script = reporting(`'${process.execPath}' '${COMMAND}' render --demo box --size 30x8`);
  const session = new Session('sh', ['-c', script], SMALL);
  await session.exited;
  expect(session.output).toContain('\x1b[c');
  expect(session.text()).toMatch(/[▀▄].*status 0, tty same, unread \[\]/s);
});

test('keys still turn the model after Escape has closed an overlay', async () => {
  const session = openViewer(['--demo', 'knot', '--spin', '0'], SMALL);
  await untilDrawn(session);
  session.type('?');
  await session.until(() => expect(session.text()).toContain('orbit'));
  session.type('\x1b');
  await session.until(() => expect(session.text()).not.toContain('orbit'));
  session.type('\x1b[A');
  await untilChanged(session);
});
