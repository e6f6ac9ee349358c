import { closeSync, createReadStream, openSync, readSync, statSync } from 'node:fs';
import { checkUnpackedSize, MAX_UNPACKED_BYTES } from '../formats/limits.ts';
import { InputError } from '../formats/reader.ts';

type Progress = (fraction: number) => Promise<void>;

const CHUNK_BYTES = 1 << 23;

function checkSize(size: number): void {
  if (size >= MAX_UNPACKED_BYTES) throw new InputError('too large: over 4 GiB');
}

/** All the bytes of a file, a pipe or, for `-`, standard input. */
export async function readBytes(path: string, progress: Progress, signal?: AbortSignal): Promise<Uint8Array> {
  if (path === '-') {
    const { addAbortSignal } = await import('node:stream');
    return collect(signal ? addAbortSignal(signal, process.stdin) : process.stdin, checkSize, progress);
  }
  const stats = statSync(path);
  if (stats.isDirectory()) throw new InputError('is a folder with no models in it');
  if (stats.isCharacterDevice() || stats.isBlockDevice()) throw new InputError('is a device, not a file');
  if (!stats.isFile()) return collect(createReadStream(path, { signal }), checkSize, progress);
  checkSize(stats.size);

  const bytes = Buffer.allocUnsafeSlow(stats.size);
  const file = openSync(path, 'r');
  try {
    let filled = 0;
    while (filled < bytes.length) {
      const count = readSync(file, bytes, filled, Math.min(CHUNK_BYTES, bytes.length - filled), null);
      if (count === 0) break;
      filled += count;
      await progress(filled / bytes.length);
    }
    return new Uint8Array(bytes.buffer, 0, filled);
  } finally {
    closeSync(file);
  }
}

async function collect(
  stream: AsyncIterable<Uint8Array>,
  check: (size: number) => void,
  progress: Progress,
): Promise<Uint8Array> {
  const chunks: Uint8Array[] = [];
  let size = 0;
  for await (const chunk of stream) {
    chunks.push(chunk);
    size += chunk.length;
    check(size);
    await progress(0);
  }
  const bytes = new Uint8Array(size);
  for (let chunk = chunks.pop(); chunk; chunk = chunks.pop()) {
    size -= chunk.length;
    bytes.set(chunk, size);
  }
  return bytes;
}

/** The content of gzip data, or any other bytes as they are. */
export async function unpacked(bytes: Uint8Array, progress: Progress): Promise<Uint8Array> {
  if (bytes[0] !== 0x1f || bytes[1] !== 0x8b || bytes[2] !== 8) return bytes;
  const { createGunzip } = await import('node:zlib');
  const gunzip = createGunzip({ chunkSize: 1 << 20 }).end(bytes);
  try {
    const check = (size: number): void => checkUnpackedSize(size, gunzip.bytesWritten);
    return await collect(gunzip, check, () => progress(gunzip.bytesWritten / bytes.length));
  } catch (error) {
    const { code, message } = error as NodeJS.ErrnoException;
    throw String(code).startsWith('Z_') ? new InputError(`damaged gzip data: ${message}`) : error;
  }
}
