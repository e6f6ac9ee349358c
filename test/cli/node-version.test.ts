import { spawnSync } from 'node:child_process';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { COMMAND, folderWith } from '../support/command.ts';

function runAs(version) {
  const pretense = `Object.defineProperty(process.versions, 'node', { value: '${version}' });`;
  const preload = join(folderWith({ 'as.cjs': pretense }), 'as.cjs');
  return spawnSync(process.execPath, ['--require', preload, COMMAND, '--version'], { encoding: 'utf8' });
}

// `process.getBuiltinModule` came with 20.16 and 22.3, and 21 never had it.
test.each(['12.22.6', '18.20.5', '20.9.0', '20.15.1', '21.7.3', '22.2.0'])('Node %s gets one plain line', (version) => {
  const stderr = `ttymesh: needs Node 20.16 to 20.x, or 22.3 or later, and this is ${version}\n`;
  expect(runAs(version)).toMatchObject({ status: 1, stdout: '', stderr });
});

test.each(['20.16.0', '22.3.0', '22.12.0', '23.0.0', '100.0.0'])('Node %s is admitted', (version) => {
  expect(runAs(version)).toMatchObject({ status: 0, stderr: '' });
});
