import { createReadStream, openSync, statSync } from 'node:fs';
import { InputError } from '../base/errors.ts';
import { dataViewOver } from '../formats/binary-numbers.ts';
import { type Content, wholeOf } from '../formats/content.ts';
import { checkUnpackedSize, MAX_UNPACKED_BYTES } from '../formats/limits.ts';
import { clamp } from '../math/scalar.ts';
import { onDisk } from './disk.ts';
import { OpenFile, type ProgressCallback } from './open-file.ts';

/** Of unpacked gzip data. The size limits are checked, and a load can be stopped, only between two chunks. */
const [SHORTEST_CHUNK, LONGEST_CHUNK] = [1 << 20, 1 << 26];

function checkSize(size: number): void {
  if (size >= MAX_UNPACKED_BYTES) throw new InputError('too large: over 4 GiB');
}

/** A regular file, which the caller is to close, or all the bytes of a pipe or, for `-`, standard input. */
export async function openContent(path: string, progress: ProgressCallback, signal?: AbortSignal): Promise<Content> {
  if (path === '-') {
    const { addAbortSignal } = await import('node:stream');
    return collect(signal ? addAbortSignal(signal, process.stdin) : process.stdin, checkSize, progress);
  }
  const stats = statSync(onDisk(path));
  if (stats.isDirectory()) throw new InputError((await import('./list.ts')).emptyFolderMessage(path));
  if (stats.isCharacterDevice() || stats.isBlockDevice()) throw new InputError('is a device, not a file');
  if (!stats.isFile()) return collect(createReadStream(onDisk(path), { signal }), checkSize, progress);
  checkSize(stats.size);
  return new OpenFile(openSync(onDisk(path), 'r'), stats.size, progress);
}

async function collect(
  stream: AsyncIterable<Uint8Array>,
  check: (size: number) => void,
  progress: ProgressCallback,
): Promise<Uint8Array> {
  const chunks: Uint8Array[] = [];
  let size = 0;
  for await (const chunk of stream) {
    chunks.push(chunk);
    size += chunk.length;
    check(size);
    await progress(0);
  }
  if (chunks.length === 1 && chunks[0].buffer.byteLength === size) return new Uint8Array(chunks[0].buffer);
  const bytes = new Uint8Array(size);
  for (let chunk = chunks.pop(); chunk; chunk = chunks.pop()) {
    size -= chunk.length;
    bytes.set(chunk, size);
  }
  return bytes;
}

/** The content of gzip data, or any other bytes as they are. */
export async function unpacked(content: Content, progress: ProgressCallback): Promise<Content> {
  const start = content.subarray(0, 3);
  if (start[0] !== 0x1f || start[1] !== 0x8b || start[2] !== 8) return content;
  const bytes = await wholeOf(content);
  const { createGunzip } = await import('node:zlib');
  // The data ends with its own size. Unpacked in one chunk, it needs no copy.
  const statedSize = bytes.length > 4 ? dataViewOver(bytes).getUint32(bytes.length - 4, true) : 0;
  const gunzip = createGunzip({ chunkSize: clamp(statedSize, SHORTEST_CHUNK, LONGEST_CHUNK) }).end(bytes);
  try {
    const check = (size: number): void => checkUnpackedSize(size, gunzip.bytesWritten);
    return await collect(gunzip, check, () => progress(gunzip.bytesWritten / bytes.length));
  } catch (error) {
    const { code, message } = error as NodeJS.ErrnoException;
    throw String(code).startsWith('Z_') ? new InputError(`damaged gzip data: ${message}`) : error;
  }
}
