import { existsSync, rmSync } from 'node:fs';
import { access, chmod, constants, readlink, realpath, rename, stat, writeFile } from 'node:fs/promises';
import { dirname, join, resolve } from 'node:path';
import { InputError } from '../formats/reader.ts';
import { withCleanup } from './cleanup.ts';
import { errorAt } from './errors.ts';

type Data = Uint8Array | AsyncIterable<Uint8Array>;

const statIfAny = (path: string) => stat(path, { bigint: true }).catch(() => undefined);

/**
 * Writes a file whole or not at all, and never over one of `inputs`, under whatever name. A link is written through,
 * and a device or a pipe is written to.
 * @throws InputError with one line that starts with the path, or whatever `data` throws
 */
export async function writeWhole(path: string, data: Data, inputs: readonly string[]): Promise<void> {
  try {
    const existing = await statIfAny(path);
    if (existing && !existing.isFile()) return await writeFile(path, data);
    for (const input of existing ? await Promise.all(inputs.map(statIfAny)) : []) {
      if (input?.dev !== existing?.dev || input?.ino !== existing?.ino) continue;
      throw errorAt(path, new InputError('is an input, so it is not overwritten'));
    }
    if (existing) await access(path, constants.W_OK);
    await replace(await linkTarget(path), data, existing && Number(existing.mode) & 0o777);
  } catch (error) {
    throw (error as NodeJS.ErrnoException).syscall ? errorAt(path, error) : error;
  }
}

/** Where a path leads, even if nothing is there yet. */
async function linkTarget(path: string): Promise<string> {
  try {
    return await realpath(path);
  } catch (error) {
    if ((error as NodeJS.ErrnoException).code !== 'ENOENT') throw error;
    const target = await readlink(path).catch(() => undefined);
    return target === undefined ? path : linkTarget(resolve(await realpath(dirname(path)), target));
  }
}

/** Writes beside the target and renames, which is atomic. */
function replace(target: string, data: Data, mode: number | undefined): Promise<void> {
  const draft = join(dirname(target), `.ttymesh-${process.pid}-${Math.random().toString(36).slice(2)}.tmp`);
  async function write(): Promise<void> {
    await writeFile(draft, data, { flag: 'wx', mode });
    if (mode !== undefined) await chmod(draft, mode);
    await rename(draft, target);
  }
  return withCleanup(write, () => existsSync(draft) && rmSync(draft));
}
