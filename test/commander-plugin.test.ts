import { readFileSync } from 'node:fs';
import { build } from 'rolldown';
import { expect, test } from 'vitest';
import { commanderPlugin } from '../scripts/commander-plugin.js';

async function bundled(input, ...plugins) {
  const { output } = await build({ input, platform: 'node', write: false, plugins: [...plugins, commanderPlugin()] });
  return output[0].code;
}

test('the patch takes child processes out of commander', async () => {
  expect(await bundled('commander')).not.toContain('node:child_process');
});

test('the build fails if commander words the line differently', async () => {
  const reword = (id) => (/command\.js$/.test(id) ? readFileSync(id, 'utf8').replace('node:child_', 'child_') : null);
  await expect(bundled('commander', { name: 'a later commander', load: reword })).rejects.toThrow('no longer has');
});

test('the build fails if the patched file is gone', async () => {
  await expect(bundled('src/base/errors.ts')).rejects.toThrow('no longer has');
});
