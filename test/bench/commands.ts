import { spawnSync } from 'node:child_process';
import { existsSync } from 'node:fs';
import { delimiter, join } from 'node:path';

export const TTYMESH = [process.execPath, 'bin/ttymesh.js'];

/** An ordinary truecolor terminal, and nothing else of the user's settings. */
export const ENVIRONMENT = {
  PATH: process.env.PATH,
  HOME: process.env.HOME,
  TERM: 'xterm-256color',
  COLORTERM: 'truecolor',
  LC_ALL: 'C.UTF-8',
};

export const isOnPath = (name: string): boolean =>
  (process.env.PATH ?? '').split(delimiter).some((folder) => existsSync(join(folder, name)));

export const median = (values: number[]): number => values.toSorted((a, b) => a - b)[values.length >> 1];

/** Runs a command to its end, with its output on a pipe. */
export function run([file, ...args]: readonly string[]): { ms: number; output: string } {
  const start = performance.now();
  const { status, stdout, stderr } = spawnSync(file, args, { env: ENVIRONMENT, encoding: 'utf8', maxBuffer: 2 ** 28 });
  if (status !== 0) throw new Error(`${args.join(' ')} failed: ${stderr}`);
  return { ms: performance.now() - start, output: stdout };
}
