// The layout is that of PKWARE's APPNOTE.TXT, section 4.3.

import { unescape as decodeUri } from 'node:querystring';
import * as zlib from 'node:zlib';
import { InputError } from '../base/errors.ts';
import { checkUnpackedSize } from './limits.ts';
import { asBuffer } from './text/encoding.ts';

const END_RECORD = 'PK\x05\x06';
const ZIP64_LOCATOR = 0x07064b50;
const DIRECTORY_ENTRY = 0x02014b50;
const IN_ZIP64_FIELD = 0xffff_ffff;
const [STORED, DEFLATED] = [0, 8];
const CHUNK_BYTES = 1 << 19;

export interface ZipEntry {
  readonly name: string;
  readonly size: number;
  readonly packed: Buffer;
  readonly method: number;
  readonly isEncrypted: boolean;
  readonly checksum: number;
}

/** Part names ignore case and escapes, and writers differ on the slashes. */
const keyOf = (name: string): string =>
  decodeUri(name)
    .replaceAll('\\', '/')
    .replace(/^\.?\/+/, '')
    .toLowerCase();

function directoryStart(file: Buffer): number {
  const end = file.lastIndexOf(END_RECORD, undefined, 'latin1');
  if (end < 0) throw new RangeError();
  if (end < 20 || file.readUInt32LE(end - 20) !== ZIP64_LOCATOR) return file.readUInt32LE(end + 16);
  return Number(file.readBigUInt64LE(Number(file.readBigUInt64LE(end - 12)) + 48));
}

/** Replaces the sizes and offset that did not fit in 32 bits with those in the ZIP64 extra field. */
function widened(fields: number[], extras: Buffer): number[] {
  let at = 0;
  while (at + 4 <= extras.length && extras.readUInt16LE(at) !== 1) at += 4 + extras.readUInt16LE(at + 2);
  let used = 0;
  return fields.map((field) =>
    field === IN_ZIP64_FIELD ? Number(extras.readBigUInt64LE(at + 4 + 8 * used++)) : field,
  );
}

function readDirectory(file: Buffer): Map<string, ZipEntry> {
  const entries = new Map<string, ZipEntry>();
  for (let at = directoryStart(file); file.readUInt32LE(at) === DIRECTORY_ENTRY; ) {
    const nameEnd = at + 46 + file.readUInt16LE(at + 28);
    const extrasEnd = nameEnd + file.readUInt16LE(at + 30);
    const narrow = [24, 20, 42].map((offset) => file.readUInt32LE(at + offset));
    const [size, packedSize, header] = widened(narrow, file.subarray(nameEnd, extrasEnd));
    const start = header + 30 + file.readUInt16LE(header + 26) + file.readUInt16LE(header + 28);
    const name = file.toString('utf8', at + 46, nameEnd);
    entries.set(keyOf(name), {
      name,
      size,
      packed: file.subarray(start, start + packedSize),
      method: file.readUInt16LE(at + 10),
      isEncrypted: (file[at + 8] & 1) === 1,
      checksum: file.readUInt32LE(at + 16),
    });
    at = extrasEnd + file.readUInt16LE(at + 32);
  }
  return entries;
}

/** A ZIP archive that unpacks with `node:zlib`, piece by piece, and never past the limits. */
export class Zip {
  readonly entries: ReadonlyMap<string, ZipEntry>;
  private readonly fileSize: number;
  private unpackedSoFar = 0;
  private packedSoFar = 0;

  constructor(bytes: Uint8Array) {
    this.fileSize = bytes.length;
    try {
      this.entries = readDirectory(asBuffer(bytes));
    } catch {
      throw new InputError('not a whole ZIP archive: it is cut off or damaged');
    }
  }

  find(name: string): ZipEntry | undefined {
    return this.entries.get(keyOf(name));
  }

  async *chunks({ name, size, packed, method, isEncrypted, checksum }: ZipEntry): AsyncGenerator<Buffer> {
    if (isEncrypted) throw new InputError(`${name} is encrypted`);
    if (method !== STORED && method !== DEFLATED) throw new InputError(`${name} is packed with an unsupported method`);
    // The stated size can be trusted here, as unpacking stops at it. Entries may overlap, but count only once.
    this.unpackedSoFar += size;
    this.packedSoFar += packed.length;
    checkUnpackedSize(this.unpackedSoFar, Math.min(this.packedSoFar, this.fileSize));

    let [done, sum] = [0, 0];
    try {
      for await (const chunk of method === STORED ? slices(packed) : inflated(packed)) {
        done += chunk.length;
        if (done > size) break;
        sum = zlib.crc32(chunk, sum);
        yield chunk;
      }
    } catch {
      done = -1;
    }
    if (done !== size || sum !== checksum) throw new InputError(`${name} is damaged in the archive`);
  }

  /** The whole of an entry, or undefined if there is none of that name. */
  async read(name: string): Promise<Buffer | undefined> {
    const entry = this.find(name);
    if (!entry) return undefined;
    const chunks: Buffer[] = [];
    for await (const chunk of this.chunks(entry)) chunks.push(chunk);
    return Buffer.concat(chunks);
  }
}

/** Node inflates the next chunk on another thread while the last is being read. */
const inflated = (packed: Buffer): AsyncIterable<Buffer> =>
  zlib.createInflateRaw({ chunkSize: CHUNK_BYTES }).end(packed);

function* slices(bytes: Buffer): Generator<Buffer> {
  for (let at = 0; at < bytes.length; at += CHUNK_BYTES) yield bytes.subarray(at, at + CHUNK_BYTES);
}
