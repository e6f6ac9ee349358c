import { spawnSync } from 'node:child_process';
import { mkdirSync, mkdtempSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { dirname, join } from 'node:path';
import { fileURLToPath } from 'node:url';
import { onTestFinished } from 'vitest';

export const COMMAND = fileURLToPath(new URL('../../bin/ttymesh.js', import.meta.url));

/** A truecolor UTF-8 terminal, whatever the tests themselves run in. */
export const plainEnvironment = (extra = {}) => ({
  PATH: process.env.PATH,
  TERM: 'xterm-256color',
  COLORTERM: 'truecolor',
  LANG: 'C.UTF-8',
  ...extra,
});

/** Runs the real command with pipes for all three streams. */
export function ttymesh(args, { env, ...options } = {}) {
  const run = spawnSync(process.execPath, [COMMAND, ...args], { env: plainEnvironment(env), ...options });
  return { status: run.status, bytes: run.stdout, stdout: String(run.stdout), stderr: String(run.stderr) };
}

/** A folder that holds `files`, by name, until the test ends. */
export function folderWith(files = {}) {
  const folder = mkdtempSync(join(tmpdir(), 'ttymesh-'));
  onTestFinished(() => rmSync(folder, { recursive: true, force: true }));
  for (const [name, content] of Object.entries(files)) {
    mkdirSync(dirname(join(folder, name)), { recursive: true });
    writeFileSync(join(folder, name), content);
  }
  return folder;
}
