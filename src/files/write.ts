import { rmSync } from 'node:fs';
import {
  access,
  constants,
  type FileHandle,
  open,
  readlink,
  realpath,
  rename,
  stat,
  writeFile,
} from 'node:fs/promises';
import { dirname, join, resolve } from 'node:path';
import { InputError } from '../formats/reader.ts';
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
    await replace(await linkTarget(path), data, existing && Number(existing.mode));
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

const ENDING_SIGNALS = ['SIGINT', 'SIGTERM', 'SIGHUP'] as const;

/** Writes beside the target and renames, which is atomic. The draft goes even if the process is ended meanwhile. */
async function replace(target: string, data: Data, mode: number | undefined): Promise<void> {
  const draft = join(dirname(target), `.ttymesh-${process.pid}-${Math.random().toString(36).slice(2)}.tmp`);
  const removeDraft = (): void => rmSync(draft, { force: true });
  const onSignal = (signal: NodeJS.Signals): void => {
    if (process.listenerCount(signal) > 0) return;
    removeDraft();
    process.kill(process.pid, signal);
  };
  process.once('exit', removeDraft);
  for (const signal of ENDING_SIGNALS) process.once(signal, onSignal);
  let file: FileHandle | undefined;
  try {
    file = await open(draft, 'wx');
    if (mode !== undefined) await file.chmod(mode & 0o777);
    await writeFile(file, data);
    await file.close();
    await rename(draft, target);
  } finally {
    process.off('exit', removeDraft);
    for (const signal of ENDING_SIGNALS) process.off(signal, onSignal);
    await file?.close();
    if (file) removeDraft();
  }
}
