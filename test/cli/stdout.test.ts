import { spawnSync } from 'node:child_process';
import { existsSync } from 'node:fs';
import { expect, test } from 'vitest';
import { COMMAND, folderWith, plainEnvironment } from '../support/command.ts';

/** Runs a shell line in which `draw` prints a picture that is larger than a pipe holds. */
function shell(line, env = {}) {
  const cwd = folderWith({ 'a.obj': 'v 0 0 0\nv 1 0 0\nv 0 1 0\nf 1 2 3\n', 'stream.cjs': 'process.stdout;' });
  const draw = 'draw() { "$NODE" "$COMMAND" a.obj --plain --size 600x300; echo "status $?" >&2; }';
  const options = { cwd, env: plainEnvironment({ NODE: process.execPath, COMMAND, ...env }), encoding: 'utf8' };
  return spawnSync('sh', ['-c', `${draw}; ${line}`], options);
}

test('a reader that leaves early is no failure', () => {
  expect(shell('draw | head -c 1')).toMatchObject({ stdout: expect.stringMatching(/^.$/s), stderr: 'status 0\n' });
});

test.skipIf(!existsSync('/dev/full'))('a full disk is one line, and a failure', () => {
  expect(shell('draw > /dev/full').stderr).toMatch(/^ttymesh: standard output: .*\nstatus 1\n$/);
});

test('a pipe that does not block gets every byte', () => {
  const { stdout } = shell('draw | cat');
  expect(stdout.length).toBeGreaterThan(1 << 16);
  // Node's own stream makes the pipe so, and the shell reads a byte at a time.
  const slowly = 'draw | while IFS= read -r row; do printf "%s\\n" "$row"; done';
  expect(shell(slowly, { NODE_OPTIONS: '--require ./stream.cjs' }).stdout).toBe(stdout);
});
