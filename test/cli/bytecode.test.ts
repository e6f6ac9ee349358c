import { chmodSync, chownSync, existsSync, readdirSync, readFileSync, utimesSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { crc32 } from 'node:zlib';
import { expect, test } from 'vitest';
import manifest from '../../package.json' with { type: 'json' };
import { folderWith, ttymesh } from '../support/command.ts';

const FORGED = manifest.version.replace(/\d/g, '9');

/** A home folder after a first run. */
function usedHome() {
  const env = { HOME: folderWith() };
  const version = () => ttymesh(['--version'], { env }).stdout.trim();
  expect(version()).toBe(manifest.version);
  const folder = join(env.HOME, '.cache/ttymesh');
  const file = join(
    folder,
    readdirSync(folder).find((name) => name.startsWith('start-')),
  );
  // Only a run from the kept bytecode can print this version.
  function forge() {
    const bytes = Buffer.from(readFileSync(file, 'latin1').replace(manifest.version, FORGED), 'latin1');
    bytes.writeUInt32LE(crc32(bytes.subarray(4)));
    writeFileSync(file, bytes);
  }
  return { env, folder, file, version, forge };
}

test('kept bytecode is run, unless another user could have written it', () => {
  const { folder, file, version, forge } = usedHome();
  forge();
  expect(version()).toBe(FORGED);
  chmodSync(folder, 0o770);
  expect(version()).toBe(manifest.version);
  chmodSync(folder, 0o700);
  chmodSync(file, 0o602);
  expect(version()).toBe(manifest.version);
});

test.skipIf(process.getuid?.() !== 0)("root neither runs another user's bytecode nor writes in their home", () => {
  const { folder, version, forge } = usedHome();
  forge();
  chownSync(folder, 1234, 1234);
  expect(version()).toBe(manifest.version);

  const HOME = folderWith();
  chownSync(HOME, 1234, 1234);
  expect(ttymesh(['--version'], { env: { HOME } }).status).toBe(0);
  expect(readdirSync(HOME)).toEqual([]);
});

test.each([
  ['is cut off', (bytes) => bytes.subarray(0, 5000)],
  ['is empty', () => ''],
  ['has lost a block', (bytes) => bytes.fill(0, 32768, 36864)],
])('a file that %s is made anew, and old ones are removed then', (_, damaged) => {
  const { folder, file, version, forge } = usedHome();
  writeFileSync(file, damaged(readFileSync(file)));
  const old = join(folder, 'old');
  writeFileSync(old, '');
  utimesSync(old, 0, 0);
  expect([version(), version()]).toEqual([manifest.version, manifest.version]);
  expect(existsSync(old)).toBe(false);
  forge();
  expect(version()).toBe(FORGED);
});

test('the picture is the same without a cache, from a new one and from a used one', () => {
  const draw = (env) => ttymesh(['render', '--demo', 'gear', '--size', '20x8'], { env });
  const env = { XDG_CACHE_HOME: folderWith() };
  const plain = draw({ XDG_CACHE_HOME: join(folderWith({ file: '' }), 'file') });
  expect(plain).toMatchObject({ status: 0, stdout: expect.stringContaining('▄'), stderr: '' });
  expect([draw(env), draw(env)]).toEqual([plain, plain]);
});
