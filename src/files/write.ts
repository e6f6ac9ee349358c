import { existsSync, lstatSync, readlinkSync, rmSync, statSync, writeFileSync } from 'node:fs';
import { access, chmod, constants, rename, writeFile } from 'node:fs/promises';
import { dirname, join, resolve } from 'node:path';
import { InputError } from '../base/errors.ts';
import { withCleanup } from './cleanup.ts';
import { descriptorAt } from './descriptor.ts';
import { onDisk, realPathOf, statsOf } from './disk.ts';
import { errorAt } from './errors.ts';

type Data = Uint8Array | AsyncIterable<Uint8Array>;

/** The same for all names of one file, and undefined if there is none. */
export function identityOf(path: string): string | undefined {
  const stats = statsOf(path) && statSync(onDisk(path), { bigint: true, throwIfNoEntry: false });
  return stats && `${stats.dev}:${stats.ino}`;
}

/** @throws InputError if `path` is a regular file that is one of `inputs`, under whatever name */
export function refuseInput(path: string, inputs: readonly string[]): void {
  const identity = identityOf(path);
  if (identity && statsOf(path)?.isFile() && inputs.some((input) => identityOf(input) === identity))
    throw errorAt(path, new InputError('is an input, so it is not overwritten'));
}

/**
 * Writes a file whole or not at all, and never over one of `inputs`. A link is written through. A device, a pipe and a
 * file that is open already, as `/dev/stdout` is, are written to, and keep what they hold.
 * @throws InputError with one line that starts with the path, or whatever `data` throws
 */
export async function writeWhole(path: string, data: Data, inputs: readonly string[]): Promise<void> {
  try {
    refuseInput(path, inputs);
    const existing = statsOf(path);
    const open = existing && descriptorAt(path);
    // Opening it again would start a second position in a file, and is not possible for a socket.
    if (open?.isOwn && (existing?.isFile() || existing?.isSocket())) return await writeTo(open.number, data);
    if (existing && (open || !existing.isFile()))
      return await writeFile(onDisk(path), data, { flag: open ? 'a' : 'w' });
    if (existing) await access(onDisk(path), constants.W_OK);
    await replace(linkTarget(path), data, existing && existing.mode & 0o777);
  } catch (error) {
    throw (error as NodeJS.ErrnoException).syscall ? errorAt(path, error) : error;
  }
}

async function writeTo(descriptor: number, data: Data): Promise<void> {
  for await (const piece of data instanceof Uint8Array ? [data] : data) writeFileSync(descriptor, piece);
}

/** Where a path leads, even if nothing is there yet. */
function linkTarget(path: string): string {
  try {
    return realPathOf(path);
  } catch (error) {
    if ((error as NodeJS.ErrnoException).code !== 'ENOENT') throw error;
    if (!lstatSync(onDisk(path), { throwIfNoEntry: false })) return path;
    return linkTarget(resolve(realPathOf(dirname(path)), readlinkSync(onDisk(path))));
  }
}

/** Writes beside the target and renames, which is atomic. */
function replace(target: string, data: Data, mode: number | undefined): Promise<void> {
  const draft = onDisk(join(dirname(target), `.ttymesh-${process.pid}-${Math.random().toString(36).slice(2)}.tmp`));
  async function write(): Promise<void> {
    await writeFile(draft, data, { flag: 'wx', mode });
    if (mode !== undefined) await chmod(draft, mode);
    await rename(draft, onDisk(target));
  }
  return withCleanup(write, () => existsSync(draft) && rmSync(draft));
}
