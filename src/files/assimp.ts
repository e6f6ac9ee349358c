import { execFile } from 'node:child_process';
import { mkdtempSync, rmSync } from 'node:fs';
import { readFile, writeFile } from 'node:fs/promises';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { promisify } from 'node:util';
import { InputError } from '../base/errors.ts';
import { IS_TASK_THREAD } from '../base/threads/thread.ts';
import { withCleanup } from './cleanup.ts';

const TIME_LIMIT_SECONDS = 60;

/**
 * Converts a model to GLB with the `assimp` program. It gets a copy of the file, alone in a folder, so that it finds no
 * side files. Textures stay references, and are then read under our own rules.
 */
export async function convertWithAssimp(
  bytes: Uint8Array,
  extension: string,
  signal?: AbortSignal,
): Promise<Uint8Array> {
  // A worker hears no Ctrl-C, so it could neither stop assimp nor remove the folder. The pool does the job again.
  if (IS_TASK_THREAD) throw new InputError('only the main thread runs assimp');
  const kind = `${extension.slice(1).toUpperCase()} file`;
  const folder = mkdtempSync(join(tmpdir(), 'ttymesh-'));
  const ending = new AbortController();
  const stop = (): void => ending.abort();
  const options = {
    cwd: folder,
    timeout: TIME_LIMIT_SECONDS * 1000,
    killSignal: 'SIGKILL',
    signal: ending.signal,
  } as const;
  const assimp = async (...words: string[]): Promise<string> =>
    (await promisify(execFile)('assimp', words, options)).stdout;

  async function convert(): Promise<Uint8Array> {
    signal?.addEventListener('abort', stop);
    // For an extension that it lacks, assimp would guess, and might pick a format that includes other files.
    const known = (await assimp('listext')).split(/[;\s]+/);
    if (!known.includes(`*${extension}`)) throw new InputError(`the installed assimp cannot read this ${kind}`);
    await writeFile(join(folder, `model${extension}`), bytes);
    await assimp('export', `model${extension}`, 'converted.glb', '-fglb2', '--triangulate');
    return readFile(join(folder, 'converted.glb'));
  }

  function cleanUp(): void {
    stop();
    signal?.removeEventListener('abort', stop);
    // Windows keeps the folder locked until the stopped program is gone.
    rmSync(folder, { recursive: true, force: true, maxRetries: 5 });
  }

  try {
    return await withCleanup(convert, cleanUp);
  } catch (error) {
    if (error instanceof InputError) throw error;
    const { syscall, killed } = error as NodeJS.ErrnoException & { killed?: boolean };
    if (syscall?.startsWith('spawn')) {
      throw new InputError(
        `this ${kind} needs the assimp program: install it (assimp-utils on Debian and Ubuntu, assimp in Homebrew)`,
      );
    }
    throw new InputError(
      killed ? `assimp took over ${TIME_LIMIT_SECONDS} seconds on this ${kind}` : `assimp could not read this ${kind}`,
    );
  }
}
