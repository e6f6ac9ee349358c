import { mkdtempSync, openSync, rmSync, truncateSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { expect, onTestFinished, test } from 'vitest';
import { OpenFile } from '../../src/files/open-file.ts';
import { seeded } from '../render/support.ts';
import { meshOf } from '../support/models.ts';
import { dotSplat, randomSplats } from '../support/splat-files.ts';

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

test('a file is read whole or in pieces, and says so if it shrinks meanwhile', async () => {
  const bytes = Buffer.alloc(3_000_001, 'a pattern of 23 letters');
  const { file } = opened(bytes);
  expect(bytes.equals(await file.whole())).toBe(true);
  expect(bytes.subarray(-11).equals(file.subarray(bytes.length - 11, Infinity))).toBe(true);

  const unread = opened(bytes);
  truncateSync(unread.path, 2_000_000);
  await expect(unread.file.whole()).rejects.toThrow('became shorter');
});

test('a large .splat file is unpacked in place, and no splat overwrites a record that is still to be read', async () => {
  const few = Buffer.from(dotSplat(randomSplats(7, seeded(1))));
  const expected = (await meshOf(few, '.splat')).splats.values;
  const { values } = (await meshOf(opened(Buffer.alloc(few.length * 5000, few)).file, '.splat')).splats;
  expect(values).toHaveLength(expected.length * 5000);
  expect(values.every((value, i) => value === expected[i % expected.length])).toBe(true);
});
