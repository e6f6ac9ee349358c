import { execFileSync } from 'node:child_process';
import { chmodSync, linkSync, lstatSync, readdirSync, readFileSync, statSync, symlinkSync } from 'node:fs';
import { readFile } from 'node:fs/promises';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { writeWhole } from '../../src/files/write.ts';
import { folderWith } from '../support/command.ts';

const NEW = Buffer.from('new');

function setUp() {
  const folder = folderWith({ old: 'old' });
  return (name = '') => join(folder, name);
}

// The usual umask would take bits from the second.
test.each([0o600, 0o666])('replaces a file and keeps its permissions, %d', async (mode) => {
  const at = setUp();
  chmodSync(at('old'), mode);
  await writeWhole(at('old'), NEW, []);
  expect([readFileSync(at('old')), statSync(at('old')).mode & 0o777, readdirSync(at())]).toEqual([NEW, mode, ['old']]);
});

test('a failure halfway leaves the old file and nothing else', async () => {
  const at = setUp();
  async function* failing() {
    yield NEW;
    throw new Error('no more');
  }
  await expect(writeWhole(at('old'), failing(), [])).rejects.toThrow('no more');
  expect([readFileSync(at('old'), 'utf8'), readdirSync(at())]).toEqual(['old', ['old']]);
  await expect(writeWhole(at('none/a.png'), NEW, [])).rejects.toThrow(`${at('none/a.png')}: no such file or folder`);
});

test('never writes over an input, under any name', async () => {
  const at = setUp();
  symlinkSync('old', at('soft'));
  linkSync(at('old'), at('hard'));
  for (const name of ['old', 'soft', 'hard'])
    await expect(writeWhole(at(name), NEW, [at('soft')])).rejects.toThrow('is an input');
  expect(readFileSync(at('old'), 'utf8')).toBe('old');
});

test.each(['old', 'missing'])('writes through a link to %s', async (target) => {
  const at = setUp();
  symlinkSync(target, at('link'));
  await writeWhole(at('link'), NEW, []);
  expect([readFileSync(at(target)), lstatSync(at('link')).isSymbolicLink()]).toEqual([NEW, true]);
});

test('writes into a pipe, and leaves it a pipe', async () => {
  const at = setUp();
  execFileSync('mkfifo', [at('pipe')]);
  const [received] = await Promise.all([readFile(at('pipe')), writeWhole(at('pipe'), NEW, [])]);
  expect([received, statSync(at('pipe')).isFIFO()]).toEqual([NEW, true]);
});
